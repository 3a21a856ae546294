// Loops that unswitching, strength reduction, rerolling and the sinking of floating-point operations change.
#include "../check.h"

#define NOINLINE __attribute__((noinline)) static

NOINLINE int sum_by_mode(const int *values, int count, int mode, const int *bias) {
  int sum = 0, i;
  for (i = 0; i < count; i++) {
    if (bias)
      sum += *bias;
    if (mode > 1)
      sum += values[i];
    else if (values[i] == 5)
      break;
  }
  return sum * 100 + i;
}

NOINLINE unsigned hash_products(unsigned start, unsigned factor, int count) {
  unsigned hash = 0;
  for (unsigned i = start; count--; i -= 3)
    hash = (hash >> 1) ^ (i * factor);
  return hash;
}

NOINLINE unsigned hash_products_volatile(volatile unsigned start, unsigned factor, int count) {
  unsigned hash = 0;
  for (; count--; start -= 3)
    hash = (hash >> 1) ^ (start * factor);
  return hash;
}

NOINLINE void add_scaled_triples(float *out, const float *in, float scale, int count) {
  for (int i = 0; i < count; i++) {
    out[3 * i] += in[3 * i] * scale;
    out[3 * i + 1] += in[3 * i + 1] * scale;
    out[3 * i + 2] += in[3 * i + 2] * scale;
  }
}

NOINLINE void round_all(int *out, const float *in, int count) {
  for (int i = 0; i < count; i++) {
    float x = in[i];
    out[i] = (int)(x < 0 ? x - 0.5f : x + 0.5f);
  }
}

NOINLINE double sum_ratios(const double *values, int count) {
  double sum = 0;
  for (int i = 1; i < count; i++) {
    double x = values[i - 1], y = values[i];
    sum += x > y ? x / y : y / x;
  }
  return sum;
}

int main(void) {
  int values[40], rounded[40], bias = 2;
  float in[120], out[120];
  for (int i = 0; i < 40; i++)
    values[i] = i;
  CHECK(sum_by_mode(values, 40, 2, 0) == 78040);
  CHECK(sum_by_mode(values, 40, 2, &bias) == 86040);
  CHECK(sum_by_mode(values, 40, 0, &bias) == 1205);
  CHECK(sum_by_mode(values, 0, 0, 0) == 0);
  CHECK(hash_products(7, 0x9e3779b9, 20) == hash_products_volatile(7, 0x9e3779b9, 20));
  for (int count = 0; count <= 40; count++) {
    for (int i = 0; i < 120; i++)
      in[i] = i - 20.25f, out[i] = 1;
    add_scaled_triples(out, in, 2, count);
    for (int i = 0; i < 120; i++)
      CHECK(out[i] == (i < 3 * count ? 2 * i - 39.5f : 1));
    round_all(rounded, in, count);
    for (int i = 0; i < count; i++)
      CHECK(rounded[i] == i - 20);
  }
  CHECK(sum_ratios((double[]){1, 4, 2, 2}, 4) == 7);
  return 0;
}
