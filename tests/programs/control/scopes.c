#include "../check.h"

static char trace[16];
static int trace_length;
static void append_trace(char *c) { trace[trace_length++] = *c; }
#define GUARD(name, c) char name __attribute__((cleanup(append_trace))) = c

static int exit_scopes(int exit_kind) {
  GUARD(outer, 'a');
  for (;;) {
    GUARD(inner, 'b');
    if (exit_kind == 0) break;
    if (exit_kind == 1) goto out;
    return trace_length;
  }
out:
  return -1;
}

static int get_last_element(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][columns - 1]; }

__attribute__((noinline)) static void fill_memory(void *p, int n) { __builtin_memset(p, 0x55, n); }

// The break precedes the alloca in the source, but executes after it.
static int test_alloca_outlives_vla(int n) {
  char *allocation = 0;
  for (;;) {
    char array[n];
    fill_memory(array, n);
  retry:
    if (allocation) break;
    allocation = __builtin_alloca(64);
    allocation[3] = 1;
    goto retry;
  }
  fill_memory(__builtin_alloca(4096), 4096);
  return OPAQUE(allocation)[3];
}

int main(void) {
  CHECK(test_alloca_outlives_vla(OPAQUE(100)) == 1);
  CHECK(exit_scopes(0) == -1 && exit_scopes(1) == -1 && exit_scopes(2) == 4 && !__builtin_strcmp(trace, "bababa"));

  int n = OPAQUE(3), iteration_count = 0;
repeat: {
    char big[n << 18];
    OPAQUE(&big[0])[0] = 1;
    if (++iteration_count < 1000) goto repeat;
  }
  typedef int row[n++];
  row grid[n];
  grid[3][2] = 42;
  CHECK(sizeof(row) == 12 && sizeof grid == 48 && get_last_element(4, 3, grid) == 42 && &grid[3] - grid == 3);

  _Alignas(128) char aligned[3];
  CHECK(OPAQUE((unsigned long)aligned) % 128 == 0);
}
