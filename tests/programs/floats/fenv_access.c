// Under FENV_ACCESS, floating-point operations stay in order with accesses to the environment.
#include <fenv.h>
#include <math.h>
#include "../check.h"

#pragma STDC FENV_ACCESS ON

#define NOIPA __attribute__((noipa))
#define DEFINE_ROUNDING_TEST(name, type, expression) \
  NOIPA static int name(type x, type y) {           \
    type results[2];                                 \
    for (int i = 0; i < 2; i++) {                    \
      fesetround(i ? FE_UPWARD : FE_DOWNWARD);       \
      results[i] = expression;                       \
    }                                                \
    fesetround(FE_TONEAREST);                        \
    return results[0] < results[1];                  \
  }

DEFINE_ROUNDING_TEST(divide_floats, float, x / y)
DEFINE_ROUNDING_TEST(divide_long_doubles, long double, x / y)
DEFINE_ROUNDING_TEST(divide_quads, _Float128, x / y)
DEFINE_ROUNDING_TEST(divide_constants, double, 1.0 / 10.0)
DEFINE_ROUNDING_TEST(narrow_double, double, (float)x)
DEFINE_ROUNDING_TEST(round_to_integer, double, rint(x))
DEFINE_ROUNDING_TEST(take_square_root, double, sqrt(y))

NOIPA static int get_exceptions_of_unused(double x, double y) {
  feclearexcept(FE_ALL_EXCEPT);
  (void)(x * x);
  (void)(x < y);
  return fetestexcept(FE_OVERFLOW | FE_INVALID);
}

NOIPA static double divide_if(double x, int is_needed) {
  double quotient = 1 / x;
  return is_needed ? quotient : 0;
}

int main(void) {
  CHECK(divide_floats(1, 10));
  CHECK(divide_long_doubles(1, 10));
  CHECK(divide_quads(1, 10));
  CHECK(divide_constants(0, 0));
  CHECK(narrow_double(0.1, 0));
  CHECK(round_to_integer(2.5, 0));
  CHECK(take_square_root(0, 2));
  CHECK(get_exceptions_of_unused(1e300, NAN) == (FE_OVERFLOW | FE_INVALID));
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(divide_if(0, 0) == 0 && fetestexcept(FE_DIVBYZERO));
  return 0;
}
