// Complex integers are divided as in gcc, both when folded and at run time.
#include "../check.h"

#define CHECK_QUOTIENT(type, x, y, expected) \
  CHECK((type)(x) / (type)(y) == (expected) && OPAQUE((type)(x)) / OPAQUE((type)(y)) == (expected))

int main(void) {
  CHECK_QUOTIENT(_Complex int, 100000, 50000, 2);
  CHECK_QUOTIENT(_Complex int, 300000 + 100000i, -100000i, -1 + 3i);
  CHECK_QUOTIENT(_Complex int, 7 + 9i, 2 + 5i, 1 - 1i);
  CHECK_QUOTIENT(_Complex int, 70 + 9i, -5 + 3i, -14 - 1i);
  CHECK_QUOTIENT(_Complex int, 8 + 4i, 2 - 2i, 1 + 3i);
  CHECK_QUOTIENT(_Complex long, 1L << 60, 1L << 40, 1L << 20);
  CHECK_QUOTIENT(_Complex unsigned, 4000000000u, 2000000000u, 2);
}
