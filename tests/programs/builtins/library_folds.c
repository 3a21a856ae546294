// Library calls whose arguments are constant in the source, or become constant after inlining.
#define _GNU_SOURCE
#include <string.h>
#include "../check.h"

static inline void *move_bytes(void *destination, const void *source, size_t size) { return memmove(destination, source, size); }
static inline void *fill_bytes(void *destination, int byte, size_t size) { return memset(destination, byte, size); }
static inline char *append_string(char *destination, const char *source) { return stpcpy(destination, source); }

int main(void) {
    char buffer[32];
    CHECK(append_string(stpcpy(buffer, "abcde"), "fghijklmno") == buffer + 15 && !strcmp(OPAQUE(&buffer[0]), "abcdefghijklmno"));
    CHECK(move_bytes(buffer + 1, buffer, 11) == buffer + 1 && !strcmp(OPAQUE(&buffer[0]), "aabcdefghijkmno"));
    CHECK(fill_bytes(buffer + 2, OPAQUE(0x178), 11) == buffer + 2 && !strcmp(OPAQUE(&buffer[0]), "aaxxxxxxxxxxxno"));
    int count = 0;
    CHECK(memcmp((count++, buffer), "b", 0) == 0 && count == 1 && memcmp(buffer, "\xff", 1) < 0);
    CHECK(__builtin___mempcpy_chk(buffer, "123", 3, sizeof buffer) == buffer + 3 && buffer[2] == '3' && buffer[3] == 'x');
}
