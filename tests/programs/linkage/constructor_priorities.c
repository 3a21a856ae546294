// Priority 0 is a priority, and a redeclaration without one keeps it.
// flags: -w
#include "../check.h"

static int order;

static void run_second(void) __attribute__((constructor(101)));
__attribute__((constructor)) static void run_fourth(void) { order = order * 10 + 4; }
__attribute__((constructor(65534))) static void run_third(void) { order = order * 10 + 3; }
__attribute__((constructor)) static void run_second(void) { order = order * 10 + 2; }
__attribute__((constructor(0))) static void run_first(void) { order = order * 10 + 1; }

static int copy_ran;
__attribute__((copy(run_fourth))) static void run_by_copy(void) { copy_ran = 1; }

__attribute__((destructor)) static void finish_first(void) { order = 5; }
__attribute__((destructor(0))) static void finish_last(void) { __builtin__exit(order != 5); }

int main(void) {
  CHECK(order == 1234 && copy_ran);
  return 1; // finish_last replaces the exit status
}
