// When dominance frontiers or phis exceed the limits of SSA construction, ordinary variables
// have the same values as volatile ones, which are never promoted to registers.
#include "../check.h"

#define REPEAT_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define REPEAT_64(X, n) \
  REPEAT_8(X, n##0) REPEAT_8(X, n##1) REPEAT_8(X, n##2) REPEAT_8(X, n##3) REPEAT_8(X, n##4) REPEAT_8(X, n##5) REPEAT_8(X, n##6) REPEAT_8(X, n##7)
#define REPEAT_320(X) REPEAT_64(X, 00) REPEAT_64(X, 01) REPEAT_64(X, 02) REPEAT_64(X, 03) REPEAT_64(X, 04)

#define JUMP(n) if (x == n) goto label##n; a += n; if (n == 100) b = a;
#define LABEL(n) label##n: c = c * 3 + (n % 50 ? a : b);
#define LOOP_BEGIN(n) do { a = a * 5 + n; if (n == 200) b ^= a;
#define LOOP_END(n) c += n & 1 ? a : b; } while (iteration_budget-- > 0 && (a + n) % 7 == 0);
#define DECLARE(n) typeof(a) v##n = n;
#define STATE(n) case n: v##n += b; b = b * 7 + v##n; continue;
#define STATE_MACHINE REPEAT_320(DECLARE) while (iteration_budget--) switch ((a += b >> 3) % 320) { REPEAT_320(STATE) }

#define DEFINE(name, T, body)             \
  static unsigned name(unsigned x) {      \
    T a = x, b = 1, c = 2;                \
    int iteration_budget = 2000;                      \
    body return a ^ b ^ c ^ iteration_budget;         \
  }

DEFINE(run_goto_chain, unsigned, REPEAT_320(JUMP) REPEAT_320(LABEL))
DEFINE(run_goto_chain_volatile, volatile unsigned, REPEAT_320(JUMP) REPEAT_320(LABEL))
DEFINE(run_loop_nest, unsigned, REPEAT_320(LOOP_BEGIN) REPEAT_320(LOOP_END))
DEFINE(run_loop_nest_volatile, volatile unsigned, REPEAT_320(LOOP_BEGIN) REPEAT_320(LOOP_END))
DEFINE(run_state_machine, unsigned, STATE_MACHINE)
DEFINE(run_state_machine_volatile, volatile unsigned, STATE_MACHINE)

int main(void) {
  for (unsigned x = 0; x < 330; x++) {
    CHECK(run_goto_chain(OPAQUE(x)) == run_goto_chain_volatile(OPAQUE(x)));
    CHECK(run_loop_nest(OPAQUE(x)) == run_loop_nest_volatile(OPAQUE(x)));
    CHECK(run_state_machine(OPAQUE(x)) == run_state_machine_volatile(OPAQUE(x)));
  }
}
