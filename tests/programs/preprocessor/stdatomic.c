// The generic functions of <stdatomic.h> take objects of any type, and nest.
#include <stdatomic.h>

struct pair { short a, b; };

int main(void) {
    atomic_int n = 1, m;
    atomic_init(&m, 5);
    atomic_store(&n, atomic_load(&m) + atomic_exchange(&m, atomic_load(&m)));
    if (atomic_fetch_sub(&n, 3) != 10 || n != 7) return 1;

    _Atomic struct pair p = (struct pair){1, 2};
    struct pair expected = {0, 0}, next = {3, 4};
    if (atomic_compare_exchange_strong(&p, &expected, next) || expected.b != 2) return 2;
    if (!atomic_compare_exchange_strong(&p, &expected, next) || atomic_load(&p).a != 3) return 3;

    atomic_flag flag = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&flag) || !atomic_flag_test_and_set(&flag)) return 4;
    atomic_flag_clear_explicit(&flag, memory_order_release);
    atomic_thread_fence(memory_order_seq_cst);
    return atomic_flag_test_and_set(&flag) || !atomic_is_lock_free(&n);
}
