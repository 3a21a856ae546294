#include "../check.h"

// Integer division truncates its intermediate results, as in gcc.
#define IS_INTEGER(x) ((__typeof__(x))0.5 == 0)

#define CHECK_ARITHMETIC(T) do { \
    _Complex T a = OPAQUE((T)1) + 2i, b = OPAQUE((T)3) + 4i; \
    CHECK(a * b == -5 + 10i && OPAQUE(a * b) / b == (IS_INTEGER(__real__ a) ? 2 + 1i : a) && a - b == -2 - 2i && ~a == 1 - 2i); \
    CHECK(a * 2 == 2 + 4i && (T)b == 3 && a != b && a - 1 && !(a - a)); \
    __imag__ a = 7; \
    a += b; \
    CHECK(__real__ a == 4 && __imag__ a == 11 && (OPAQUE(1) ? a : b) == a); \
  } while (0)

static _Complex float square(_Complex float z) { return z * z; }
static _Complex long double negate(_Complex long double z) { return -z; }

int main(void) {
  CHECK_ARITHMETIC(float);
  CHECK_ARITHMETIC(double);
  CHECK_ARITHMETIC(long double);
  CHECK_ARITHMETIC(int);
  CHECK_ARITHMETIC(long);
  CHECK(square(1.0fi) == -1 && negate(1 + 2.0Li) == -1 - 2i);
  _Complex double infinite = __builtin_complex(OPAQUE(__builtin_inf()), __builtin_nan(""));
  CHECK(__builtin_isinf(__real__(infinite * (1 + 1.0i))));
}
