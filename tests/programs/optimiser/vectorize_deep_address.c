/* The address of a gathered load has 2^64 paths to its index. Compile time must not depend on that number. */
#include "../check.h"

#define REPEAT_4(statement) statement statement statement statement
enum { COUNT = 40 };

__attribute__((noinline)) void gather(long *restrict output, const unsigned long *indices, const long *table, int count) {
  for (int i = 0; i < count; i++) {
    unsigned long index = indices[i];
    REPEAT_4(REPEAT_4(REPEAT_4(index *= index;)))
    output[i] = table[index];
  }
}

int main(void) {
  long output[COUNT], table[2] = {5, 7};
  unsigned long indices[COUNT];
  for (int i = 0; i < COUNT; i++)
    indices[i] = i;
  gather(output, indices, table, OPAQUE(COUNT));
  for (int i = 0; i < COUNT; i++)
    CHECK(output[i] == table[i % 2]);
}
