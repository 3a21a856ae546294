// A fully unrolled loop may contain bitwise operations on vectors.
#include "../check.h"

typedef long Pair __attribute__((vector_size(16)));

__attribute__((noinline)) static Pair combine_vectors(const Pair *p) {
  Pair result = {0, 0};
  for (int i = 0; i < 3; i++)
    result ^= p[i] | (p[0] & p[1]);
  return result;
}

int main(void) {
  Pair p[] = {{1, 8}, {2, 16}, {4, 32}}, result = combine_vectors(OPAQUE(&p[0]));
  CHECK(result[0] == 7 && result[1] == 56);
}
