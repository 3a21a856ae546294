// Nested long double expressions of any depth must fit in the eight registers of the x87 stack.
#include "../check.h"
#include <fenv.h>

__attribute__((noinline)) static int compare_chain(long double x) {
  return x > 0.1L > 0.2L > 0.3L > 0.4L > 0.5L > 0.6L > 0.7L > 0.8L > 0.9L > 0.1L > 0.2L > 0.3L;
}

#define STEP(x) (1.0L + table[(x) > 2.0L])
__attribute__((noinline)) static long double index_nested(const long double *table, long double x) {
  return STEP(STEP(STEP(STEP(STEP(STEP(STEP(STEP(x))))))));
}

int main(void) {
  static const long double table[] = {0, 3};
  CHECK(compare_chain(OPAQUE(0.5L)) == 1);
  CHECK(index_nested(OPAQUE(&table[0]), OPAQUE(5.0L)) == 4);
  CHECK(!fetestexcept(FE_INVALID)); // An x87 stack overflow raises FE_INVALID.
}
