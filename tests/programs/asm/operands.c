#include "../check.h"

static int is_zero(long x) {
  asm goto("test %0, %0; jz %l[zero]" : : "r"(x) : "cc" : zero);
  return 0;
zero:
  return 1;
}

int main(void) {
  int x = 5, memory = 1;
  asm("addl %[step], %0" : "+r"(x) : [step] "ir"(3));
  asm("incl %0" : "+m"(memory));
  CHECK(x == 8 && memory == 2);

  unsigned long low, high;
  asm("mulq %3" : "=a"(low), "=d"(high) : "0"(1ul << 63), "rm"(6ul) : "cc");
  CHECK(low == 0 && high == 3);

  _Bool carry;
  signed char byte;
  asm("movb $-1, %b1; addb $0xff, %1" : "=@ccc"(carry), "=&q"(byte));
  CHECK(carry && byte == -2);

  register long in_r10 asm("r10") = 10;
  asm("leaq %c2(%%r10), %0" : "=r"(low) : "r"(in_r10), "i"(sizeof(int)));
  double root;
  long double magnitude;
  asm("sqrtsd %1, %0" : "=x"(root) : "x"(9.0));
  asm("fabs" : "=t"(magnitude) : "0"(-2.0L));
  CHECK(low == 14 && root == 3 && magnitude == 2 && is_zero(0) && !is_zero(1));

  unsigned __int128 pair = 5;
  asm("" : "+r"(pair));
  asm("mulq %1" : "+A"(pair) : "r"(1ul << 63));
  asm("" : "+x"(pair));
  CHECK(pair == (unsigned __int128)5 << 63);
}
