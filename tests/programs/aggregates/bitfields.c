#include "../check.h"

struct flags { int a : 3; unsigned b : 5; _Bool c : 1; long d : 40; unsigned long e : 64; };
struct __attribute__((packed)) unaligned_fields { char leading : 5; long x : 63; unsigned y : 20; __int128 z : 100; };
struct adjacent_member { int field : 8; char next; };

static struct unaligned_fields initial = {-3, -5, 0xabcde, -((__int128)1 << 90)};

int main(void) {
  struct flags f = {-1, 31, 7, -2, -1};
  CHECK(f.a == -1 && f.b == 31 && f.c == 1 && f.d == -2 && f.e == -1ul);
  CHECK((f.a = 5) == -3 && ++f.b == 0 && f.b-- == 0 && f.b == 31 && (f.a += 7) == -4);
  CHECK(f.c == 1 && f.d == -2 && f.b - 32 < 0);

  struct unaligned_fields s = initial;
  CHECK(s.leading == -3 && s.x == -5 && s.y == 0xabcde && s.z == -((__int128)1 << 90));
  s.x = 0x123456789abcdef;
  s.z = 77;
  CHECK(s.leading == -3 && s.x == 0x123456789abcdef && s.y == 0xabcde && s.z == 77);

  struct adjacent_member b = {.next = 9};
  b.field = -1;
  CHECK(b.next == 9 && b.field == -1);
}
