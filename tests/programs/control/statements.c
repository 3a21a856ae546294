#include "../check.h"

static int classify_value(unsigned long x) {
  switch (x) {
  case 0: return 1;
  case 2 ... 6: x = 10;
  case 7: return x;
  default: return -1;
  case 0x7ffffffffffffff0 ... 0x8000000000000010: return 4;
  case -1ul: return 5;
  }
}

static int interpret(const char *code) {
  static const int offsets[] = {0, &&double_value - &&increment, &&stop - &&increment};
  int value = 0;
next:
  goto *(&&increment + offsets[*code++ - '0']);
increment: value++; goto next;
double_value: value *= 2; goto next;
stop: return value;
}

static int jump_into_dead_code(int n) {
  if (n) goto inside;
  if (0) {
  inside:
    return 1;
  }
  switch (n) {
    while (0) {
    case 0: n = 2;
    }
  }
  return n;
}

int main(void) {
  CHECK(classify_value(0) == 1 && classify_value(1) == -1 && classify_value(4) == 10 && classify_value(7) == 7);
  CHECK(classify_value(1ul << 63) == 4 && classify_value(-1ul >> 1) == 4 && classify_value(-1) == 5);
  CHECK(interpret("0011012") == 18 && jump_into_dead_code(1) == 1 && jump_into_dead_code(0) == 2);

  int total = 0;
  for (int i = 0; i < 10; i++) {
    total += ({ if (i % 2) continue; if (i == 8) break; i; });
  }
  CHECK(total == 12 && (total ?: 5) == 12 && (OPAQUE(0) ?: 5) == 5);
  do total--; while (total > 3 && total != 7);
  CHECK(total == 7);
}
