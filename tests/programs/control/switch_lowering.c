// Each switch lowering strategy gives the same result as the equivalent chain of comparisons.
#include <limits.h>
#include "../check.h"

#define AS_CASE(low, high, result) case low ... high: return result;
#define AS_COMPARISON(low, high, result) if (x >= low && x <= high) return result;
#define AS_BOUNDS(low, high, result) low, high,
#define DEFINE_SWITCH_TEST(type, CASES) \
  __attribute__((noinline)) int switch_##CASES(type x) { switch (x) { CASES(AS_CASE) } return -1; } \
  __attribute__((noinline)) int compare_##CASES(type x) { CASES(AS_COMPARISON) return -1; } \
  static void check_##CASES(void) { \
    static const unsigned long bounds[] = {CASES(AS_BOUNDS) 0, INT_MAX, UINT_MAX, LONG_MAX}; \
    for (unsigned i = 0; i < sizeof bounds / sizeof *bounds; i++) \
      for (int delta = -70; delta <= 70; delta++) CHECK(switch_##CASES(bounds[i] + delta) == compare_##CASES(bounds[i] + delta)); \
  }

#define TABLE(X) X(2, 2, 5) X(3, 5, 9) X(7, 7, 1) X(8, 8, double_value(x)) X(11, 11, 3) X(12, 12, 8)
#define NEGATIVE(X) X(-9, -9, 5) X(-7, -6, 9) X(-1, 0, 1) X(1, 1, double_value(x)) X(4, 4, 3) X(900, 900, 8)
#define SIGN_BIT(X) X(0x7ffffffe, 0x7ffffffe, 1) X(0x7fffffff, 0x80000001, 2) X(0x80000002, 0x80000002, 3) \
  X(0xfffffffd, 0xfffffffd, 4) X(0xffffffff, 0xffffffff, 5) X(0, 0, 6) X(1, 1, double_value(x)) X(3, 3, 7)
#define HUGE_RANGES(X) X(LONG_MIN, LONG_MIN + 1, 1) X(-(1l << 40), 1l << 33, 2) X(1l << 34, 1l << 34, 3) X(LONG_MAX, LONG_MAX, 4)
#define OFFSET_TABLE(X) X(1l << 40, 1l << 40, 1) X((1l << 40) + 1, (1l << 40) + 2, double_value(x)) X((1l << 40) + 4, (1l << 40) + 4, 3) \
  X((1l << 40) + 5, (1l << 40) + 5, 4) X((1l << 40) + 9, (1l << 40) + 9, 5)

__attribute__((noinline)) int double_value(int x) { return 2 * x; }

DEFINE_SWITCH_TEST(int, TABLE)
DEFINE_SWITCH_TEST(short, NEGATIVE)
DEFINE_SWITCH_TEST(unsigned, SIGN_BIT)
DEFINE_SWITCH_TEST(long, HUGE_RANGES)
DEFINE_SWITCH_TEST(unsigned long, OFFSET_TABLE)

__attribute__((noinline)) int switch_with_bit_tests(int c) {
  switch (c) {
  case 9: case 13: case 20 ... 22: case 32: return double_value(1);
  case 10: case 17: case 40: case 50: return double_value(2);
  }
  return 0;
}

int main(void) {
  check_TABLE(), check_NEGATIVE(), check_SIGN_BIT(), check_HUGE_RANGES(), check_OFFSET_TABLE();
  for (int c = -70; c < 140; c++)
    CHECK(switch_with_bit_tests(c) == (c == 9 || c == 13 || (c >= 20 && c <= 22) || c == 32 ? 2 : c == 10 || c == 17 || c == 40 || c == 50 ? 4 : 0));
}
