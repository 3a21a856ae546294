// Variables that are live across calls keep their values on every exit from a call-free loop.
#include <setjmp.h>
#include "../check.h"

static jmp_buf jump_buffer;
static double last_value;

static double record_value(double x) { return last_value = x; }

_Noreturn static void exit_by_longjmp(double x) {
    last_value = x;
    longjmp(jump_buffer, 1);
}

enum exit_kind { by_condition, by_break, by_goto, by_return, by_call };

static double run_loop(enum exit_kind exit_kind) {
    long a = record_value(1), b = record_value(2), c = record_value(3), d = record_value(4), e = record_value(5), f = record_value(6), g = record_value(7);
    double sum = record_value(0), step = record_value(0.5);
    for (int i = 0; i < 4; i++) {
        a += b, c += d, e += f, g += a + c + e;
        sum += step;
        if (i < 2)
            continue;
        if (exit_kind == by_break)
            break;
        if (exit_kind == by_goto)
            goto out;
        if (exit_kind == by_return)
            return g + sum;
        if (exit_kind == by_call)
            exit_by_longjmp(g + sum);
    }
    record_value(0);
out:
    return g + sum;
}

static double multiply_until_above(double limit) {
    double x = record_value(1);
    for (;;) {
        if (x > limit)
            return x;
        x *= 3;
    }
}

int main(void) {
    CHECK(run_loop(by_condition) == 165);
    CHECK(run_loop(by_break) == 107.5);
    CHECK(run_loop(by_goto) == 107.5);
    CHECK(run_loop(by_return) == 107.5);
    if (!setjmp(jump_buffer))
        run_loop(by_call);
    CHECK(last_value == 107.5);
    CHECK(multiply_until_above(100) == 243);
}
