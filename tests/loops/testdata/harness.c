// Runs each generated loop on many trip counts and array placements, and prints a line with its seed and a
// checksum of its results. The accessed part of an array begins or ends at an inaccessible page.
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "loops.h"

enum { page_size = 4096, region_size = 16 * page_size, margin = 64, run_count = 24, timeout_seconds = 20 };

i32 table[table_length];
u32 histogram[table_length];

static char *regions[array_count];
// pools holds random elements, by enum contents and the logarithm of their size.
static _Alignas(8) char pools[small_floats + 1][4][2 * region_size];
static u64 random_state, checksum;
static sigjmp_buf recovery_point;

static u64 next_random(void) {
  u64 x = random_state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9;
  return x ^ x >> 29;
}

static long random_below(long limit) { return next_random() % limit; }

static void hash_value(u64 value) {
  checksum = (checksum ^ value) * 0x100000001b3;
  checksum ^= checksum >> 32;
}

static void generate_element(char *element, enum contents contents, int size) {
  static const f64 special_floats[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e30, -1e-30, 1};
  u64 sign = 1UL << (8 * size - 1), boundaries[] = {0, 1, -1, sign, sign - 1, 255};
  u64 integer = random_below(4) ? next_random() : boundaries[random_below(6)];
  f64 real = (random_below(8193) - 4096) / 4.0;
  if (contents == small_integers) integer = random_below(size == 1 ? 128 : 1024);
  if (contents == any_floats) real = random_below(40) ? real / 7 : special_floats[random_below(8)];
  if (contents < any_floats) memcpy(element, &integer, size);
  else if (size == 4) memcpy(element, &(f32){real}, size);
  else memcpy(element, &real, size);
}

// The bytes of a region that one run initializes and hashes.
struct span { char *start, *end; };

static struct span fill_span(const struct array *array, char *region, char *first, long length) {
  struct span span = {first - margin, first + length + margin};
  if (span.start < region) span.start = region;
  if (span.end > region + region_size) span.end = region + region_size;
  char *pool = pools[array->contents][__builtin_ctz(array->element_size)];
  memcpy(span.start, pool + 8 * random_below(region_size / 8), span.end - span.start);
  return span;
}

static void hash_span(const struct array *array, struct span span) {
  int size = array->element_size;
  for (char *p = span.start; p < span.end; p += size) {
    if (array->contents >= any_floats) hash_value(get_float_bits(size == 4 ? *(f32 *)p : *(f64 *)p));
    else hash_value(size == 1 ? *(u8 *)p : size == 2 ? *(u16 *)p : size == 4 ? *(u32 *)p : *(u64 *)p);
  }
}

static void run_once(const struct loop *loop, long n) {
  static const int strides[] = {1, 1, 1, 2, 3, -1, -2, 0};
  long stride_argument = strides[random_below(8)];
  _Bool overlaps = (loop->arrays[1].may_overlap || loop->arrays[2].may_overlap) && random_below(2);
  char *pointers[array_count];
  struct span spans[array_count];
  for (int i = 0; i < array_count; i++) {
    const struct array *array = &loop->arrays[i];
    long size = array->element_size, count = array->is_guarded ? n / 2 : n;
    long extent = (array->stride ? array->stride : stride_argument) * (count - 1);
    long low = (extent < 0 ? extent : 0) + array->min_offset, high = (extent > 0 ? extent : 0) + array->max_offset;
    long length = count ? (high - low + 1) * size : 0;
    char *region = regions[i], *first = random_below(3) ? region + region_size - length : region;
    if (overlaps && i == 0) {
      first = region + region_size / 2 + low * size + size * random_below(8);
    } else if (overlaps && array->may_overlap) {
      long distance = random_below(2) ? random_below(9) - 4 : random_below(141) - 70;
      region = regions[0];
      first = (char *)((u64)pointers[0] & -size) + (distance + low) * size;
    }
    pointers[i] = first - low * size;
    spans[i] = fill_span(array, region, first, length);
  }
  hash_value(loop->function(pointers[0], pointers[1], pointers[2], n, stride_argument, next_random()));
  for (int i = 0; i < array_count; i++) hash_span(&loop->arrays[i], spans[i]);
}

static void handle_fault(int number) { siglongjmp(recovery_point, number); }

static void run_loop(const struct loop *loop) {
  int signal_number = sigsetjmp(recovery_point, 1);
  if (signal_number) {
    printf("%d: signal %d\n", loop->seed, signal_number);
    return;
  }
  alarm(timeout_seconds);
  random_state = checksum = loop->seed;
  memset(histogram, 0, sizeof histogram);
  for (int run = 0; run < run_count; run++) {
    long n = run < 6 ? run : run < 10 ? 8 << (run - 6) : random_below(run < 21 ? 80 : 300);
    run_once(loop, loop->min_trip_count + n % (loop->max_trip_count - loop->min_trip_count + 1));
  }
  for (int i = 0; i < table_length; i++) hash_value(histogram[i]);
  printf("%d: checksum %lx\n", loop->seed, checksum);
}

int main(int argc, char **argv) {
  // QEMU 7.2 reads 16 bytes for the 8-byte operand of cvtdq2pd.
  int guard_protection = argc > 1 && strcmp(argv[1], "--readable-guards") == 0 ? PROT_READ : PROT_NONE;
  for (int i = 0; i < array_count; i++) {
    char *mapping = mmap(NULL, region_size + 2 * page_size, guard_protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    regions[i] = mapping + page_size;
    if (mapping == MAP_FAILED || mprotect(regions[i], region_size, PROT_READ | PROT_WRITE)) {
      perror("mapping an array");
      return 1;
    }
  }
  for (enum contents contents = 0; contents <= small_floats; contents++)
    for (int shift = contents < any_floats ? 0 : 2; shift < 4; shift++)
      for (int offset = 0; offset < 2 * region_size; offset += 1 << shift)
        generate_element(pools[contents][shift] + offset, contents, 1 << shift);
  for (int i = 0; i < table_length; i++) table[i] = next_random();
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGALRM};
  for (int i = 0; i < 5; i++) signal(signals[i], handle_fault);
  for (int i = 0; i < loop_count; i++) run_loop(&loops[i]);
}
