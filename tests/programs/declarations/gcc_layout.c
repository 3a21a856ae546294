// Sizes and alignments that the standard leaves open are gcc's.
#include <stddef.h>
#include <stdint.h>
#include "../check.h"

#define ASSERT(x) _Static_assert(x, #x)

struct pair { int first, second; };
struct atomic_members { char tag; _Atomic struct pair pairs[2][2], single; };
ASSERT(offsetof(struct atomic_members, pairs) == 4 && offsetof(struct atomic_members, single) == 40);
ASSERT(_Alignof(_Atomic _Complex double[2]) == 8 && _Alignof(_Atomic _Complex double) == 16);

typedef char largest[PTRDIFF_MAX];
struct huge { char bytes[(1L << 62) + 1]; int bits : 3, after; char more[1L << 61]; };
union huge_union { largest bytes; char byte; };
ASSERT(sizeof(largest) == PTRDIFF_MAX && sizeof(union huge_union) == PTRDIFF_MAX);
ASSERT(offsetof(struct huge, after) == (1L << 62) + 4 && sizeof(struct huge) == (3L << 61) + 8);

typedef float wide __attribute__((vector_size(64)));
struct implicit { char tag; wide vector; };
struct explicit { char tag; _Alignas(64) wide vector; };
struct aligned_as_vector { char tag; _Alignas(wide) char byte; };
ASSERT(__BIGGEST_ALIGNMENT__ == 16 && _Alignof(wide) == 16 && __alignof__(wide) == 64);
ASSERT(_Alignof(struct implicit[1]) == 16 && offsetof(struct implicit, vector) == 64);
ASSERT(_Alignof(struct explicit[1]) == 64 && offsetof(struct aligned_as_vector, byte) == 16);

typedef int aligned_int __attribute__((aligned(64)));
ASSERT(__alignof__(__typeof__((aligned_int)1)) == 4 && __alignof__(*(aligned_int *)0) == 64);

enum __attribute__((aligned(16))) ignores_aligned { ONLY };
ASSERT(_Alignof(enum ignores_aligned) == 4);

#pragma pack(push, 4)
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma pack(pop, 2) // malformed, and so ignored
struct still_packed { char tag; long value; };
#pragma pack(pop)
ASSERT(sizeof(struct still_packed) == 12);

struct asserting { __extension__ _Static_assert(1, ""); int member; };

int main(void) {
  __extension__ _Static_assert(sizeof(struct asserting) == 4, "");
  __extension__ __extension__ _Static_assert(1, "");
  __extension__ [[gnu::unused]] int unused;
  CHECK(OPAQUE(sizeof(struct atomic_members)) == 48);
}
