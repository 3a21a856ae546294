/* The optimize attribute of a function still applies to its body after inlining. */
#include "../check.h"

#define INLINED(option) static inline __attribute__((always_inline, optimize(option)))
INLINED("no-strict-aliasing") void clear_float(float *p) { *p = 0; }
INLINED("wrapv") int is_successor_greater(int n) { return n + 1 > n; }

__attribute__((noipa)) int store_and_reload(int *i, float *f) {
  *i = 7;
  clear_float(f);
  return *i;
}

int main(void) {
  int n;
  CHECK(store_and_reload(&n, (float *)&n) == 0);
  CHECK(!is_successor_greater(OPAQUE(__INT_MAX__)));
}
