/* Only the low byte of each factor is demanded, so the upper halves of its 32-bit lanes need not be zero,
   although its range is not negative. pmaddwd must not add their product. */
#include "../check.h"

#define PRODUCT(w, x, y) (((w & 15) + (x - (y & 3)) + 3) * ((w >> 8 & 15) + (x - (y >> 6)) + 3))
enum { COUNT = 256 };

__attribute__((noinline)) void multiply(unsigned char *restrict output, const int *w, const unsigned char *x, const unsigned char *y, int count) {
  for (int i = 0; i < count; i++)
    output[i] = PRODUCT(w[i], x[i], y[i]);
}

int main(void) {
  int w[COUNT];
  unsigned char output[COUNT], x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; i++)
    w[i] = i * 773, x[i] = i, y[i] = i * 37;
  multiply(output, w, x, y, OPAQUE(COUNT));
  for (volatile int i = 0; i < COUNT; i++)
    CHECK(output[i] == (unsigned char)PRODUCT(w[i], x[i], y[i]));
}
