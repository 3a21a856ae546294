// Stack slots of disjoint scopes share memory, so no access may be deleted or moved across a scope's boundary.
#include <stdint.h>
#include "../check.h"

#define NOIPA __attribute__((noipa))

NOIPA static void double_value(long *value) { *value *= 2; }
NOIPA static uintptr_t get_address(void *pointer) { return (uintptr_t)pointer; }

// The store writes back the value loaded in the previous iteration, after a sibling scope reused the memory.
NOIPA static long restore_after_sibling(int use_first, int index) {
  long value = 3, total = 0;
  for (int round = 0; round < 3; round++) {
    {
      long first[3], second[3];
      long *selected = use_first ? first : second;
      *selected = value;
      double_value(selected);
      value = *selected;
    }
    {
      long scratch[6];
      for (int i = 0; i <= index; i++) scratch[i] = -1;
      total += scratch[index];
    }
  }
  return value + total;
}

// The invariant store must not be sunk to the loop's exit, which is inside the sibling scope.
NOIPA static int exit_from_sibling(int limit, int mask, int index) {
  for (int i = 0;; i++) {
    {
      int buffer[12];
      *(int *)(((uintptr_t)buffer + 7) & ~(uintptr_t)7) = -i;
    }
    {
      int history[12];
      history[i & mask] = i;
      if (i == limit) return history[index];
    }
  }
}

// Jumps bypass the declarations, and the arrays still have memory of their own.
NOIPA static long bypass_declarations(int selector) {
  long total = 0;
  switch (selector) {
    long outer[2];
  case 1:
    outer[selector] = 5;
    if (selector) goto inside;
    {
      long inner[2];
    inside:
      inner[selector] = 7;
      double_value(&inner[selector]);
      total += inner[selector];
    }
    double_value(&outer[selector]);
    total += outer[selector];
  }
  return total;
}

// A backward jump within a block does not end the lifetime of an object that is declared after the label.
NOIPA static long jump_before_declaration(int count) {
  long total = 0;
  if (count) {
    long *saved = 0;
  again:
    if (saved) {
      long scratch[4] = {-1, -1, -1, -1};
      double_value(scratch);
      total += *saved;
    }
    long value = count;
    double_value(saved = &value);
    if (--count) goto again;
  }
  return total;
}

// Slots are shared whichever way control leaves their scopes.
NOIPA static int shares_memory(int count) {
  uintptr_t addresses[3] = {0};
  for (int i = 0; i < count; i++) {
    switch (i) {
    case 0: {
      char buffer[256];
      addresses[0] = get_address(buffer);
      break;
    }
    case 1: {
      char buffer[256];
      addresses[1] = get_address(buffer);
      continue;
    }
    default: {
      char buffer[256];
      addresses[2] = get_address(buffer);
      goto next;
    }
    }
  next:;
  }
  return addresses[0] == addresses[1] && addresses[1] == addresses[2];
}

int main(void) {
  CHECK(restore_after_sibling(1, 5) == 21);
  CHECK(restore_after_sibling(0, 5) == 21);
  CHECK(exit_from_sibling(4, 0, 0) == 4);
  CHECK(bypass_declarations(1) == 24);
  CHECK(jump_before_declaration(3) == 10);
  CHECK(shares_memory(3));
  return 0;
}
