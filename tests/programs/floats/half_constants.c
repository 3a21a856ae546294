// A _Float16 literal has the precision of float until it is cast or assigned.
// flags: -Wno-overflow
#include "../check.h"

static const double widened = -0.1f16;
static const _Float16 stored = 0.1f16;

int main(void) {
  CHECK(0.1f16 == 0.1f && -0.1f16 == -0.1f && widened == -0.1f);
  CHECK(0.1f16 != (_Float16)0.1 && (_Float16)0.1f16 == (_Float16)0.1);
  CHECK(stored == 0x1.998p-4 && stored != 0.1f16);
  CHECK((int)2049.0f16 == 2049);
  _Float16 x = OPAQUE((_Float16)3);
  CHECK((float)(x * 0.1f16) == 3 * 0.1f);
  CHECK(-(x * 0.1f16) == -(3 * 0.1f) && (x > 0 ? x * 0.1f16 : 0) == 3 * 0.1f && (1e-10f16 ? 1 : 0));
  x *= 0.1f16;
  CHECK(x == (_Float16)(3 * 0.1f));
}
