// force_align_arg_pointer lets a function be called with a misaligned stack.
#include "../check.h"

__attribute__((noinline)) int get_callee_misalignment(void) { return (unsigned long)__builtin_frame_address(0) % 16; }

__attribute__((force_align_arg_pointer, used)) int get_local_misalignment(void) {
  _Alignas(16) char local;
  return OPAQUE((unsigned long)&local) % 16;
}

// A tail call would pass the misaligned stack to the callee.
__attribute__((force_align_arg_pointer, used)) int forward_call(void) { return get_callee_misalignment(); }

int call_misaligned(int (*function)(void));
__asm__(".pushsection .text\ncall_misaligned:\ncall *%rdi\nret\n.popsection");

int main(void) {
  CHECK(call_misaligned(get_local_misalignment) == 0);
  CHECK(call_misaligned(forward_call) == 0);
}
