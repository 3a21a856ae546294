// The copy attribute applies packed and aligned to a structure or a member.
#include "../check.h"

struct __attribute__((packed)) packed_source { int i; char c; };
struct __attribute__((aligned(32))) aligned_source { char c; };
int aligned_variable __attribute__((aligned(16)));

struct __attribute__((copy((struct packed_source *)0))) packed_copy { long l; char c; };
struct __attribute__((copy((struct aligned_source *)0))) aligned_copy { short s; };
struct member_copy { char c; int i __attribute__((copy(aligned_variable))); };

int main(void) {
    CHECK(sizeof(struct packed_copy) == 9);
    CHECK(_Alignof(struct aligned_copy) == 32);
    CHECK(__builtin_offsetof(struct member_copy, i) == 16);
}
