#include "../check.h"

static signed char truncate_to_char(int x) { return x; }
static int extend_to_int(unsigned short x) { return x; }

int main(void) {
  CHECK(truncate_to_char(OPAQUE(0x180)) == -128);
  CHECK(extend_to_int(OPAQUE(-1)) == 65535);
  CHECK((long)OPAQUE(-1) == -1 && (long)OPAQUE(-1u) == 0xffffffff);
  CHECK((unsigned short)OPAQUE((signed char)-2) == 65534);
  CHECK((unsigned long)(unsigned)OPAQUE((short)-1) == 0xffffffff);
  CHECK((_Bool)OPAQUE(1L << 40) && (_Bool)OPAQUE(0.25) && !(_Bool)OPAQUE(-0.0));

  unsigned char c = 255;
  CHECK(c++ == 255 && c == 0 && --c == 255 && (c += 2) == 1 && (c -= 3) == 254);
  c /= -2;
  CHECK(c == 129);
  short s = 100;
  s *= 2.5;
  CHECK(s == 250);
  _Bool b = 0;
  CHECK(b-- == 0 && b == 1 && ++b == 1 && (b ^= 3) == 1);

  CHECK(OPAQUE(-7) / 2 == -3 && OPAQUE(-7) % 2 == -1 && OPAQUE(-7) / 2u == 0x7ffffffc);
  CHECK(OPAQUE(-8L) >> OPAQUE(1L) == -4 && OPAQUE(1u) << OPAQUE((char)31) == 0x80000000);
  long table[4] = {0}, *end = table + 3;
  CHECK(end - table == 3 && &end[OPAQUE(-2)] == table + 1 && end - OPAQUE(3u) == table);
}
