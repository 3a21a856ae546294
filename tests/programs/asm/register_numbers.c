/* A register may be named by its number in gcc's order. */
#include "../check.h"

int main(void) {
  register long in_rdx __asm__("1") = 5, in_r9 __asm__("37") = 7;
  long sum;
  __asm__("leaq (%%rdx,%%r9), %0" : "=r"(sum) : "r"(in_rdx), "r"(in_r9) : "0", "20");
  CHECK(sum == 12);
}
