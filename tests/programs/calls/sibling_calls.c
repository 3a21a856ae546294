// flags: -foptimize-sibling-calls
// Mutual recursion in constant stack space, for each shape of result and argument. Each callee checks that
// its frame does not drift down the stack.
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include "../check.h"

#define NOINLINE __attribute__((noinline, noipa))
enum { DEPTH = 1000 };

static uintptr_t top_of_stack;

NOINLINE static void check_stack_depth(void) {
#ifdef __OPTIMIZE__
    CHECK(top_of_stack - (uintptr_t)__builtin_frame_address(0) < 8 * DEPTH);
#endif
}

#define DEFINE_RESULT_PAIR(type, name, ...)                                                      \
    type name##_odd(long n);                                                                     \
    NOINLINE type name##_even(long n) {                                                          \
        if (n == 0) { check_stack_depth(); return (type){__VA_ARGS__}; }                         \
        return name##_odd(n - 1);                                                                \
    }                                                                                            \
    NOINLINE type name##_odd(long n) { return n & 2 ? name##_even(n - 1) : name##_even(n - 1 - 2 * (n > 4)); }

typedef struct { char a, b, c; } bytes3;
typedef struct { char a[7]; } bytes7;
typedef struct { short a[7]; } shorts7;
typedef struct { float a, b, c; } floats3;
typedef struct { double a; char b; } mixed;
typedef struct { long a[5]; } large;

DEFINE_RESULT_PAIR(_Bool, boolean, 1)
DEFINE_RESULT_PAIR(signed char, narrow, -3)
DEFINE_RESULT_PAIR(unsigned short, half, 65000)
DEFINE_RESULT_PAIR(bytes3, bytes3, 1, 2, 3)
DEFINE_RESULT_PAIR(bytes7, bytes7, {1, 2, 3, 4, 5, 6, 7})
DEFINE_RESULT_PAIR(shorts7, shorts7, {1, 2, 3, 4, 5, 6, 7})
DEFINE_RESULT_PAIR(floats3, floats3, 1, 2, 3)
DEFINE_RESULT_PAIR(mixed, mixed, 1, 2)
DEFINE_RESULT_PAIR(long double, extended, 2.5L)
DEFINE_RESULT_PAIR(__int128, wide, -7)
DEFINE_RESULT_PAIR(_Complex float, complex_float, 3)

large large_odd(long n);
NOINLINE large large_even(long n) {
    if (n == 0) { check_stack_depth(); return (large){{1, 2, 3, 4, 5}}; }
    return large_odd(n - 1);
}
NOINLINE large large_odd(long n) { return large_even(n - 1); }

// The stack arguments are permuted, so each must be read before it is overwritten.
long rotate_odd(long n, long a, long b, long c, long d, long e, long f, long g, long h);
NOINLINE long rotate_even(long n, long a, long b, long c, long d, long e, long f, long g, long h) {
    if (n == 0) { check_stack_depth(); return a * 1000 + f * 100 + g * 10 + h; }
    return rotate_odd(n - 1, h, b, c, d, e, a, f, g);
}
static long (*volatile rotate_pointer)(long, long, long, long, long, long, long, long, long) = rotate_even;
NOINLINE long rotate_odd(long n, long a, long b, long c, long d, long e, long f, long g, long h) {
    return rotate_pointer(n - 1, a, b, c, d, e, f, g, h);
}

long swap_odd(long n, large x, large y, long double p, long double q);
NOINLINE long swap_even(long n, large x, large y, long double p, long double q) {
    if (n == 0) { check_stack_depth(); return x.a[4] * 1000 + y.a[0] * 100 + p * 10 + q; }
    return swap_odd(n - 1, y, x, q, p);
}
NOINLINE long swap_odd(long n, large x, large y, long double p, long double q) { return swap_even(x.a[1] + n - 1, x, y, p, q); }

// The callee reads the caller's own stack argument, which must not be overwritten.
NOINLINE long add_through_pointer(const large *x, large y) { return x->a[0] * 10 + y.a[0]; }
NOINLINE long pass_argument_address(large x) { return add_through_pointer(&x, (large){{2}}); }

NOINLINE void store_one(long *output) { *output = 1; }
NOINLINE long load_value(const long *input) { volatile long padding[16] = {0}; return *input + padding[3]; }
NOINLINE long pass_live_local(long value) { { long local = value; return load_value(&local); } }

long scoped_odd(long n, long total);
NOINLINE long scoped_even(long n, long total) {
    if (n == 0) { check_stack_depth(); return total; }
    { long step; store_one(&step); total += step; }
    return scoped_odd(n - 1, total);
}
NOINLINE long scoped_odd(long n, long total) { return scoped_even(n - 1, total + 1); }

int ignored_odd(long n, ...);
NOINLINE void ignored_even(long n) { if (n == 0) check_stack_depth(); else ignored_odd(n - 1, 1.0, 2); }
NOINLINE int ignored_odd(long n, ...) { ignored_even(n - 1); }

// A conversion of the result must still be made.
NOINLINE int return_wide(void) { return 0x1280; }
NOINLINE int extend_result(void) { return (signed char)return_wide(); }
NOINLINE _Bool test_result(void) { return return_wide() << 1; }
NOINLINE void discard_extended(void) { extended_even(0); }

int main(void) {
    top_of_stack = (uintptr_t)__builtin_frame_address(0);
    CHECK(boolean_even(DEPTH) == 1 && narrow_even(DEPTH) == -3 && half_even(DEPTH) == 65000);
    CHECK(bytes3_even(DEPTH).c == 3);
    CHECK(bytes7_even(DEPTH).a[6] == 7);
    CHECK(shorts7_even(DEPTH).a[6] == 7);
    CHECK(floats3_even(DEPTH).c == 3 && mixed_even(DEPTH).b == 2);
    CHECK(large_even(DEPTH).a[4] == 5);
    CHECK(wide_even(DEPTH) == -7 && complex_float_even(DEPTH) == 3);
    CHECK(rotate_even(DEPTH + 2, 1, 0, 0, 0, 0, 2, 3, 4) == 4123);
    CHECK(swap_even(DEPTH + 2, (large){{1, 0, 0, 0, 2}}, (large){{3, 0, 0, 0, 4}}, 5, 6) == 4165);
    CHECK(pass_argument_address((large){{1}}) == 12 && pass_live_local(5) == 5);
    CHECK(scoped_even(DEPTH, 0) == DEPTH);
    ignored_even(DEPTH);
    CHECK(extend_result() == -128 && test_result() == 1);
    for (int i = 0; i < 10; i++) discard_extended();
    CHECK(extended_even(DEPTH) == 2.5L);
}
