// flags: -O2
// In optimized code, a parameter has a location while a copy of its value exists, or the call site describes it.
#define NOIPA __attribute__((noinline, noipa))

volatile long sink;

NOIPA void clobber_registers(long a, long b, long c, long d, long e, long f, double g) {
    sink = a + b + c + d + e + f + g;
    // (gdb) info args => a = -1 b = -2 c = -3 d = -4 e = -5 f = -6 g = -7
    // (gdb) frame apply level 1 -q info args => live = 11 dead = 22 narrow = 120 'x' real = 2.5
}

NOIPA long use_across_call(long live, int dead, char narrow, double real) {
    sink = dead;
    // (gdb) info args => live = 11 dead = 22 narrow = 120 'x' real = 2.5
    clobber_registers(-1, -2, -3, -4, -5, -6, -7);
    return live * narrow + real;
}

NOIPA void count_down(int n, int step) {
    sink = n;
    // (gdb) info args => n = 9 step = 2
    while (n > 0) {
        n -= step;
        sink = n;
        // (gdb) info args => n = 7 step = 2
    }
}

int main(void) {
    use_across_call(11, 22, 'x', 2.5);
    count_down(9, 2);
    return 0;
}
