// Loops that fill or copy memory give the same memory contents and induction variable values as
// their volatile reference versions, which are not optimized.
#include "../check.h"
#include <string.h>

enum { LENGTH = 96, MIDDLE = 40 };

#define FOR_EACH_LOOP(X, T, I)                                                              \
  X(T, I, up, for (i = 0; i < n; i++) to[i] = 0)                                            \
  X(T, I, from, for (i = m; i < n; i++) to[i + 2] = -1)                                     \
  X(T, I, inclusive, for (i = m; i <= n; i++) to[i] = m)                                    \
  X(T, I, unequal, for (i = 0; i != n; i++) to[i] = (T)0x0102)                              \
  X(T, I, once, i = m; do to[i] = 0; while (++i < n))                                       \
  X(T, I, down, for (i = n; i > m; i--) to[i - 1] = 0)                                      \
  X(T, I, down_inclusive, for (i = n; i >= m + 1; i--) to[i] = 0)                           \
  X(T, I, countdown, i = n; while (i--) *to++ = 0)                                          \
  X(T, I, backwards, for (i = 0; i < n; i++) *--to = 0)                                     \
  X(T, I, pointer, for (__auto_type end = to + n; to < end; to++) *to = 0)                  \
  X(T, I, pointer_unequal, for (__auto_type end = to + n; to != end; to++) *to = 0)         \
  X(T, I, pointer_down, for (__auto_type end = to - n; to >= end; to--) *to = 0)            \
  X(T, I, alternate, for (i = 0; i < n; i += 2) to[i] = 0)                                  \
  X(T, I, stride_two, for (i = 0; i < n; i += 2) *to++ = 0)                                 \
  X(T, I, fixed, for (i = 0; i < 33; i++) to[i] = 0)                                        \
  X(T, I, copy, for (i = 0; i < n; i++) to[i] = from[i + m])                                \
  X(T, I, copy_down, for (i = n; i > 0; i--) to[i] = from[i])                               \
  X(T, I, copy_last, for (i = 0; i < n; i++) m = *to++ = *from++)                           \
  X(T, I, reverse, for (i = 0; i < n; i++) to[i] = from[n - i])                             \
  X(T, I, copy_overlapping, for (i = 0; i < n; i++) to[i + 1] = to[i])                      \
  X(T, I, copy_offset, for (i = 0; i < n; i++) (to + m)[i] = to[i])

#define FUNCTION(T, I, name, loop)                                                          \
  __attribute__((noinline)) static long name(T *restrict to, T *restrict from, I m, I n) {  \
    T *start = to;                                                                          \
    I i = 0;                                                                                \
    loop;                                                                                   \
    return (to - start) * 10000 + (int)i * 100 + m;                                         \
  }

#define DEFINE(T, I, name, loop)                                                            \
  FUNCTION(T, I, name##_##T##_##I, loop)                                                    \
  FUNCTION(volatile T, I, name##_##T##_##I##_reference, loop)

#define COMPARE(T, I, name, loop)                                                           \
  for (int m = 0; m < 4; m++)                                                               \
    for (int n = 0; n < 8; n++) {                                                           \
      T actual[LENGTH], expected[LENGTH], from[LENGTH];                                     \
      for (int i = 0; i < LENGTH; i++)                                                      \
        actual[i] = expected[i] = i + 1, from[i] = 120 - i;                                 \
      CHECK(name##_##T##_##I(actual + MIDDLE, from, m, n) == name##_##T##_##I##_reference(expected + MIDDLE, from, m, n)); \
      CHECK(memcmp(actual, expected, sizeof actual) == 0);                                  \
    }

#define FOR_EACH_TYPE(X)                                                                    \
  FOR_EACH_LOOP(X, char, int) FOR_EACH_LOOP(X, short, unsigned) FOR_EACH_LOOP(X, int, size_t) FOR_EACH_LOOP(X, double, long)

FOR_EACH_TYPE(DEFINE)

int main(void) { FOR_EACH_TYPE(COMPARE) }
