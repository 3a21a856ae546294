#include "../check.h"

#define INLINE static inline __attribute__((always_inline))
struct big { long items[5]; };

static int cleanup_sum;
static void add_to_cleanup_sum(int *p) { cleanup_sum += *p; }

INLINE int copy_value(int x) { int copy = x; return copy; }
INLINE int increment_counter(void) { static int n; return ++n; }
INLINE struct big double_last_item(struct big b) { b.items[4] *= 2; return b; }
INLINE long double get_sign(long double x) { if (x < 0) return -1; return x > 0; }
INLINE _Complex double multiply_by_i(_Complex double z) { return z * 1i; }
INLINE int run_with_cleanup(int n) {
  __attribute__((cleanup(add_to_cleanup_sum))) int guard = n;
  char buffer[n];
  for (int i = 0; i < n; i++) {
    buffer[i] = i;
    if (i == 3) goto found;
  }
  return ({ if (n == 1) return -1; 0; });
found:
  return buffer[3];
}

int main(void) {
  CHECK(copy_value(OPAQUE(1)) - copy_value(OPAQUE(5)) * copy_value(copy_value(2)) == -9);
  CHECK(({ int a = OPAQUE(1); a; }) - ({ int b = OPAQUE(3); b; }) == -2);
  CHECK(increment_counter() == 1 && increment_counter() == 2 && OPAQUE(&increment_counter)() == 3);
  struct big b = {{[4] = 3}};
  CHECK(double_last_item(double_last_item(b)).items[4] == 12 && b.items[4] == 3);
  CHECK(get_sign(-2) + get_sign(0) * get_sign(4) == -1 && multiply_by_i(multiply_by_i(2)) == -2);
  CHECK(run_with_cleanup(1) == -1 && run_with_cleanup(2) == 0 && run_with_cleanup(9) == 3 && cleanup_sum == 12);
}
