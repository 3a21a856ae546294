// A conditional load is hoisted out of a loop only if its address is known to be dereferenceable.
#include "../check.h"
#include <sys/mman.h>

__attribute__((noinline)) static int sum_after_unmap(int *page, int should_unmap, const int *conditions, int n) {
  int sum = *page;
  if (should_unmap) munmap(page, 4096);
  for (int i = 0; i < n; i++)
    if (conditions[i]) sum += *page * i;
  return sum;
}

int main(void) {
  static int zeros[8];
  int *page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *page = 7;
  CHECK(sum_after_unmap(page, OPAQUE(1), OPAQUE(&zeros[0]), OPAQUE(8)) == 7);
}
