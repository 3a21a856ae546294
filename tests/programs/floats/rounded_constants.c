// flags: -frounding-math
// A constant is converted in the dynamic rounding mode, unless it initializes a static object.
#include <fenv.h>
#include "../check.h"

__attribute__((noinline)) static void test_upward_rounding(void) {
    static const float nearest = 1.3;
    float implicit = 1.3, cast = (float)1.3, integer = 16777217;
    CHECK(nearest == 0x1.4cccccp0f);
    CHECK(implicit == 0x1.4ccccep0f && cast == implicit);
    CHECK(integer == 16777218.f);
}

int main(void) {
    fesetround(FE_UPWARD);
    test_upward_rounding();
}
