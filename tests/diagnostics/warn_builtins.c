// flags: -Wall
#include <stdatomic.h>
#include <stdlib.h>

void *getCaller(void) { return __builtin_return_address(0); }
void *getOuterFrame(void) { return __builtin_frame_address(1); } // warning: with a nonzero level is unsafe

int accessAtomically(atomic_int *p, int expected) {
    atomic_store_explicit(p, 1, memory_order_acquire); // warning: 'memory_order_acquire' is invalid for an atomic store
    atomic_compare_exchange_weak_explicit(p, &expected, 1, memory_order_seq_cst, memory_order_release); // warning: a failed compare-exchange
    atomic_store_explicit(p, 1, memory_order_release);
    atomic_compare_exchange_weak_explicit(p, &expected, 1, memory_order_acq_rel, memory_order_acquire);
    return atomic_load_explicit(p, memory_order_release) + atomic_load(p); // warning: is invalid for an atomic load
}

void allocate(void **blocks, size_t count) {
    blocks[0] = malloc(-1);                     // warning: the size requested from 'malloc' exceeds the limit
    blocks[1] = calloc(1UL << 32, 1UL << 32);   // warning: the size requested from 'calloc' exceeds the limit
    blocks[2] = calloc(count, 1UL << 32);
    blocks[3] = malloc(1UL << 40);
}
