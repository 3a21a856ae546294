// The sizes that the optimizer finds, for each kind of object and each way to derive an address.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include "../check.h"

#define UNKNOWN ((size_t)-1)
#define SIZE(pointer, type) __builtin_object_size(pointer, type)
#define DYNAMIC_SIZE(pointer, type) __builtin_dynamic_object_size(pointer, type)
#define NOINLINE __attribute__((noinline, noipa))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct header { int id, flags; };
struct record { struct header header; char name[8]; char rows[2][4]; char description[24]; };
union variant { char small[4], large[16]; };
struct message { int length; char bytes[1]; };

ALWAYS_INLINE size_t get_member_size(const void *pointer) { return SIZE(pointer, 1); }
static inline size_t get_member_size_inline(const void *pointer) { return SIZE(pointer, 1); }

static void *volatile sink;

NOINLINE __attribute__((alloc_size(2, 3))) void *allocate_array(double unused, int count, size_t size) {
    return calloc(count, size);
}

NOINLINE void check_heap_blocks(size_t count) {
    char *block = malloc(10), *zeroed = calloc(3, 4), *aligned = aligned_alloc(16, 32), *custom = allocate_array(0, 5, 2);
    CHECK(SIZE(block, 0) == 10 && SIZE(block + 4, 1) == 6 && SIZE(block + 12, 0) == 0 && SIZE(block, 2) == 10);
    CHECK(SIZE(zeroed, 0) == 12 && SIZE(aligned, 0) == 32 && SIZE(custom, 0) == 10);
    block = realloc(block, 50);
    CHECK(SIZE(block, 0) == 50);
    char *filled = memset(block, 1, count);
    CHECK(SIZE(filled, 0) == 50);
    char *variable = malloc(count), *product = allocate_array(0, count, 3);
    CHECK(SIZE(variable, 0) == UNKNOWN && SIZE(variable, 2) == 0);
    CHECK(DYNAMIC_SIZE(variable, 0) == count && DYNAMIC_SIZE(variable + 2, 1) == count - 2);
    CHECK(DYNAMIC_SIZE(product + count, 0) == 2 * count && DYNAMIC_SIZE(variable + 2 * count, 0) == 0);
    char *copy = strdup("four"), *prefix = strndup(OPAQUE(&"abcdef"[0]), 3);
    CHECK(SIZE(copy, 0) == 5 && SIZE(prefix, 0) == 4);
    free(block), free(zeroed), free(aligned), free(custom), free(variable), free(product), free(copy), free(prefix);
}

NOINLINE void check_stack_blocks(size_t count) {
    int array[count];
    char *fixed = __builtin_alloca(20), *variable = __builtin_alloca(count);
    CHECK(SIZE(fixed, 0) == 20 && DYNAMIC_SIZE(variable + 1, 0) == count - 1);
    CHECK(DYNAMIC_SIZE(array, 0) == 4 * count && DYNAMIC_SIZE(&array[2], 1) == 4 * count - 8);
}

NOINLINE void check_members(struct record *record, union variant *variant, size_t index) {
    struct record local;
    union variant local_variant;
    CHECK(get_member_size(local.name) == 8 && get_member_size(&local.name[3]) == 5 && get_member_size(&local) == sizeof local);
    CHECK(get_member_size_inline(local.name + 1) == 7 && get_member_size(local.rows[0]) == 4);
    // Equal addresses of different members keep their own sizes.
    CHECK(get_member_size(&local.header) == 8 && get_member_size(&local.header.id) == 4);
    CHECK(get_member_size(local_variant.small) == 4 && get_member_size(local_variant.large) == 16);
    CHECK(get_member_size(record->name) == 8 && SIZE(record->name, 3) == 8 && SIZE(record->name, 0) == UNKNOWN);
    CHECK(get_member_size(record->description) == UNKNOWN && get_member_size(variant->small) == UNKNOWN);
    CHECK(get_member_size(&record->name[index]) == 8 && DYNAMIC_SIZE(&record->name[index], 1) == 8 - index);
    struct message *message = malloc(40);
    CHECK(get_member_size(message->bytes) == 36);
    struct record *truncated = malloc(10);
    CHECK(get_member_size(truncated->name) == 2);
    free(message), free(truncated);
}

NOINLINE void check_container_of(struct record *record, size_t offset) {
    char *start = record->name - offsetof(struct record, name);
    CHECK(get_member_size(start) == UNKNOWN && DYNAMIC_SIZE(record->name - offset, 1) == UNKNOWN);
    struct header *header = &record->header;
    CHECK(get_member_size(((struct record *)header)->name) == 8);
    CHECK(get_member_size(((struct record *)header)->description) == UNKNOWN && get_member_size(header + 1) == UNKNOWN);
}

NOINLINE void check_merges_and_loops(int condition, size_t count) {
    char small[10], large[30];
    char *either = condition ? small : large + 5;
    CHECK(SIZE(either, 0) == 25 && SIZE(either, 2) == 10 && DYNAMIC_SIZE(either, 0) == (condition ? 10 : 25));
    char *partly_known = condition ? small : sink;
    CHECK(SIZE(partly_known, 0) == UNKNOWN && SIZE(partly_known, 2) == 0);
    char *forward = large + 2, *backward = large + 29;
    for (size_t i = 0; i < count; i++, forward++, backward--) {
        CHECK(SIZE(forward, 0) == 28 && SIZE(forward, 2) == 0 && DYNAMIC_SIZE(forward, 0) == 28 - i);
        CHECK(SIZE(backward, 0) == 30 && DYNAMIC_SIZE(backward, 0) == 1 + i);
    }
}

NOINLINE __attribute__((access(write_only, 1, 2))) size_t get_accessed_size(int *buffer, int count) {
    return DYNAMIC_SIZE(buffer + 1, 0);
}

int main(void) {
    static struct record fixed;
    CHECK(SIZE(fixed.rows[0], 1) == 4 && SIZE(&fixed.rows[0], 1) == 8 && SIZE(&fixed.rows[1][1], 1) == 3);
    CHECK(SIZE(fixed.name - offsetof(struct record, name), 1) == sizeof fixed);
#ifdef __OPTIMIZE__
    struct record record;
    union variant variant;
    int numbers[6];
    check_heap_blocks(7);
    check_stack_blocks(7);
    check_members(&record, &variant, 3);
    check_container_of(&record, offsetof(struct record, name));
    check_merges_and_loops(0, 9);
    check_merges_and_loops(1, 9);
    CHECK(get_accessed_size(numbers, 5) == 16);
#else
    CHECK(SIZE(sink, 0) == UNKNOWN && DYNAMIC_SIZE(sink, 2) == 0);
#endif
}
