// The compiler's headers agree with the types that they describe.
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)

_Static_assert(INT_MIN == -2147483647 - 1 and HAS_TYPE(INT_MIN, int), "");
_Static_assert(UCHAR_MAX == 255 and HAS_TYPE(UCHAR_MAX, int), "");
_Static_assert(ULLONG_MAX == -1ULL and HAS_TYPE(ULLONG_MAX, unsigned long long), "");
_Static_assert(PATH_MAX > 0 and MB_LEN_MAX > 1, "the C library adds its limits");
_Static_assert(SIZE_MAX == (size_t)-1 and HAS_TYPE(sizeof 0, size_t), "");
_Static_assert(HAS_TYPE(L'a', wchar_t) and HAS_TYPE((char *)0 - (char *)0, ptrdiff_t), "");
_Static_assert(alignof(max_align_t) == 16 and sizeof(max_align_t) == 32, "");
_Static_assert(HAS_TYPE(DBL_MAX, double) and HAS_TYPE(FLT_MIN, float) and HAS_TYPE(LDBL_EPSILON, long double), "");

int main(void) {
    volatile double one = 1;
    if (one + DBL_EPSILON == one or one + DBL_EPSILON / 2 != one) return 1;
    if (DBL_TRUE_MIN * one == 0 or DBL_TRUE_MIN * one / 2 != 0) return 2;
    int sum;
    bool overflowed = ckd_add(&sum, INT_MAX, 1);
    return not (overflowed and sum == INT_MIN);
}
