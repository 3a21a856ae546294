// A microbenchmark for each pass that has little effect on the workloads. The argument is the pass name.
#include <stdio.h>
#include <string.h>

#define KERNEL __attribute__((noipa)) static
enum { N = 1000 };

static int ints[N], ascending[N], random_values[1 << 16];
static double a[N], b[N];
static unsigned char bytes[N];

__attribute__((noinline)) static int get_length(const char *s) {
  int n = 0;
  while (s[n]) n++;
  return n;
}
KERNEL int count_spaces(const char *s) {
  int spaces = 0;
  for (int i = 0; i < get_length(s); i++) spaces += s[i] == ' ';
  return spaces;
}
static long run_function_attrs(void) { return count_spaces("the quick brown fox jumps over the lazy dog"); }

KERNEL void compute_dot_product(double *restrict sum, const double *x, const double *y) {
  for (int i = 0; i < N; i++) *sum += x[i] * y[i];
}
static long run_scalar_promotion(void) {
  double sum = 0;
  compute_dot_product(&sum, a, b);
  return sum;
}

KERNEL void record_position(int row, int column) { ints[0] = row + column; }
KERNEL long find_middle(const int *elements, int width) {
  for (int i = 0; i < N; i++) {
    int row = i / width, column = i % width;
    if (elements[i] == N / 2) record_position(row, column);
  }
  return ints[0];
}
static long run_sink(void) { return find_middle(ascending, 37); }

KERNEL long clear_array(int *elements, int n) {
  for (int i = 0; i < n; i++) elements[i] = 0;
  return n;
}
static long run_loop_idiom(void) { return clear_array(ints, N); }

static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
KERNEL long compute_fib(int n) { return fib(n); }
static long run_tail_recursion(void) { return compute_fib(13); }

KERNEL long sum_positive(const int *elements) {
  long sum = 0;
  for (int i = 0; i < N; i++)
    if (elements[i] > 0) sum += elements[i];
  return sum;
}
static long run_if_convert(void) {
  static unsigned short start;
  return sum_positive(random_values + (start += 7919) % (sizeof random_values / sizeof *random_values - N));
}

KERNEL long compute_checksum(const unsigned char *p) {
  unsigned sum = 0;
  for (int i = 0; i < N; i += 4) sum += (unsigned)p[i] << 24 | p[i + 1] << 16 | p[i + 2] << 8 | p[i + 3];
  return sum;
}
static long run_memcombine(void) { return compute_checksum(bytes); }

static const struct { const char *pass; long (*run)(void); } kernels[] = {
  {"function-attrs", run_function_attrs}, {"scalar-promotion", run_scalar_promotion}, {"sink", run_sink},
  {"loop-idiom", run_loop_idiom}, {"tail-recursion", run_tail_recursion}, {"if-convert", run_if_convert}, {"memcombine", run_memcombine},
};

int main(int argc, char **argv) {
  unsigned seed = 1;
  for (int i = 0; i < 1 << 16; i++) random_values[i] = seed = seed * 1664525 + 1013904223;
  for (int i = 0; i < N; i++) a[i] = b[i] = bytes[i] = ascending[i] = i;
  for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
    if (argc == 2 && !strcmp(argv[1], kernels[k].pass)) {
      long total = 0;
      for (int round = 0; round < 100000; round++) total += kernels[k].run();
      return printf("%ld\n", total) < 0;
    }
  }
  return 2;
}
