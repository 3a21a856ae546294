// AVX raises the biggest alignment, but not that of max_align_t or a bare aligned attribute.
// flags: -mavx
// requires: avx
#include <stddef.h>
#include <stdint.h>
#include "../check.h"

typedef float wide __attribute__((vector_size(64)));
struct __attribute__((aligned)) bare { char byte; };

int main(void) {
  CHECK(__BIGGEST_ALIGNMENT__ == 32 && _Alignof(wide) == 32);
  CHECK(_Alignof(max_align_t) == 16 && _Alignof(struct bare) == 16);
  for (int size = 1; size < 100; size += 7) {
    void *volatile block = __builtin_alloca(OPAQUE(size));
    CHECK((uintptr_t)block % 32 == 0);
  }
}
