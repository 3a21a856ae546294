// At -O0 every variable is in memory, where it can be read, assigned and watched.
#include <assert.h>

volatile double sink;

static void store_to_sink(double x) { sink = x; }

static double sum_scaled(const double *values, int count, double factor) {
    double sum = 0;
    store_to_sink(sum);
    for (int i = 0; i < count; i++) {
        assert(values[i] >= 0);
        if (values[i] > 100)
            return -sum;
        sum += values[i] * factor;
        // (gdb) print *&factor => 2
        // (gdb) print factor => 2
        // (gdb) set var factor = 10
        // (gdb) finish => …Value returned is $… = 70
    }
    store_to_sink(sum);
    return sum + factor;
    // (gdb) info locals => sum = 12
}

static double sum_with_watchpoint(int count) {
    double sum = 0;
    store_to_sink(sum);
    // (gdb) watch sum => Hardware watchpoint …
    // (gdb) continue => …Old value = 0 New value = 1.5…
    // (gdb) continue => …Old value = 1.5 New value = 3…
    // (gdb) delete
    for (int i = 0; i < count; i++)
        sum += 1.5;
    return sum;
}

static double compute_powers(double x) {
    double square = x * x;
    double cube = square * x;
    // (gdb) set var square = 100
    // (gdb) next
    // (gdb) info locals => square = 100 cube = 300
    // (gdb) finish => …Value returned is $… = 400
    store_to_sink(cube);
    return square + cube;
}

static inline __attribute__((always_inline)) int shift_left(int n, int shift) {
    return n << shift;
    // (gdb) info args => n = 1 shift = 3
}

int main(int argc, char **argv) {
    sum_scaled((double[]){1, 2, 3}, 3, 2);
    sum_with_watchpoint(3);
    compute_powers(3);
    return shift_left(argc, 3) != 8;
}
