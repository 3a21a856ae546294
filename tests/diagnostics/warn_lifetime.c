// flags: -Wall -Wextra -Wnull-dereference
#include <stdio.h>
#include <stdlib.h>

struct node { struct node *next; int value; };
void usePointer(const void *);
void exitWithError(void);
int readValue(void);

int readFreed(int *p) { free(p); return *p; }               // warning: pointer 'p' is used after 'free'
void freeTwice(int *p) { free(p); free(p); }                // warning: pointer 'p' is used after 'free'
void storeFreed(struct node *p) { free(p); p->value = 1; }  // warning: pointer 'p' is used after 'free'
int readReallocated(int *p, int **result) { *result = realloc(p, 64); return p[1]; } // warning: may be used after 'realloc'
int readMaybeFreed(int *p, int failed) {
    if (failed)
        free(p);
    return *p; // warning: pointer 'p' may be used after 'free'
}
void freeList(struct node *head) {
    for (struct node *p = head; p; p = p->next) // warning: pointer 'p' is used after 'free'
        free(p);
}

void freeListSafely(struct node *p) {
    for (struct node *next; p; p = next) {
        next = p->next;
        free(p);
    }
}
int compareFreed(int *p, int *q) { free(p); return p == q; }
_Bool testFreed(int *p) { free(p); return p; }
int *replaceFreed(int *p) { free(p); p = malloc(4); return p; }
int *growOrFree(int *p) {
    int *grown = realloc(p, 64);
    if (!grown)
        free(p);
    return grown;
}
int readUnderSameCondition(int *p, int failed) {
    if (failed)
        free(p);
    return failed ? 0 : *p;
}
int readAfterOpaqueCall(int *p, int failed) {
    if (failed) {
        free(p);
        exitWithError();
    }
    return *p;
}
void replaceInLoop(int *p) {
    free(p);
    for (int i = 0; i < 4; i++) {
        if (i > 0)
            usePointer(p);
        p = malloc(4);
    }
}
void replaceBeforeGoto(int *p) {
    free(p);
    for (int i = 0;; i++) {
        if (i > 0)
            goto done;
        p = malloc(4);
    }
done:
    usePointer(p);
}

void useExpired(void) {
    int *p;
    { int local = 1; p = &local; }
    usePointer(p); // warning: 'p' is the address of local variable 'local', whose lifetime has ended
}
void useExpiredLiteral(const int *p) {
    if (!p) {
        p = (int[]){1, 2};
    }
    usePointer(p); // warning: 'p' may be the address of a compound literal
}
void useLive(void) {
    int outer = 1, *p;
    { static int persistent; p = &persistent; }
    usePointer(p);
    { p = &outer; }
    usePointer(p);
}
char *returnLocal(void) {
    char name[8] = "name", *p = name;
    return p + 1; // warning: returns 'p', which is the address of local variable 'name'
}
char *returnUnlessLocal(void) {
    char name[8] = "name", *p = name;
    return p == name ? NULL : p;
}

int readMaybeNull(int *p, int isValid) {
    if (!isValid)
        p = NULL;
    return *p; // warning: dereference of 'p', which may be a null pointer
}
int readTestedNull(struct node *p) {
    if (p == NULL)
        return p->value; // warning: dereference of 'p', which is a null pointer
    return 0;
}
int readGuarded(void) {
    struct node *p = NULL;
    usePointer(&p->value);
    return p ? p->value : 0;
}
int readPrevious(struct node *list) {
    struct node *previous = NULL;
    for (int i = 0; list; list = list->next, i++) {
        if (i > 0)
            previous->value = 0;
        previous = list;
    }
    return 0;
}

void closeHandle(int mode, void *);
__attribute__((malloc(closeHandle, 2))) void *openHandle(void);
void freeHandle(void) { free(openHandle()); } // warning: 'free' is not a deallocator for the result of 'openHandle'
void closeTwice(void) {
    void *handle = openHandle();
    closeHandle(0, handle);
    closeHandle(0, handle); // warning: pointer 'handle' is used after 'closeHandle'
}
void closePipe(void) {
    FILE *file = fopen("name", "r");
    pclose(file); // warning: 'pclose' is not a deallocator for the result of 'fopen'
    fclose(fopen("name", "r"));
    pclose(popen("name", "r"));
}

int getLast(int count) {
    int last;
    for (int i = 0; i < count; i++)
        last = readValue();
    return last; // warning: 'last' may be used uninitialized
}
int getLastOfNonEmpty(int count) {
    int last;
    if (count < 1)
        return 0;
    for (int i = 0; i < count; i++)
        last = readValue();
    return last;
}
void enterLoopByGoto(void) {
    int value, isFirst = 1;
    if (isFirst)
        goto start;
    do {
        printf("%d", value);
    start:
        value = readValue();
    } while (value);
}
void readEarlierElement(int size) {
    int offsets[3] = {size, offsets[0] + size, offsets[1] + size};
    usePointer(offsets);
}
void *allocateAtLeastOne(size_t size, size_t count) { return malloc(size * count ?: 1); }
