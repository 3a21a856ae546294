// flags: -O2
// A breakpoint applies to both versions of a dispatched function, and each has its name and parameters.
int values[100];
volatile int sink;

__attribute__((noipa)) void report(int *p) {
    sink = *p;
    // (gdb) backtrace => #0 report (…) at …:7 #1 0x… in scale (a=0x… <values>, n=…) at …:14 #2 0x… in main () at …:19
    // (gdb) break dispatch.c:14 => Breakpoint … (2 locations)
}

__attribute__((noipa)) int scale(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = a[i] * 5 + 1;
    report(a);
    return a[0];
}

int main(void) {
    return scale(values, 100) != 1;
}
