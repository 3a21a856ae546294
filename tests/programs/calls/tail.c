// A call is not a tail call if the callee can access the caller's frame.
#include "../check.h"
#include <stdarg.h>

static va_list arguments;

__attribute__((noinline)) static int read_next_argument(void) {
  volatile char stack_filler[400];
  for (int i = 0; i < 400; i++) stack_filler[i] = 0;
  return va_arg(arguments, int);
}

__attribute__((noinline)) static int read_first_argument(int count, ...) {
  va_start(arguments, count);
  int first = read_next_argument();
  va_end(arguments);
  return first;
}

int main(void) { CHECK(read_first_argument(1, 42) == 42); }
