// An always_inline function is inlined at every level, also where the call precedes the definition.
#include "../check.h"

// These have no external definition, so a remaining call fails to link.
#define INLINE_ONLY extern inline __attribute__((always_inline, gnu_inline))
INLINE_ONLY int get_outer(int x);
INLINE_ONLY int get_inner(int x);

static inline int call_outer(int x) { return get_outer(x); }

int main(void) {
  CHECK(get_outer(OPAQUE(1)) == 4);
  CHECK(call_outer(OPAQUE(2)) == 6);
}

INLINE_ONLY int get_outer(int x) { return 2 * get_inner(x); }
int get_unrelated(int x) { return x * x - 1; }
INLINE_ONLY int get_inner(int x) { return x + 1; }
