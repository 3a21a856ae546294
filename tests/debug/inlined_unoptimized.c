// flags: -O0
// Variables stay visible in functions that go through the -O0 pipeline, and an inlined call has its own frame.
volatile int sink;

static inline __attribute__((always_inline)) int scale(int n, ...) {
    int product = n * 3;
    sink = product;
    // (gdb) backtrace => #0 scale (n=5) at …:7 #1 main (…) at …:16
    // (gdb) print product => 15
    // (gdb) frame apply level 1 -q print base => 5
    return product;
}

int main(int argc, char **argv) {
    int base = argc + 4;
    return scale(base) != 15;
}
