/* Calls to <math.h> functions in static initializers. */
#include <math.h>
#include "../check.h"

static const double pi = 4 * atan(1), acos_pi = acos(-1), ln2 = log(2), e = exp(1), root2 = sqrt(2);
static const long double long_pi = atan2l(1, 0) * 2, long_root = sqrtl(2), long_floor = floorl(-2.5L);
static const float float_ln10 = logf(10);
static const double exact[] = {pow(10, 22), log2(1024), log10(1000), cbrt(27), hypot(3, 4), ldexp(3, 4), cos(0), rint(2.5)};
static const double sin_pi = sin(M_PI), negative_zero = sin(-0.0), subnormal = exp2(-1074);

int main(void) {
  CHECK(pi == M_PI && acos_pi == M_PI && ln2 == M_LN2 && e == M_E && root2 == M_SQRT2);
  CHECK(long_pi == 3.14159265358979323846264338L && long_root == 1.41421356237309504880168872L && long_floor == -3);
  CHECK(float_ln10 == (float)M_LN10);
  CHECK(exact[0] == 1e22 && exact[1] == 10 && exact[2] == 3 && exact[3] == 3);
  CHECK(exact[4] == 5 && exact[5] == 48 && exact[6] == 1 && exact[7] == 2);
  CHECK(sin_pi == 0x1.1a62633145c07p-53 && negative_zero == 0 && signbit(negative_zero) && subnormal == 0x1p-1074);
}
