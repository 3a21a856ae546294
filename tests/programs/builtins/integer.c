#include "../check.h"
#include <limits.h>

int main(void) {
  CHECK(__builtin_clz(OPAQUE(1)) == 31 && __builtin_clzl(OPAQUE(1)) == 63 && __builtin_ctzll(OPAQUE(1L << 40)) == 40);
  CHECK(__builtin_ffs(OPAQUE(0)) == 0 && __builtin_ffsl(OPAQUE(8)) == 4 && __builtin_clrsb(OPAQUE(-1)) == 31);
  CHECK(__builtin_popcountl(OPAQUE(-1L)) == 64 && __builtin_parity(OPAQUE(7)) == 1);
  CHECK(__builtin_bswap16(OPAQUE(0x1234)) == 0x3412 && __builtin_bswap64(OPAQUE(1)) == 1ul << 56);
  CHECK(__builtin_abs(OPAQUE(-3)) == 3 && __builtin_expect(OPAQUE(9), 1) == 9);

  int i;
  unsigned char c;
  unsigned long u;
  __int128 w;
  CHECK(__builtin_add_overflow(OPAQUE(INT_MAX), 1, &i) && i == INT_MIN);
  CHECK(!__builtin_sub_overflow(OPAQUE(1u), 2u, &i) && i == -1);
  CHECK(__builtin_mul_overflow(OPAQUE(16), 16, &c) && c == 0);
  CHECK(__builtin_mul_overflow(OPAQUE(-1L), 2ul, &u) && u == -2ul);
  CHECK(!__builtin_mul_overflow(OPAQUE(-1ul), 2, &w) && w == (__int128)-1ul * 2);
  CHECK(__builtin_mul_overflow(w, w, &w) && __builtin_add_overflow_p(OPAQUE(100), 100, (signed char)0));

  char buffer[10], *allocated = __builtin_alloca(OPAQUE(32));
  __builtin_memset(allocated, 'x', 32);
  __builtin_memcpy(buffer, allocated, 7);
  CHECK(__builtin_memcmp(buffer, "xxxy", 4) < 0 && __builtin_object_size(buffer + 2, 0) == 8);
}
