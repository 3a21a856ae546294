// A const function may trap or be undefined, so a conditional call is not hoisted out of a loop.
#include "../check.h"

extern int undefined_weak(void) __attribute__((weak, const));

__attribute__((noinline)) static int sum_calls(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += undefined_weak ? undefined_weak() : i;
  return total;
}

int main(void) { CHECK(sum_calls(OPAQUE(5)) == 10); }
