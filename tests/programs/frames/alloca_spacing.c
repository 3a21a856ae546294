// Equal over-aligned allocations are aligned and evenly spaced.
#include "../check.h"

int main(void) {
  int size = OPAQUE(0);
  char *volatile first = __builtin_alloca_with_align(size, 256);
  char *volatile second = __builtin_alloca_with_align(size, 256);
  char *volatile third = __builtin_alloca_with_align(size, 256);
  CHECK((unsigned long)first % 32 == 0);
  CHECK((unsigned long)first - (unsigned long)second == (unsigned long)second - (unsigned long)third);
}
