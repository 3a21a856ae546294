// flags: -O2
// An inlined call has no entry values, which gdb would compute from the registers of the wrong frame.
#define NOIPA __attribute__((noinline, noipa))

volatile long sink = 5;

NOIPA void observe(void) {
    sink = 0;
    // (gdb) frame apply level 1 -q info args => inner = <optimized out>
    // (gdb) frame apply level 2 -q info args => outer = 5 kept = 6
}

static inline void call_observe(long inner) {
    sink = inner;
    observe();
}

NOIPA long run(long outer, long kept) {
    call_observe(outer);
    return kept;
}

int main(void) {
    long argument = sink;
    return run(argument, 6) != argument + 1;
}
