// flags: -Wall -Wextra -pedantic -std=c11 -D_GNU_SOURCE
// Idioms of real programs, of which gcc says nothing.
#include <sys/param.h>
#include <sys/socket.h>

#define STEP(n) \
  /* FALLTHROUGH */ \
  case n: sum += n;

inline static int total(int n) {
  int sum = 0;
  switch (n) { STEP(2) STEP(1) }
  return sum;
}

int attach(struct sockaddr *address) { return bind(total(1), address, sizeof *address); }

size_t least(int wanted, size_t room) { return MIN(wanted, room); }
