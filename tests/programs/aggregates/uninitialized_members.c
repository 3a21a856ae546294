// An uninitialized member must not corrupt the members that share a register with it.
#include "../check.h"

static volatile long sink;

// The product leaves nonzero bits in the registers that may be allocated to the uninitialized member.
#define PAIR(name, type) \
  struct name { type uninitialized, initialized; }; \
  __attribute__((noinline)) struct name make_##name(int initializes_both, long x, long y, long z) { \
    struct name pair; \
    sink = x * y + z; \
    if (initializes_both) pair.uninitialized = sink + 1, sink = 3; \
    pair.initialized = 2; \
    return pair; \
  }

PAIR(bytes, unsigned char)
PAIR(shorts, short)
PAIR(ints, int)
PAIR(floats, float)

int main(void) {
  long ones = OPAQUE(-1L);
  CHECK(make_bytes(OPAQUE(0), ones, ones, ones * 77777).initialized == 2);
  CHECK(make_shorts(OPAQUE(0), ones, ones, ones * 77777).initialized == 2);
  CHECK(make_ints(OPAQUE(0), ones, ones, ones * 77777).initialized == 2);
  CHECK(make_floats(OPAQUE(0), ones, ones, ones * 77777).initialized == 2);
}
