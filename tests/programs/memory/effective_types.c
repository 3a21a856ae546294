// A store changes the effective type of allocated memory, so stores of different types are not reordered.
#include "../check.h"
#include <stdlib.h>
#include <string.h>

enum { FLOAT_TWO_BITS = 0x40000000 }; // the bits of 2.0f

__attribute__((noinline)) static long sum_bytes(int *as_int, float *as_float, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) {
    *as_int = i;
    *as_float = 2;
    int bits;
    memcpy(&bits, as_int, sizeof bits);
    sum += bits;
  }
  return sum;
}

__attribute__((noinline)) static void store_float_last(int *as_int, float *as_float, int n) {
  for (int i = 0; i < n; i++) {
    *as_int = i;
    as_float[i / 100] = 2;
  }
}

int main(void) {
  void *storage = malloc(4);
  CHECK(sum_bytes(OPAQUE(storage), OPAQUE(storage), OPAQUE(9)) == 9L * FLOAT_TWO_BITS);
  store_float_last(OPAQUE(storage), OPAQUE(storage), OPAQUE(9));
  CHECK(*(float *)storage == 2);
  free(storage);
}
