/* The builtins that are expanded to expressions over other builtins. */
// flags: -Wall -Wextra -Werror
#include "../check.h"

_Static_assert(__builtin_clzg((unsigned char)1) == 7 && __builtin_ctzg(0u, 32) == 32, "constant operands fold");
_Static_assert(__builtin_popcountg(~(unsigned __int128)0) == 128, "wide constant operands fold");

__attribute__((noinline)) static int is_cfa_above_return_address(void) {
  return ((void **)__builtin_dwarf_cfa())[-1] == __builtin_return_address(0);
}

int main(void) {
  for (int bit = 0; bit < 127; bit++) {
    unsigned __int128 x = (unsigned __int128)1 << bit;
    CHECK(__builtin_clzg(x) == 127 - bit && __builtin_ctzg(x) == bit);
    CHECK(__builtin_popcountg(x - 1) == bit && __builtin_parityg(x - 1) == bit % 2);
    CHECK(__builtin_ffsg((__int128)x) == bit + 1);
    CHECK(__builtin_clrsbg((__int128)x) == 126 - bit && __builtin_clrsbg(-(__int128)x) == 127 - bit);
  }
  unsigned short narrow = OPAQUE(1);
  CHECK(__builtin_clzg(narrow++, -1) == 15 && narrow == 2);
  CHECK(__builtin_ctzg(OPAQUE(0ul), -1) == -1 && __builtin_clrsbg((signed char)OPAQUE(-1)) == 7);

  unsigned carry;
  unsigned long borrow;
  CHECK(__builtin_addc(OPAQUE(~0u), 0, 1, &carry) == 0 && carry == 1);
  CHECK(__builtin_addc(5, 6, carry, &carry) == 12 && carry == 0);
  CHECK(__builtin_subcl(3, OPAQUE(3), 1, &borrow) == ~0ul && borrow == 1);

  CHECK(__builtin_lceil(OPAQUE(2.25)) == 3 && __builtin_llfloorf(OPAQUE(-2.25f)) == -3);
  CHECK(__builtin_iroundl(OPAQUE(2.5L)) == 3 && __builtin_irint(OPAQUE(2.5)) == 2);
  int sign;
  CHECK(__builtin_lgammaf_r(OPAQUE(-0.5f), &sign) > 1.26f && sign == -1);
  CHECK(is_cfa_above_return_address());
}
