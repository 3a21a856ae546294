// flags: -pthread
#include "../check.h"
#include <pthread.h>

static _Atomic long counter;
static _Atomic double sum;
static _Thread_local int thread_counter = 5;

static void *increment_counters(void *unused) {
  for (int i = 0; i < 20000; i++) counter++, sum += 1, thread_counter++;
  return thread_counter == 20005 ? unused : &thread_counter;
}

int main(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, increment_counters, 0);
  CHECK(!increment_counters(0) && !pthread_join(thread, &result) && !result && counter == 40000 && sum == 40000);

  signed char c = 1, expected = 2;
  CHECK(__sync_fetch_and_sub(&c, 2) == 1 && __sync_nand_and_fetch(&c, 3) == -4);
  CHECK(!__atomic_compare_exchange_n(&c, &expected, 9, 0, 5, 5) && expected == -4);
  CHECK(__sync_bool_compare_and_swap(&c, -4, -9) && __atomic_exchange_n(&c, 0, 5) == -9);
  CHECK(!__atomic_test_and_set(&c, 5) && __atomic_test_and_set(&c, 5));

  int items[3], *_Atomic cursor = items;
  CHECK(cursor++ == items && (cursor += 1) == items + 2);
  struct pair { short a, b; } plain = {1, 2};
  _Atomic struct pair atomic_pair = plain;
  plain = atomic_pair;
  CHECK(plain.b == 2);
}
