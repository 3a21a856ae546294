// Variables have correct values in every scope and frame, in registers and on the stack.
#include <string.h>

struct pair { long first; double second; };
struct large { int values[10]; };

static int sum_range(int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += i;
    return total;
    // (gdb) info locals => total = 6
    // (gdb) backtrace => #0 sum_range (n=4) at …:11 #1 0x… in run_loops (limit=5) at …:27 #2 0x… in main () at …
    // (gdb) frame apply level 1 -q info locals => j = 4 i = 2 total = 1000 scale = 0.5
    // (gdb) finish => …Value returned is $… = 6
}

static int run_loops(int limit) {
    int total = 1000;
    double scale = 0.5;
    for (int i = 2; i < limit; i++) {
        for (int j = 4; j < limit; j++) {
            // These variables are used often enough to be in callee-saved
            // registers, which the callee saves and reuses.
            if (scale > i + j)
                break;
            total += sum_range(j) * scale;
        }
    }
    return total;
}

static long sum_arguments(char c, struct pair p, struct large l, float f, int a, int b, int d, int e, short last) {
    return c + p.first + l.values[9] + f + a + b + d + e + last;
}

static int shadow_variable(void) {
    static int counter = 40;
    int x = 1;
    {
        const char *x = "inner";
        counter += strlen(x);
        // (gdb) print x => 0x… "inner"
        // (gdb) next => 48…return x + counter;
    }
    // The outer variable is visible again.
    //
    return x + counter;
    // (gdb) info locals => counter = 45 x = 1
    // (gdb) set var x = 100
    // (gdb) finish => …Value returned is $… = 145
}

static int copy_vla(int rows, int columns, int source[rows][columns]) {
    _Alignas(64) char aligned[4] = "abc";
    int grid[rows][columns];
    memcpy(grid, source, sizeof grid);
    return grid[0][0] + aligned[0];
    // (gdb) print grid => {{1, 2, 3}, {4, 5, 6}}
    // (gdb) print *source => {1, 2, 3}
    // (gdb) print aligned => "abc"
    // (gdb) backtrace => #0 copy_vla (rows=2, columns=3, source=0x…) at … #1 0x… in main () at …
}

int main(void) {
    run_loops(5);
    sum_arguments('c', (struct pair){7, 2.5}, (struct large){{[9] = 9}}, 0.75f, 1, 2, 3, 4, -5);
    // (gdb) tbreak sum_arguments => …line 34.
    // (gdb) continue
    // (gdb) info args => c = 99 'c' p = {first = 7, second = 2.5} l = {values = {0, 0, 0, 0, 0, 0, 0, 0, 0, 9}} f = 0.75 a = 1 b = 2 d = 3 e = 4 last = -5
    shadow_variable();
    copy_vla(2, 3, (int[2][3]){{1, 2, 3}, {4, 5, 6}});
    return 0;
}
