// Recursion that tail-recursion elimination converts to a loop, and similar recursion that it must not convert.
#include "../check.h"

#define NOINLINE __attribute__((noinline)) static

struct triple { long a, b, c; };
struct pair { long a, b; };
int digit_trace, global_value;

NOINLINE int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
NOINLINE long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
NOINLINE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
NOINLINE int ackermann(int m, int n) { return !m ? n + 1 : !n ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1)); }
NOINLINE int mix_operators(int n) { return !n ? 1 : n % 3 == 0 ? mix_operators(n - 1) : n % 3 == 1 ? 2 + mix_operators(n - 1) : n * mix_operators(n - 1); }
NOINLINE int subtract_result(int n) { return n ? n - subtract_result(n - 1) : 0; }
NOINLINE int use_result_twice(int n) { int r; return n ? r = use_result_twice(n - 1), r + (r ^ 1) : 1; }
NOINLINE int ignore_result(int n) { return n ? ignore_result(n - 1), n + 5 : 1; }
NOINLINE signed char accumulate_narrow(int n) { return n ? 100 + accumulate_narrow(n - 1) : 0; }
NOINLINE int load_after_call(int n) { if (!n) return global_value = 7; int r = load_after_call(n - 1); return r + global_value; }
NOINLINE int pass_local_address(int n, int *outer) { int local = n; return n ? pass_local_address(n - 1, &local) : *outer; }
NOINLINE double halve_double(int n, double x) { return n ? halve_double(n - 1, x / 2) : x; }
NOINLINE long double double_long_double(int n, long double x) { return n ? double_long_double(n - 1, x * 2) : x; }
NOINLINE long pass_struct(int n, struct triple t) { return n ? pass_struct(n - 1, (struct triple){t.b, t.c, t.a}) : t.a; }
NOINLINE struct pair swap_arguments(int n, long a, long b) { return n ? swap_arguments(n - 1, b, a) : (struct pair){a, b}; }
NOINLINE struct triple return_in_memory(int n, long a) { return n ? return_in_memory(n - 1, a + n) : (struct triple){a, 2, 3}; }
NOINLINE int accumulate_near_overflow(int n) { return n == 0 ? -2000000000 : n == 4 ? -2000000000 + accumulate_near_overflow(3) : 1300000000 + accumulate_near_overflow(n - 1); }

NOINLINE int rotate_arguments(int n, int a, int b, int c, int d, int e, int f, int g) {
  return n ? rotate_arguments(n - 1, b, c, d, e, f, g, a) : a * 10 + g;
}

NOINLINE void append_digits(int n) {
  if (n == 0)
    return;
  digit_trace = digit_trace * 10 + n;
  append_digits(n - 1);
}

NOINLINE int recurse_until_exit(int n) {
  if (n == 0)
    __builtin_exit(0);
  return 1 + recurse_until_exit(n - 1);
}

int main(void) {
  CHECK(gcd(OPAQUE(84), 126) == 42);
  CHECK(factorial(OPAQUE(20)) == 2432902008176640000);
  CHECK(fibonacci(OPAQUE(20)) == 6765);
  CHECK(ackermann(OPAQUE(2), 3) == 9);
  CHECK(mix_operators(OPAQUE(7)) == 42);
  CHECK(subtract_result(OPAQUE(5)) == 3);
  CHECK(use_result_twice(OPAQUE(3)) == 1);
  CHECK(ignore_result(OPAQUE(3)) == 8);
  CHECK(accumulate_narrow(OPAQUE(3)) == 44);
  CHECK(load_after_call(OPAQUE(3)) == 28);
  CHECK(pass_local_address(OPAQUE(3), 0) == 1);
  CHECK(halve_double(OPAQUE(3), 8) == 1);
  CHECK(double_long_double(OPAQUE(3), 1) == 8);
  CHECK(pass_struct(OPAQUE(4), (struct triple){1, 2, 3}) == 2);
  CHECK(swap_arguments(OPAQUE(3), 1, 2).a == 2);
  CHECK(return_in_memory(OPAQUE(3), 1).a == 7);
  CHECK(accumulate_near_overflow(OPAQUE(3)) == 1900000000 && accumulate_near_overflow(OPAQUE(4)) == -100000000);
  CHECK(rotate_arguments(OPAQUE(3), 1, 2, 3, 4, 5, 6, 7) == 43);
  append_digits(OPAQUE(4));
  CHECK(digit_trace == 4321);
  return recurse_until_exit(OPAQUE(3));
}
