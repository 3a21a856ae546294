#include "../check.h"

register long accumulator asm("r15");
static void *jump_buffer[5];

__attribute__((noinline)) static void add_to_accumulator(long n) { accumulator += n; }
__attribute__((noinline)) static void call_longjmp(void) { __builtin_longjmp(jump_buffer, 1); }

__attribute__((noinline)) static unsigned long get_stack_pointer(void) {
  register unsigned long sp asm("rsp");
  return sp;
}

int main(void) {
  char local;
  CHECK((unsigned long)&local - get_stack_pointer() < 4096);

  long saved = accumulator, actual;
  accumulator = 1;
  add_to_accumulator(2);
  asm volatile("movq %%r15, %0" : "=r"(actual));
  accumulator = saved;
  CHECK(actual == 3);

  volatile int call_count = 0;
  if (!__builtin_setjmp(jump_buffer)) call_count++, call_longjmp();
  CHECK(call_count == 1);
}
