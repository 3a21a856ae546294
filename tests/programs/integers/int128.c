#include "../check.h"

typedef __int128 int128;
typedef unsigned __int128 uint128;
#define MAKE_UINT128(hi, lo) ((uint128)(hi) << 64 | (lo))

static int classify_value(int128 x) {
  switch (x) {
  case -1: return 1;
  case MAKE_UINT128(1, 0): return 2;
  case 5 ... 9: return 3;
  }
  return 0;
}

int main(void) {
  uint128 low = OPAQUE(MAKE_UINT128(0, -1ul));
  CHECK(low + 1 == MAKE_UINT128(1, 0) && low - (low + 1) == (uint128)-1);
  CHECK(low * low == MAKE_UINT128(-2ul, 1) && low * low / low == low && (low * low + 5) % low == 5);
  CHECK(OPAQUE((int128)-7) / 2 == -3 && -OPAQUE((int128)1) < 0 && ~low == MAKE_UINT128(-1ul, 0));
  CHECK((int128)OPAQUE(-3L) * OPAQUE(1L << 62) == -((int128)3 << 62));
  for (int n = 0; n < 128; n++) {
    uint128 bit = (uint128)1 << n;
    CHECK(bit && bit >> n == 1 && bit - 1 < bit && (int128)-bit >> n == -1);
  }
  CHECK((double)OPAQUE((int128)-1 << 100) == -0x1p100 && (uint128)OPAQUE(0x1p127f) == MAKE_UINT128(1ul << 63, 0));
  CHECK(classify_value(-1) == 1 && classify_value(low + 1) == 2 && classify_value(7) == 3 && classify_value(low) == 0);
  CHECK((low++, low == MAKE_UINT128(1, 0)) && (int)low == 0 && (_Bool)low);
}
