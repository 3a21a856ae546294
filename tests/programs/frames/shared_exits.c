/* Jumps that share the exit code of cleanups and variable length arrays each reach their own target. */
#include <string.h>
#include "../check.h"

static char trace[64];
static void append_trace(const char *c) { strncat(trace, c, 1); }
#define TRACED_VARIABLE(name) __attribute__((cleanup(append_trace))) char name = #name[0]
#define CHECK_TRACE(condition, expected) (trace[0] = 0, (void)({ CHECK(condition); CHECK(!strcmp(trace, expected)); 0; }))

static int take_exit(int choice) {
  int result = 0;
  TRACED_VARIABLE(a);
again:;
  TRACED_VARIABLE(b);
  for (int i = 0; i < 2; i++) {
    TRACED_VARIABLE(c);
    {
      TRACED_VARIABLE(d);
      switch (choice) {
      case 0: return 10;
      case 1: continue;
      case 2: goto after_loop;
      case 3: choice = 0; goto again;
      case 4: goto in_loop;
      }
    }
    if (choice == 5) break;
    append_trace("-");
  in_loop:
    result++;
  }
  append_trace("+");
after_loop:
  return result;
}

static void clear_long(long *value) { *value = 0; }
struct pair { long integer; double real; };
struct large { long values[5]; };
static void clear_pair(struct pair *value) { memset(value, 0, sizeof *value); }
static void clear_large(struct large *value) { memset(value, 0, sizeof *value); }

/* A result is evaluated before the cleanups run. */
#define DEFINE_RETURNS(name, type, cleanup_type, cleanup_function, initializer, first, second) \
  static type name(int choice) { \
    __attribute__((cleanup(cleanup_function))) cleanup_type value = initializer; \
    if (choice) { TRACED_VARIABLE(a); return first; } \
    return second; \
  }
DEFINE_RETURNS(return_long_double, long double, long, clear_long, 4, value + 0.5L, value)
DEFINE_RETURNS(return_complex, _Complex long double, long, clear_long, 4, value * 1.0iL, value)
DEFINE_RETURNS(return_wide, __int128, long, clear_long, 4, (__int128)value << 64, value)
DEFINE_RETURNS(return_pair, struct pair, struct pair, clear_pair, ((struct pair){1, 2}), value, ((struct pair){3, 4}))
DEFINE_RETURNS(return_large, struct large, struct large, clear_large, ((struct large){{1, 2, 3, 4, 5}}), value, ((struct large){}))

static inline __attribute__((always_inline)) int return_from_inlined(int choice) {
  TRACED_VARIABLE(i);
  if (choice) { TRACED_VARIABLE(j); return 1; }
  return 2;
}

static int leave_statement_expression(int choice) {
  TRACED_VARIABLE(a);
  return return_from_inlined(choice) + ({ TRACED_VARIABLE(b); if (choice == 2) return -1; b - 'a' + 10; });
}

static int jump_between_scopes(void) {
  { TRACED_VARIABLE(a); goto inside; }
  { __attribute__((cleanup(append_trace))) char b; inside: b = 'b'; }
  return 1;
}

/* Each iteration reuses the memory of the arrays that continue has released. */
static int reuses_stack(int size) {
  char *first = 0;
  for (int i = 0; i < 9; i++) {
    char outer[size];
    if (!first) first = OPAQUE(&outer[0]);
    if (first != OPAQUE(&outer[0])) return 0;
    if (i % 3 == 0) continue;
    char inner[size];
    memset(OPAQUE(&inner[0]), 0, size);
    if (i == 7) break;
    if (i % 3 == 1) continue;
  }
  return 1;
}

int main(void) {
  CHECK_TRACE(take_exit(OPAQUE(0)) == 10, "dcba");
  CHECK_TRACE(take_exit(OPAQUE(1)) == 0, "dcdc+ba");
  CHECK_TRACE(take_exit(OPAQUE(2)) == 0, "dcba");
  CHECK_TRACE(take_exit(OPAQUE(3)) == 10, "dcbdcba");
  CHECK_TRACE(take_exit(OPAQUE(4)) == 2, "dcdc+ba");
  CHECK_TRACE(take_exit(OPAQUE(5)) == 0, "dc+ba");
  CHECK_TRACE(take_exit(OPAQUE(6)) == 2, "d-cd-c+ba");
  CHECK_TRACE(return_long_double(OPAQUE(1)) == 4.5L && return_long_double(OPAQUE(0)) == 4, "a");
  CHECK_TRACE(return_complex(OPAQUE(1)) == 4.0iL && return_complex(OPAQUE(0)) == 4, "a");
  CHECK_TRACE(return_wide(OPAQUE(1)) >> 64 == 4 && return_wide(OPAQUE(0)) == 4, "a");
  CHECK_TRACE(return_pair(OPAQUE(1)).real == 2 && return_pair(OPAQUE(0)).integer == 3, "a");
  CHECK_TRACE(return_large(OPAQUE(1)).values[4] == 5 && return_large(OPAQUE(0)).values[4] == 0, "a");
  CHECK_TRACE(leave_statement_expression(OPAQUE(0)) == 13, "iba");
  CHECK_TRACE(leave_statement_expression(OPAQUE(1)) == 12, "jiba");
  CHECK_TRACE(leave_statement_expression(OPAQUE(2)) == -1, "jiba");
  CHECK_TRACE(jump_between_scopes(), "ab");
  CHECK(reuses_stack(OPAQUE(1000)));
}
