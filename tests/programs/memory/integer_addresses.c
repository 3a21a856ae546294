// An integer computed from an object's address need not point into that object.
#include "../check.h"
#include <stdint.h>

static char counts[101], destination[16];

__attribute__((noinline)) static uintptr_t mark_hash(char *table) {
  int local;
  uintptr_t hash = (uintptr_t)&local % 101;
  table[hash] = 1;
  return hash;
}

__attribute__((noinline)) static void store_rebased(char *to, long i) {
  char from[16];
  uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
  *(char *)((uintptr_t)&from[i] + distance) = 7;
}

int main(void) {
  uintptr_t hash = mark_hash(OPAQUE(&counts[0]));
  CHECK(counts[hash] == 1);
  store_rebased(OPAQUE(&destination[0]), OPAQUE(3));
  CHECK(destination[3] == 7);
}
