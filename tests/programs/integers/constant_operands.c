// Strength-reduced division and multiplication by constants agree with the general instructions.
#include <limits.h>
#include "../check.h"

#define CHECK_DIVISION(x, n) CHECK(x / (n) == x / OPAQUE(n) && x % (n) == x % OPAQUE(n) && x / -(n) == x / -OPAQUE(n))

int main(void) {
  static const long values[] = {0, 1, 2, 3, 7, 8, 9, 1 << 30, INT_MAX, 1l << 40, (1l << 40) + 1, LONG_MAX};
  for (unsigned i = 0; i < 2 * sizeof values / sizeof *values; i++) {
    long wide = i % 2 ? ~values[i / 2] : values[i / 2];
    int narrow = wide;
    CHECK_DIVISION(narrow, 2), CHECK_DIVISION(narrow, 8), CHECK_DIVISION(narrow, 1 << 30);
    CHECK_DIVISION(wide, 2l), CHECK_DIVISION(wide, 8l), CHECK_DIVISION(wide, 1l << 40), CHECK_DIVISION(wide, 1l << 62);
    CHECK((unsigned long)(narrow * 31u) == narrow * OPAQUE(31u) && narrow * 0x7fffffffu == narrow * OPAQUE(0x7fffffffu));
    CHECK(wide * 7ul == wide * OPAQUE(7ul) && wide * 0x7ffffffful == wide * OPAQUE(0x7ffffffful));
  }
}
