/* Values that are live across a call reach its landing pad, also when the call or its caller is inlined. */
// flags: -fexceptions -fcf-protection
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>
#include "../check.h"

#define NOINLINE __attribute__((noinline))
#define CLEANUP(function) __attribute__((cleanup(function)))

static jmp_buf catch_point;
static struct _Unwind_Exception exception;
static long trace[16];
static int trace_length, calls_before_throw;

__attribute__((noipa)) static int matches_trace(void (*function)(void), int call_count, const long *expected, size_t size);

/* Forced unwinding runs the cleanups of each frame below that of matches_trace. */
static _Unwind_Reason_Code stop_unwind(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                       struct _Unwind_Exception *object, struct _Unwind_Context *context, void *argument) {
  CHECK(object == &exception);
  if (_Unwind_GetRegionStart(context) == (_Unwind_Ptr)matches_trace) longjmp(catch_point, 1);
  return _URC_NO_REASON;
}

NOINLINE static void maybe_throw(void) {
  if (calls_before_throw-- == 0) _Unwind_ForcedUnwind(&exception, stop_unwind, 0);
}

static void record_long(long *value) { trace[trace_length++] = *value; }
static void record_double(double *value) { trace[trace_length++] = *value; }
static void record_array(void *array) { trace[trace_length++] = strlen(array); }

NOINLINE static int add_int(int a, int b) { maybe_throw(); return a + b; }
NOINLINE static double add_double(double a, double b) { maybe_throw(); return a + b; }
NOINLINE static long double add_long_double(long double a, long double b) { maybe_throw(); return a + b; }
NOINLINE static __int128 add_wide(__int128 a, __int128 b) { maybe_throw(); return a + b; }
NOINLINE static long add_eight(long a, long b, long c, long d, long e, long f, long g, long h) {
  maybe_throw();
  return a + b + c + d + e + f + g + h;
}

static void update_in_loop(void) {
  CLEANUP(record_long) long sum = 0;
  CLEANUP(record_double) double power = 1;
  for (int i = 1; i <= 4; i++, power *= 2) sum = add_int(sum, i);
}

static void receive_each_result_class(void) {
  CLEANUP(record_long) long total = 1;
  total = add_double(total, 2);
  total = add_long_double(total, 4);
  total = add_wide((__int128)total << 64, (__int128)8 << 64) >> 64;
  total = add_eight(total, 1, 2, 3, 4, 5, 6, 7);
}

static inline long call_twice(long n) {
  maybe_throw();
  return add_int(n, 1);
}

static inline long call_with_cleanup(long n) {
  CLEANUP(record_long) long inner = 10 * n;
  inner = call_twice(inner);
  return inner;
}

static inline __attribute__((always_inline)) long force_with_cleanup(long n) {
  CLEANUP(record_long) long forced = 100 * n;
  if (n < 0) return 0;
  return call_with_cleanup(n + 1);
}

static void unwind_through_inlined_calls(void) {
  CLEANUP(record_long) long outer = 1;
  outer = force_with_cleanup(outer);
  outer = call_twice(outer);
}

static void unwind_past_array(void) {
  char text[OPAQUE(40)] CLEANUP(record_array);
  strcpy(text, "abc");
  maybe_throw();
  strcat(text, "de");
}

static void record_and_throw(long *value) { record_long(value); maybe_throw(); }

static void throw_from_shared_exit(void) {
  CLEANUP(record_long) long outer = 1;
  for (;;) {
    CLEANUP(record_and_throw) long inner = 2;
    if (OPAQUE(1)) break;
    return;
  }
  outer = 3;
}

static int matches_trace(void (*function)(void), int call_count, const long *expected, size_t size) {
  trace_length = 0, calls_before_throw = call_count;
  if (!setjmp(catch_point)) OPAQUE(function)();
  return trace_length * sizeof *trace == size && !memcmp(trace, expected, size);
}

/* Checks the cleanups that run if the function throws after call_count calls of maybe_throw. */
#define CHECK_TRACE(function, call_count, ...) \
  CHECK(matches_trace(function, call_count, (long[]){__VA_ARGS__}, sizeof((long[]){__VA_ARGS__})))
enum { NEVER = -1 };

int main(void) {
  CHECK_TRACE(update_in_loop, 0, 1, 0);
  CHECK_TRACE(update_in_loop, 3, 8, 6);
  CHECK_TRACE(update_in_loop, NEVER, 16, 10);
  CHECK_TRACE(receive_each_result_class, 0, 1);
  CHECK_TRACE(receive_each_result_class, 1, 3);
  CHECK_TRACE(receive_each_result_class, 2, 7);
  CHECK_TRACE(receive_each_result_class, 3, 15);
  CHECK_TRACE(receive_each_result_class, NEVER, 43);
  CHECK_TRACE(unwind_through_inlined_calls, 0, 20, 100, 1);
  CHECK_TRACE(unwind_through_inlined_calls, 1, 20, 100, 1);
  CHECK_TRACE(unwind_through_inlined_calls, 3, 21, 100, 21);
  CHECK_TRACE(unwind_through_inlined_calls, NEVER, 21, 100, 22);
  CHECK_TRACE(unwind_past_array, 0, 3);
  CHECK_TRACE(unwind_past_array, NEVER, 5);
  CHECK_TRACE(throw_from_shared_exit, 0, 2, 1);
  CHECK_TRACE(throw_from_shared_exit, NEVER, 2, 3);
}
