/* A musttail call uses no stack at any level. Each chain here would overflow the stack otherwise. */
#include "../check.h"

enum { DEPTH = 3000000 };
struct triple { long a, b, c; };
static int *volatile escaped;

static long count_odd(long remaining, long total);
static long count_even(long remaining, long total) {
  int local = 0;
  escaped = &local;
  if (remaining == 0) return total;
  __attribute__((musttail)) return count_odd(remaining - 1, total + 2);
}
static long (*volatile even_pointer)(long, long) = count_even;
__attribute__((always_inline)) static inline long dispatch(long remaining, long total) {
  [[gnu::musttail]] return even_pointer(remaining, total);
}
static long count_odd(long remaining, long total) { __attribute__((musttail)) return dispatch(remaining - 1, total + 1); }

static char swap_stack_arguments(int remaining, int b, int c, int d, int e, int f, int g, int h) {
  if (remaining == 0) return g - h;
  __attribute__((musttail)) return swap_stack_arguments(remaining - 1, b, c, d, e, f, h, g);
}

static struct triple return_in_memory(long remaining) {
  if (remaining == 0) return (struct triple){1, 2, 3};
  __attribute__((musttail)) return return_in_memory(remaining - 1);
}

static void count_down(int *counter) {
  if (--*counter == 0) return;
  __attribute__((musttail)) return count_down(counter);
}

int main(void) {
  int counter = DEPTH;
  CHECK(count_even(DEPTH, 0) == DEPTH / 2 * 3);
  CHECK(dispatch(2, 0) + 1 == 4);
  CHECK(swap_stack_arguments(DEPTH + 1, 0, 0, 0, 0, 0, 1, 8) == 7);
  CHECK(return_in_memory(DEPTH).c == 3);
  count_down(&counter);
  CHECK(counter == 0);
}
