// flags: -O2
// Each inlined call has its own frame in a backtrace.
volatile int sink;

__attribute__((noinline)) void read_value(int *p) {
    sink = *p;
    // (gdb) backtrace => #0 read_value (…) at …:6 #1 0x… in inner (…) at …:13 #2 outer (…) at …:18 #3 main (…) at …:24
    // (gdb) frame apply level 1 -q print values => {3, 4}
}

static inline int inner(int n) {
    int values[2] = {n, n + 1};
    read_value(values);
    return values[1] + sink;
}

static inline int outer(int n) {
    int result = inner(n + 2);
    sink = result;
    return result;
}

int main(int argc, char **argv) {
    return outer(argc) != 7;
}
