#include "../check.h"

#define CHECK_ARITHMETIC(T) do { \
    T x = OPAQUE((T)1.5), nan = OPAQUE((T)__builtin_nan("")); \
    CHECK(x * 4 - x / 3 == 5.5 && -x < 0 && x++ == 1.5 && (x -= 2) == 0.5 && !!x); \
    CHECK(!(nan < x) && !(nan >= x) && nan != nan && !(nan == nan) && nan); \
    CHECK((OPAQUE(0) ? nan : x) == 0.5 && (int)(x - 3) == -2 && (T)OPAQUE(200u) == 200); \
    CHECK(__builtin_isnan(nan) && __builtin_isfinite(x) && __builtin_isunordered(x, nan)); \
    CHECK(__builtin_signbit(-(x - x)) && __builtin_isinf_sign(-x / 0.0) == -1); \
    CHECK(__builtin_isnormal(x) && !__builtin_islessgreater(x, nan) && __builtin_isless(-x, x)); \
    CHECK(__builtin_fpclassify(1, 2, 3, 4, 5, x - x) == 5); \
  } while (0)

#define CHECK_UNSIGNED_LONG_CONVERSIONS(T) \
  CHECK((T)OPAQUE(-1ul) == 0x1p64 - (sizeof(T) == 16 ? 1.0L : 0) && (unsigned long)OPAQUE((T)0x1.8p63) == 3ul << 62)

int main(void) {
  CHECK_ARITHMETIC(float);
  CHECK_ARITHMETIC(double);
  CHECK_ARITHMETIC(long double);
  CHECK_ARITHMETIC(_Float128);
  CHECK_ARITHMETIC(_Float16);
  CHECK_UNSIGNED_LONG_CONVERSIONS(float);
  CHECK_UNSIGNED_LONG_CONVERSIONS(double);
  CHECK_UNSIGNED_LONG_CONVERSIONS(long double);
  CHECK((float)OPAQUE(0x8000008000000001ul) == 0x1.000002p63f);
  CHECK((unsigned)OPAQUE(4e9) == 4000000000u && OPAQUE(0.1f) != 0.1 && OPAQUE(0.1L) != 0.1);
}
