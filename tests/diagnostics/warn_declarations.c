// flags: -std=gnu89 -Wall -Wextra
int addOne(value) { return value + 1; } // warning: the type of parameter 'value' defaults to 'int'
int addTwo(value) int value; { return value + 2; }

int readRegister(void) {
    register volatile int result __asm__("ebx") = 0; // warning: does not preserve the accesses to register variable 'result'
    register int plain __asm__("ecx") = 0;
    return result + plain;
}

__attribute__((constructor(100))) void runReserved(void) {} // warning: priorities from 0 to 100 are reserved
__attribute__((constructor(101))) void runFirst(void) {}

struct __attribute__((aligned(8))) aligned { int value; };
struct __attribute__((packed)) misaligned { struct aligned member; }; // warning: misaligns member 'member'
struct __attribute__((packed, aligned(8))) realigned { struct aligned member; char tag; };

__attribute__((const)) int square(int value) { return value * value; }
int squareAlias(int) __attribute__((alias("square"))); // warning: alias 'squareAlias' lacks the attribute 'const' of its target 'square'
int squareCopy(int) __attribute__((alias("square"), copy(square)));

int overrideCall(void) {
    int values[2] = {[0] = addOne(1), [1] = addOne(2), [0] = 3}; // warning: overrides one that has side effects
    return values[0];
}
