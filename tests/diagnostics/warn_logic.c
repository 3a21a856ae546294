// flags: -Wall -Wduplicated-cond -Wduplicated-branches -Wlogical-op -Wclobbered -Wconversion
#include <setjmp.h>

int width, height;
int readValue(void);

int repeatCondition(int key) {
    if (key == 1) return 5;
    else if (key == 2) return 6;
    else if (key == 1) return 7; // warning: duplicated 'if' condition
    if (width) return 1;
    else if (readValue()) return 2;
    else if (width) return 3;
    return 0;
}

int repeatBranch(int key) {
    if (key) { width = 1; readValue(); } else { width = 1; readValue(); } // warning: both branches of this 'if' are identical
    if (key) width = 1; else width = 2;
    return key ? width + 1 : width + 1; // warning: both branches of this '?:' are identical
}

void combineComparisons(int key) {
    width = key != 1 || key != 2; // warning: '||' of these comparisons is always true
    width = key < 1 && key > 5;   // warning: '&&' of these comparisons is always false
    width = key > 1 && key > 1;   // warning: both operands of '&&' are identical
    width = key && 0x40;          // warning: did you mean a bitwise operator?
    width = key != 1 && key != 2;
    width = key > 1 && key < 3;
    width = key < 2 || key > 2;
}

#define RESET(first, second) first = 0; second = 0
#define RESET_SAFELY(first, second) do { RESET(first, second); } while (0)
#define RESET_IF(condition) if (condition) width = 0; height = 0
#define RUN_AND_RESET(statement) statement; height = 0
#define RESET_WIDTH() width = 0;
void expandMacros(int isDirty) {
    if (isDirty) RESET(width, height); // warning: macro expands to multiple statements, and the 'if' guards only the first
    if (isDirty) { RESET(width, height); }
    if (isDirty) RESET_SAFELY(width, height);
    RESET_IF(isDirty);
    RUN_AND_RESET(if (isDirty) width = 0);
    if (isDirty) RESET_WIDTH();
    RESET(width, height);
}

jmp_buf context;
int countAttempts(int limit) {
    int count = 0; // warning: 'count' may be clobbered by 'longjmp'
    volatile int preserved = 0;
    int overwritten = 0;
    if (setjmp(context))
        return count + preserved + limit;
    count = preserved = overwritten = 1;
    return readValue() + overwritten;
}

unsigned long convertOperands(unsigned char *byte, int count) {
    *byte += count; // warning: conversion from 'int' to 'unsigned char' may change the value
    *byte += 1;
    *byte |= count & 15;
    *byte >>= count;
    return count * sizeof(int) + *byte * sizeof(int); // warning: may change the sign
}
