// _mm_empty frees the x87 registers that MMX instructions have filled.
#include <mmintrin.h>
#include "../check.h"

int main(void) {
  __asm__ volatile("pxor %%mm0, %%mm0" ::: "memory");
  _mm_empty();
  CHECK(OPAQUE(1.5L) * OPAQUE(2.0L) == 3);
}
