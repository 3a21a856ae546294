// An input and the output to which it is tied each keep the width of their own type.
#include "../check.h"

int main(void) {
  char from[] = "text", to[5] = "";
  int count, source, target;
  asm volatile("rep movsb" : "=&c"(count), "=&D"(target), "=&S"(source) : "0"(sizeof from), "1"(to), "2"(from) : "memory");
  CHECK(count == 0 && !__builtin_strcmp(to, "text"));

  int high;
  asm("shrq $32, %1" : "=r"(high) : "0"(OPAQUE(5L) << 32) : "cc");
  CHECK(high == 5);

  long wide;
  asm("movsbq %1, %0" : "=r"(wide) : "0"((unsigned char)OPAQUE(255)));
  CHECK(wide == -1);

  float single;
  asm("cvtsd2ss %1, %0" : "=x"(single) : "0"(OPAQUE(2.5)));
  CHECK(single == 2.5f);
}
