/* If an initializer can access the object's address, the object is not used as the call's return slot. */
#include "../check.h"

struct triple { long a, b, c; };

__attribute__((noipa)) struct triple make_triple(struct triple *p) {
  p->a = 1;
  return (struct triple){2, p->a, 3};
}

static void test_after_goto(void) {
  struct triple other, *p = &other;
again:;
  struct triple t = make_triple(p);
  CHECK(t.a == 2 && t.b == 1);
  if (p != &t) {
    p = &t;
    goto again;
  }
}

int main(void) {
  struct triple t = make_triple(&t);
  CHECK(t.a == 2 && t.b == 1 && t.c == 3);
  test_after_goto();
}
