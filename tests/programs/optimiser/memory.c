// The assumptions that the optimizer may and may not make about memory.
#include <stdlib.h>
#include <string.h>

#define CHECK(c) ((c) ? (void)0 : abort())
#define NOINLINE __attribute__((noinline))

// A store may change the effective type of allocated memory, so these stores are not reordered.
NOINLINE static void change_effective_type(int *i, float *f, int n) {
  for (int k = 0; k < n; k++) {
    *i = 1;
    f[k] = 42;
  }
}

// A member that is uninitialized on some path does not corrupt the adjacent member.
struct pair { unsigned char a, b; };
NOINLINE static int get_all_ones(void) { return -1; }
NOINLINE static struct pair initialize_partially(int set) {
  struct pair p;
  if (get_all_ones() == set)
    p.a = get_all_ones();
  p.b = 2;
  return p;
}

// A guarded load is not speculated, and no store is added to a path that had none.
NOINLINE static int increment_if_non_null(int *p, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (p)
      sum += ++*p;
  return sum;
}

// A structure that SROA splits into scalars is reassembled when it is passed by value.
struct big { long a, b, c; };
NOINLINE static long sum_members(struct big s) { return s.a + s.b + s.c; }
NOINLINE static long pass_split_struct(long n) {
  struct big s = {n, 2 * n, 0};
  s.c = sum_members(s);
  return s.c + sum_members(s) + s.a;
}

// An alias of a variable, and an unused alias of a function.
int first;
extern int second __attribute__((alias("first")));
static int return_one(void) { return 1; }
static int unused(void) __attribute__((alias("return_one"), unused));
NOINLINE static int store_through_aliases(void) {
  first = 1;
  second = 2;
  return first;
}

int main(void) {
  void *block = malloc(sizeof(float));
  float f;
  change_effective_type(block, block, -get_all_ones());
  memcpy(&f, block, sizeof f);
  free(block);
  CHECK(f == 42);
  CHECK(initialize_partially(0).b == 2 && initialize_partially(-1).a == 255);
  int x = 0;
  CHECK(increment_if_non_null(0, 3) == 0 && increment_if_non_null(&x, 3) == 6 && x == 3);
  CHECK(pass_split_struct(1) == 10);
  CHECK(store_through_aliases() == 2);
  return 0;
}
