/* Named loops, declarations in selection statements, _Countof, and other extensions of newer compilers. */
// flags: -Wall -Wextra -Werror
#include "../check.h"

#if !__has_feature(c_static_assert) || !__has_extension(c_countof) || __has_feature(c_countof) || __has_extension(unknown)
#error __has_feature
#endif

union payload { int header; char bytes[]; };
_Static_assert(sizeof(union payload) == 4, "a flexible member has no size");
_Static_assert(_Generic(const int, int: 0, const int: 1) && _Generic(void, void: 1, default: 0), "type operands");
_Static_assert(_Countof(int[3][5]) == 3, "_Countof");

static int cleanup_count;
static void count_cleanup(int *object) { cleanup_count += *object; }

int main(void) {
  int total = 0, length = OPAQUE(7);
outer:
  for (int i = 0; i < 10; i++)
  inner:
    while (total < 100) {
    selection:
      switch (i) {
      case 0: continue outer;
      case 1: break inner;
      case 2: break selection;
      default: break outer;
      }
      total += 60;
    }
  CHECK(total == 120);

  if (int x = OPAQUE(0))
    CHECK(0);
  else if (int y __attribute__((cleanup(count_cleanup))) = 1, z = 2; y + x < z)
    total = z;
  CHECK(total == 2 && cleanup_count == 1);
  switch (int x = total + 1) {
  case 3: total = x;
  }
  CHECK(total == 3);

  long array[length][2];
  CHECK(_Countof(array) == 7 && _Countof array[0] == 2);
}
