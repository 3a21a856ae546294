/* Functions at different optimization levels share static objects and call each other. */
#include "../check.h"

static int counter = 1, written_by_caller = 1;
static int get_counter(void) { return counter; }

__attribute__((optimize("O3"))) static int add_counter(int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += get_counter() + written_by_caller;
  return sum;
}
__attribute__((optimize("Os"))) static void set_counter(int value) { counter = value; }
__attribute__((optimize("O0"))) static int read_counter(void) { return counter; }
__attribute__((optimize("2,wrapv"))) static int is_successor_greater(int n) { return n + 1 > n; }

/* MXCSR rounding control 2 rounds upward. */
__attribute__((optimize("rounding-math"))) static double divide_upward(void) {
  unsigned saved, upward;
  __asm__ volatile("stmxcsr %0" : "=m"(saved));
  upward = (saved & ~0x6000) | 0x4000;
  __asm__ volatile("ldmxcsr %0" : : "m"(upward) : "memory");
  volatile double quotient = 1.0 / 3.0;
  __asm__ volatile("ldmxcsr %0" : : "m"(saved) : "memory");
  return quotient;
}

int main(void) {
  set_counter(5);
  written_by_caller = 2;
  CHECK(read_counter() == 5);
  CHECK(add_counter(OPAQUE(3)) == 21);
  CHECK(!is_successor_greater(OPAQUE(__INT_MAX__)));
  CHECK(divide_upward() == 0x1.5555555555556p-2);
}
