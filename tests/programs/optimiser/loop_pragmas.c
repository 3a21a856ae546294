// Loops give the same results under "#pragma GCC unroll": with early exits, live-out values and inner loops.
#include "../check.h"

#define PRAGMA(text) _Pragma(#text)
#define DEFINE(count) \
  static unsigned hash_##count(const int *a, int n) { \
    unsigned hash = 1; \
    int i = 0; \
    PRAGMA(GCC unroll count) \
    for (; i < n && a[i] != 9; i++) { \
      if (a[i] == 3) continue; \
      PRAGMA(GCC unroll count) \
      for (int j = 0; j < 3; j++) hash = hash * 31 + a[i] + j; \
      for (int j = 0; j < a[i]; j++) hash ^= hash >> 3; \
    } \
    PRAGMA(GCC unroll count) \
    for (int k = 0; k < 5; k++) \
      for (int j = k; j < n; j++) hash = hash * 7 + a[j]; \
    PRAGMA(GCC unroll count) \
    do hash += hash << 2; while (--n > 0); \
    return hash + i; \
  }
DEFINE(1) DEFINE(2) DEFINE(3) DEFINE(8)

int main(void) {
  static const int a[12] = {1, 4, 3, 2, 7, 3, 5, 0, 6, 9, 8, 2};
  for (int n = 0; n <= 12; n++) {
    unsigned expected = hash_1(a, OPAQUE(n));
    CHECK(hash_2(a, n) == expected && hash_3(a, n) == expected && hash_8(a, n) == expected);
  }
  return 0;
}
