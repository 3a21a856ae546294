/* __builtin_longjmp restores every kind of frame, with the buffer layout of -fcf-protection. */
// flags: -fcf-protection
#include <string.h>
#include "../check.h"

static void *buffer[5];

__attribute__((noinline)) static void jump_from_depth(int depth) {
  if (depth == 0) __builtin_longjmp(buffer, 1);
  __asm__ volatile("xor %%ebx, %%ebx; xor %%r12d, %%r12d" ::: "rbx", "r12");
  jump_from_depth(depth - 1);
  CHECK(0);
}

__attribute__((noinline)) static int resume_in_fixed_frame(int value) {
  if (__builtin_setjmp(buffer)) return value + 1;
  jump_from_depth(600);
  return 0;
}

/* An over-aligned local beside a variable length array is addressed from a base register. */
__attribute__((noinline)) static int resume_in_realigned_frame(int size) {
  _Alignas(128) char aligned[8] = "aligned";
  char dynamic[size];
  strcpy(dynamic, OPAQUE(&aligned[0]));
  if (!__builtin_setjmp(buffer)) jump_from_depth(3);
  return !strcmp(aligned, "aligned") && !strcmp(dynamic, "aligned");
}

int main(void) {
  int sum = 0;
  for (int i = 0; i < OPAQUE(4); i++) sum += resume_in_fixed_frame(i) + resume_in_realigned_frame(8 + i);
  CHECK(sum == 14);
}
