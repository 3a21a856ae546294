// Tail calls that permute their stack arguments. Each caller makes no other call, so it would otherwise keep its
// frame in the red zone, where the outgoing argument area that stages the arguments does not exist.
#include "../check.h"

#define NOINLINE __attribute__((noinline, noipa))

struct triple { long a, b, c; };
struct large { long elements[50]; };

NOINLINE long combine_triples(struct triple x, struct triple y) { return x.a * 1000 + x.c * 100 + y.a * 10 + y.c; }
NOINLINE long swap_triples(struct triple x, struct triple y) { return combine_triples(y, x); }
NOINLINE long duplicate_triple(struct triple x, struct triple y) { (void)x; return combine_triples(y, y); }

NOINLINE long combine_large(struct large x, struct large y) { return x.elements[49] * 10 + y.elements[49]; }
NOINLINE long swap_large(struct large x, struct large y) { return combine_large(y, x); }

NOINLINE long double subtract(long double x, long double y) { return x - y; }
NOINLINE long double swap_long_doubles(long double x, long double y) { return subtract(y, x); }

int main(void) {
  struct triple x = {1, 0, 2}, y = {3, 0, 4};
  CHECK(swap_triples(x, y) == 3412);
  CHECK(duplicate_triple(x, y) == 3434);
  CHECK(swap_large((struct large){{[49] = 1}}, (struct large){{[49] = 2}}) == 21);
  CHECK(swap_long_doubles(1, 5) == 4);
  return 0;
}
