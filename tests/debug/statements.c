// At -O0, no instruction is shared by two statements, so variables are correct at each line.
static int copy_arguments(int x, int z) {
    int y = x;
    y += 5;
    // (gdb) print y => 41
    int w = z;
    w = (w + 3) * y;
    // (gdb) print w => 77
    return w + x + z;
}

static int test_decremented(int n) {
    n -= 1;
    if (n)
        // (gdb) set var n = 0
        // (gdb) finish => …Value returned is $… = 2
        return 1;
    return 2;
}

static void run_jumps(int n) {
    for (int i = 0; i < n; i++) {
        if (i == 1)
            continue;
            // (gdb) print i => 1
        if (i == 3)
            break;
            // (gdb) print i => 3
        switch (i) {
        case 2:
            n++;
            break;
            // (gdb) print n => 6
        }
    }
    if (n == 6)
        goto out;
        // (gdb) frame => …goto out;
    n++;
out:
    n--;
}

int main(void) {
    run_jumps(5);
    copy_arguments(41, 77);
    test_decremented(9);
}
