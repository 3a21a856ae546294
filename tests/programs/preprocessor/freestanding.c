// flags: -ffreestanding -std=c23
// In a freestanding build, <stdint.h> and <limits.h> do not include the C library's headers.
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GLIBC__
#error the C library was read
#endif

static_assert(sizeof(int_least16_t) == 2 && sizeof(uintptr_t) == sizeof(nullptr_t));
static_assert(INT64_MIN == -INT64_C(0x7fffffffffffffff) - 1 && UINT32_MAX == (uint32_t)-1);
static_assert(UINT_FAST16_WIDTH == sizeof(uint_fast16_t) * CHAR_BIT && LLONG_WIDTH == 64);

static int get_first_argument(...) {
    va_list list;
    va_start(list);
    int value = va_arg(list, int);
    va_end(list);
    return value;
}

int main(void) { return get_first_argument(1'000) != 1000; }
