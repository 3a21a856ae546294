#include "../check.h"
#include <fenv.h>
#include <math.h>

static volatile double quiet_nan = NAN, result;

// The operations on x are loop-invariant, but no iteration executes them.
__attribute__((noinline)) static long sum_conditionally(double x, const int *conditions, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) {
    if (conditions[i] < 1) sum += i;
    else sum += (long)x + (long)(x * x) + (x < 3);
  }
  return sum;
}

int main(void) {
  static int zeros[8];
  result = sum_conditionally(OPAQUE(1e300), OPAQUE(&zeros[0]), OPAQUE(8)) + sum_conditionally(quiet_nan, OPAQUE(&zeros[0]), OPAQUE(8));
  CHECK(!fetestexcept(FE_ALL_EXCEPT));

  result = isless(quiet_nan, 1) + islessgreater(quiet_nan, 1) + isfinite(quiet_nan) + isinf(quiet_nan) + (quiet_nan == 1);
  result = sqrt(quiet_nan);
  CHECK(!fetestexcept(FE_INVALID));
  result = quiet_nan < 1;
  CHECK(fetestexcept(FE_INVALID));
}
