// Branches on a const variable with a constant initializer are folded, even at -O0.
#include "../check.h"

void never_defined(void);

static inline __attribute__((always_inline)) int dispatch_on_mode(const unsigned mode, int x) {
  const int is_high = mode > 0x7fffffff || mode == 3;
  switch (mode) {
  case 1: return x + is_high;
  case 0xfffffff0 ... 0xffffffff: return x * 2 + is_high;
  case 2: never_defined();
  }
  return -is_high;
}

int main(void) {
  CHECK(dispatch_on_mode(1, 5) == 5 && dispatch_on_mode(-2, 5) == 11 && dispatch_on_mode(3, 5) == -1 && dispatch_on_mode(4, 5) == 0);
  for (int i = 0; i < 3; i++) {
    const int loop_variant = i, narrow = (signed char)200;
    CHECK(loop_variant == i && narrow == -56);
  }
}
