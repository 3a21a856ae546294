#include "../check.h"

struct point { int x, y; };
struct big { long items[9]; };
struct odd_sized { char bytes[7]; };

static struct point swap_coordinates(struct point p) { return (struct point){p.y, p.x}; }
static struct odd_sized increment_last_byte(struct odd_sized o) { o.bytes[6]++; return o; }
static struct big global;
static struct big reverse_global(void) {
  struct big r;
  for (int i = 0; i < 9; i++) r.items[i] = global.items[8 - i];
  return r;
}
static int add_coordinates(struct point a, struct point b) { return a.x + b.y; }

int main(void) {
  struct point p = {1, 2}, q, r;
  p = (struct point){p.y, p.x};
  CHECK(p.x == 2 && p.y == 1);
  q = r = swap_coordinates(p);
  CHECK(q.x == 1 && r.y == 2 && (OPAQUE(1) ? p : q).x == 2 && (q, p).y == 1);
  CHECK(add_coordinates(swap_coordinates(p), swap_coordinates(q)) == 2 && increment_last_byte((struct odd_sized){"abcdef"}).bytes[6] == 1);

  global = (struct big){{[0] = 1, [4 ... 7] = 5}};
  global = reverse_global();
  CHECK(global.items[0] == 0 && global.items[1] == 5 && global.items[8] == 1);

  int call_count = 0;
  int ranged[6] = {[1 ... 4] = ++call_count};
  CHECK(call_count == 1 && ranged[0] == 0 && ranged[1] == 1 && ranged[4] == 1);

  struct { struct point inner; char text[8]; } nested = {.inner = p, .text = "hi"};
  CHECK(nested.inner.x == 2 && nested.text[1] == 'i' && nested.text[7] == 0);
  union { float f; unsigned u; } pun = {1.0f};
  CHECK(pun.u == 0x3f800000);
}
