// Straight-line kernels give the same results as their volatile reference versions, which are not vectorized.
#include "../check.h"
#include <fenv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BUTTERFLY4(d0, d1, d2, d3, s0, s1, s2, s3)                  \
  do {                                                              \
    int t0 = s0 + s1, t1 = s0 - s1, t2 = s2 + s3, t3 = s2 - s3;     \
    d0 = t0 + t2, d1 = t1 + (t3 >> 1), d2 = t0 - t2, d3 = t1 - t3;  \
  } while (0)

static inline int clamp_byte(int x) { return x & ~255 ? -x >> 31 : x; }

// DEFINE_KERNELS defines each kernel with a suffix, on memory with the qualifier Q.
#define DEFINE_KERNELS(suffix, Q)                                                                      \
  __attribute__((noipa)) static int sum_transformed##suffix(Q uint8_t *a, Q uint8_t *b, long pitch) {  \
    Q int rows[4][4];                                                                                  \
    int sum = 0;                                                                                       \
    for (int i = 0; i < 4; i++, a += pitch, b += pitch) {                                              \
      int d0 = a[0] - b[0], d1 = a[1] - b[1], d2 = a[2] - b[2], d3 = a[3] - b[3];                      \
      BUTTERFLY4(rows[i][0], rows[i][1], rows[i][2], rows[i][3], d0, d1, d2, d3);                      \
    }                                                                                                  \
    for (int i = 0; i < 4; i++) {                                                                      \
      int d0, d1, d2, d3;                                                                              \
      BUTTERFLY4(d0, d1, d2, d3, rows[0][i], rows[1][i], rows[2][i], rows[3][i]);                      \
      sum += abs(d0) + abs(d1) + abs(d2) + abs(d3);                                                    \
    }                                                                                                  \
    return sum;                                                                                        \
  }                                                                                                    \
  __attribute__((noipa)) static int add_residual##suffix(Q uint8_t *a, Q uint8_t *b, long pitch) {     \
    for (int i = 0; i < 4; i++, a += pitch, b += 4)                                                    \
      for (int j = 0; j < 4; j++) a[j] = clamp_byte(a[j] + 3 * (int8_t)b[j]);                          \
    return 0;                                                                                          \
  }                                                                                                    \
  __attribute__((noipa)) static int average_rows##suffix(Q uint8_t *a, Q uint8_t *b, long pitch) {     \
    _Pragma("GCC novector") _Pragma("GCC unroll 16")                                                   \
    for (int j = 0; j < 16; j++) a[j] = (b[j] + b[j + pitch] + 1) >> 1;                                \
    return a[5];                                                                                       \
  }                                                                                                    \
  __attribute__((noipa)) static int accumulate##suffix(Q uint8_t *a, Q uint8_t *b, long pitch) {       \
    int s0 = 1, s1 = 2, s2 = 3, s3 = 4, total = 5;                                                     \
    _Pragma("GCC novector") for (long i = 0; i < pitch; i++, a += 4, b += 4) {                         \
      s0 += a[0] * b[3], s1 += a[1] * b[2], s2 += a[2] * b[1], s3 += a[3] * b[0];                      \
      total += abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) + abs(a[3] - b[3]);              \
    }                                                                                                  \
    return (s0 - s1) ^ s2 ^ 3 * s3 ^ total << 8;                                                       \
  }

DEFINE_KERNELS(, )
DEFINE_KERNELS(_reference, volatile)

// CHECK_KERNEL runs a kernel at each distance between its arrays, which includes every overlap.
#define CHECK_KERNEL(name)                                                                              \
  for (int distance = -40; distance <= 40; distance++)                                                  \
    for (long pitch = 0; pitch <= 9; pitch += 3) {                                                      \
      uint8_t actual[160], expected[160];                                                               \
      for (int i = 0; i < 160; i++) actual[i] = expected[i] = (seed = seed * 1103515245 + 12345) >> 24; \
      CHECK(name(actual + 60, actual + 60 + distance, pitch) ==                                         \
            name##_reference(expected + 60, expected + 60 + distance, pitch));                          \
      CHECK(memcmp(actual, expected, sizeof actual) == 0);                                              \
    }

__attribute__((noipa)) static void add_and_subtract(float *restrict a, float *restrict b) {
  a[0] += b[0], a[1] -= b[1], a[2] += b[2], a[3] -= b[3];
}

__attribute__((noipa)) static void invert_pair(double *restrict a, float *restrict b) {
  a[0] = 1 / b[0], a[1] = 1 / b[1];
}

// The opposite operation, or a lane beyond the operands, would raise an exception.
static void check_exceptions(void) {
  float a[] = {3e38f, 3e38f, 3e38f, 3e38f}, b[] = {-3e38f, 3e38f, -3e38f, 3e38f};
  double inverses[2];
  feclearexcept(FE_ALL_EXCEPT);
  add_and_subtract(a, b);
  invert_pair(inverses, (float[]){2, 4});
  CHECK(!fetestexcept(FE_ALL_EXCEPT));
  CHECK(a[0] == 0 && a[1] == 0 && a[2] == 0 && a[3] == 0 && inverses[0] == 0.5 && inverses[1] == 0.25);
}

int main(void) {
  unsigned seed = 1;
  CHECK_KERNEL(sum_transformed)
  CHECK_KERNEL(add_residual)
  CHECK_KERNEL(average_rows)
  CHECK_KERNEL(accumulate)
  check_exceptions();
}
