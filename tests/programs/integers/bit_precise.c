// flags: -std=c23
#include "../check.h"
#include <stdckdint.h>

static _BitInt(100) negate_value(_BitInt(100) x) { return -x; }
static unsigned _BitInt(5) increment_value(unsigned _BitInt(5) x) { return x + 1uwb; }

int main() {
  CHECK(increment_value(31) == 0 && negate_value(1ul << 63) * 4wb == -((__int128)1 << 65));
  unsigned _BitInt(70) u = OPAQUE(-1);
  CHECK(u >> 69 == 1 && ++u == 0 && (u -= 1) == ((__int128)1 << 70) - 1);
  _BitInt(40) s = OPAQUE(1L << 39);
  CHECK(s < 0 && (double)s == -0x1p39 && ckd_sub(&s, s, 1) && s == (1L << 39) - 1);
  struct { _BitInt(9) narrow : 3; } fields = {OPAQUE(7)};
  CHECK(fields.narrow == -1);
}
