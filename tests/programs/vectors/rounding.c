// flags: -frounding-math
#include "../check.h"
#include <xmmintrin.h>

typedef float v4f __attribute__((vector_size(16)));
typedef int v4i __attribute__((vector_size(16)));

static v4f divide_constants(void) { return (v4f){1, 1, 1, 1} / 3; }
static v4f convert_constants(void) { return __builtin_convertvector((v4i){(1 << 24) + 1}, v4f); }

int main(void) {
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  volatile v4f quotient_up = divide_constants(), converted_up = convert_constants();
  _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);
  volatile v4f quotient_down = divide_constants(), converted_down = convert_constants();
  CHECK(quotient_up[3] > quotient_down[3]);
  CHECK(converted_up[0] == 0x1p24f + 2 && converted_down[0] == 0x1p24f);

  /* When rounding downwards, 0 - 0 is -0. */
  v4f zero = {OPAQUE(0.0f)};
  CHECK(((v4i)(zero - 0))[0] < 0);
}
