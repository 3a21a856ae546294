// An addition on a path that is not executed raises no floating-point exception.
#include "../check.h"

enum { ANY_EXCEPTION = 0x3d };

__attribute__((noinline)) static double add_if_negative(double x, double y) { return x < 0 ? y + 0.1 : y; }

int main(void) {
  unsigned status;
  __asm__ volatile("stmxcsr %0" : "=m"(status));
  status &= ~ANY_EXCEPTION;
  __asm__ volatile("ldmxcsr %0" : : "m"(status));
  volatile double result = add_if_negative(OPAQUE(1.0), OPAQUE(1e9));
  __asm__ volatile("stmxcsr %0" : "=m"(status));
  CHECK((status & ANY_EXCEPTION) == 0);
  CHECK(result == 1e9);
}
