// An address computed as an integer may point to any object whose address escaped or became an integer.
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include "../check.h"

#define NOIPA __attribute__((noipa))

static int first_global, second_global;

NOIPA static int add_loop_carried_distance(int count) {
  int base = 0, target = 0, sum = 0;
  intptr_t distance = 0;
  while (count--) {
    target = 10;
    *(int *)((intptr_t)&base + distance) = 20;
    sum += target;
    distance = (intptr_t)&target - (intptr_t)&base;
  }
  return sum;
}

NOIPA static void observe_memory(void *pointer) { (void)pointer; }

NOIPA static int add_stored_narrow_distance(void) {
  int target = 0;
  int32_t distance;
  distance = (intptr_t)&target - (intptr_t)&distance;
  observe_memory(&distance);
  target = 10;
  *(int *)((intptr_t)&distance + distance) = 20;
  return target;
}

NOIPA static intptr_t get_global_distance(void) { return (intptr_t)&second_global - (intptr_t)&first_global; }

// No cast is involved: the address becomes an integer by a copy of its representation.
NOIPA static int add_to_representation(intptr_t distance) {
  int *pointer = &first_global;
  intptr_t bits;
  memcpy(&bits, &pointer, sizeof bits);
  bits += distance;
  memcpy(&pointer, &bits, sizeof bits);
  second_global = 10;
  *pointer = 20;
  return second_global;
}

struct link { struct link *next; };
struct entry { long payload; struct link link; };

// The payload before a list's head does not exist, although the link after it is read.
NOIPA static long sum_payloads(struct entry *entry, struct link *head, int count) {
  long sum = 0;
  for (int i = 0; i < count; i++) {
    sum += entry->link.next != NULL;
    if (&entry->link != head || i > 100) sum += entry->payload;
  }
  return sum;
}

int main(void) {
  CHECK(add_loop_carried_distance(3) == 50);
  CHECK(add_stored_narrow_distance() == 20);
  CHECK(add_to_representation(get_global_distance()) == 20);

  char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && mprotect(pages, 4096, PROT_NONE) == 0);
  struct link *head = (struct link *)(pages + 4096);
  head->next = head;
  CHECK(sum_payloads((struct entry *)((char *)head - offsetof(struct entry, link)), head, 5) == 5);
  return 0;
}
