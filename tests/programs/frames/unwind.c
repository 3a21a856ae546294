// The stack can be unwound at every instruction, including on shrink-wrapped paths that skip the prologue.
#include <execinfo.h>
#include <signal.h>
#include "../check.h"

static void *expected_return_address;
static volatile int step_count, failure_count;

static void handle_trap(int signal) {
  void *frames[32];
  int found = 0;
  for (int i = backtrace(frames, 32); i-- > 0;) found |= frames[i] == expected_return_address;
  step_count++, failure_count += !found;
}

__attribute__((noinline)) int double_value(int x) { return OPAQUE(x) * 2; }

__attribute__((noinline)) int return_early(int *p, int a, int b) {
  if (!p || a == b) return -1;
  int first = double_value(a), second = double_value(b);
  if (first > 100) return double_value(first);
  return *p + first + second + a;
}

__attribute__((noinline)) int use_dynamic_frame(int n) {
  _Alignas(64) volatile char fixed[3] = {1};
  volatile char vla[n];
  vla[0] = double_value(n);
  return vla[0] + fixed[0];
}

__attribute__((noinline)) int call_all(void) {
  int value = 5;
  return return_early(0, 1, 2) + return_early(&value, 3, 3) + return_early(&value, 1, 2) + return_early(&value, 60, 2) + use_dynamic_frame(OPAQUE(4));
}

// With the trap flag set, the processor raises SIGTRAP after each instruction.
int call_with_trap_flag(int (*)(void));
__asm__(".pushsection .text\ncall_with_trap_flag:\n.cfi_startproc\n"
        "pushfq\n.cfi_def_cfa_offset 16\npushfq\norq $0x100,(%rsp)\npopfq\n"
        "call *%rdi\npopfq\n.cfi_def_cfa_offset 8\nret\n.cfi_endproc\n.popsection");

__attribute__((noinline)) int run_single_stepped(void) {
  expected_return_address = __builtin_return_address(0);
  return OPAQUE(call_with_trap_flag(call_all));
}

int main(void) {
  void *frame;
  backtrace(&frame, 1); // loads the unwinder
  signal(SIGTRAP, handle_trap);
  CHECK(run_single_stepped() == -2 + 12 + 240 + 9);
  CHECK(step_count > 50 && failure_count == 0);
}
