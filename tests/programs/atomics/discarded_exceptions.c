// A failed attempt of an atomic compound assignment leaves no floating-point exception.
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <sys/mman.h>
#include "../check.h"

static _Atomic double *object;

// The first exchange faults on the read-only page. Changing the object here makes it fail.
static void replace_value(int signal_number) {
  mprotect((void *)object, 4096, PROT_READ | PROT_WRITE);
  *object = 1;
}

int main(void) {
  object = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *object = DBL_MAX;
  signal(SIGSEGV, replace_value);
  CHECK(mprotect((void *)object, 4096, PROT_READ) == 0);
  feclearexcept(FE_ALL_EXCEPT);
  *object *= 2;
  CHECK(!fetestexcept(FE_OVERFLOW) && *object == 2);

  *object = DBL_MAX;
  *object *= 2;
  CHECK(fetestexcept(FE_OVERFLOW));
}
