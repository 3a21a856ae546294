// Frames that are realigned, dynamically sized, or both, with arguments passed on the stack.
#include "../check.h"

struct big { long words[40]; };
struct __attribute__((aligned(64))) cache_line { long first, second; };

__attribute__((noinline)) long sum_arguments(long a, long b, long c, long d, long e, long f, long g, long h) {
  return a + b + c + d + e + f + g + h;
}
__attribute__((noinline)) long get_last_word(struct big b) { return b.words[39]; }
__attribute__((noinline)) long read_aligned_argument(int pad, struct cache_line l) {
  CHECK(OPAQUE((unsigned long)&l) % 64 == 0);
  return l.second + pad;
}

__attribute__((noinline)) long use_realigned_dynamic_frame(int n, long a, long b, long c, long d, long e, long on_stack) {
  _Alignas(128) char fixed[5] = "abcd";
  long vla[n];
  char *allocated = __builtin_alloca_with_align(n, 8 * 256);
  CHECK(OPAQUE((unsigned long)fixed) % 128 == 0 && OPAQUE((unsigned long)allocated) % 256 == 0);
  for (int i = 0; i < n; i++) vla[i] = i, allocated[i] = 1;
  long total = sum_arguments(a, b, c, d, e, on_stack, vla[n - 1], fixed[3]);
  total += get_last_word((struct big){.words[39] = 1000}) + read_aligned_argument(1, (struct cache_line){2, 3});
  for (int i = 0; i < n; i++) CHECK(vla[i] == i && allocated[i] == 1);
  return total;
}

// The locals of this leaf function are in the red zone.
__attribute__((noinline)) int use_red_zone(int k) {
  volatile int elements[20];
  for (int i = 0; i < 20; i++) elements[i] = i * k;
  return elements[k];
}

__attribute__((noinline)) int use_sibling_scopes(int condition) {
  volatile char outer[16] = {1};
  if (condition) {
    volatile char inner[64] = {2};
    outer[1] = inner[0];
  } else {
    volatile long other[3] = {3};
    outer[1] = other[0];
  }
  return outer[0] * 10 + outer[1];
}

int main(void) {
  for (int n = 1; n < 70; n += 17) CHECK(use_realigned_dynamic_frame(n, 1, 2, 3, 4, 5, 6) == 21 + n - 1 + 'd' + 1004);
  CHECK(use_red_zone(7) == 49 && use_sibling_scopes(1) == 12 && use_sibling_scopes(0) == 13);
}
