// flags: -mcx16
#include "../check.h"

int main(void) {
  unsigned __int128 high = (unsigned __int128)1 << 64, x = high - 1;
  CHECK(__sync_add_and_fetch(&x, 1) == high && !__sync_bool_compare_and_swap(&x, 0, 1));
  CHECK(__sync_val_compare_and_swap(&x, high, 7) == high && x == 7);
}
