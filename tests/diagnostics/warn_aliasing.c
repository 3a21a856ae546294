// flags: -Wall -Wcast-align=strict
#include <stdio.h>
#include <string.h>

void addVectors(int *restrict sum, const int *restrict left, const int *restrict right);

void passRestricted(char *text, int *a, int *b) {
    sprintf(text, "%s.txt", text); // warning: argument 1 of 'sprintf' is 'restrict'-qualified but aliases argument 3
    addVectors(a, b, a);           // warning: aliases argument 3
    memcpy(text, text + 1, 2);     // warning: the source and destination of 'memcpy' overlap
    memcpy(text, text + 2, 2);
    memmove(text, text + 1, 2);
    addVectors(a, b, b);
    addVectors(NULL, NULL, NULL);
    sprintf(text, "%p", text);
}

typedef int __attribute__((may_alias)) AliasingInt;
int getBits(float value, int count) {
    union { float real; int bits; } both = {value};
    return *(int *)&value // warning: accessing an object of type 'float' as 'int' breaks the strict aliasing rules
        + *(AliasingInt *)&value + *(char *)&value + *(unsigned *)&count + *(int *)&both.real;
}

int *getWords(char *bytes) { return (int *)bytes; } // warning: increases the required alignment from 1 to 4
int *getWordsFromVoid(void *bytes) { return (int *)bytes; }
char *getBytes(int *words) { return (char *)words; }

struct __attribute__((packed)) header { char tag; int length; short ports[2]; };
struct __attribute__((packed, aligned(4))) alignedHeader { int length; char tag; };
int *getLength(struct header *p) { return &p->length; } // warning: packed member of 'struct header' may be misaligned for 'int *'
short *getPorts(struct header *p) { return p->ports; }  // warning: may be misaligned for 'short *'
void *getUntyped(struct header *p) { return &p->length; }
char *getTag(struct header *p) { return &p->tag; }
int *getAlignedLength(struct alignedHeader *p) { return &p->length; }

__attribute__((nonnull(1))) int testNonNull(int *required, int *optional) {
    if (required == NULL) // warning: parameter 'required' is declared 'nonnull' but is compared with null
        return 0;
    return optional ? *optional : 1;
}
