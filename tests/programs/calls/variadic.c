#include "../check.h"
#include <stdarg.h>

struct mixed { long integer; double fraction; };

static long double sum_arguments(const char *kinds, ...) {
  va_list first, ap;
  va_start(first, kinds);
  va_copy(ap, first);
  long double sum = 0;
  for (; *kinds; kinds++) switch (*kinds) {
    case 'i': sum += va_arg(ap, int); break;
    case 'd': sum += va_arg(ap, double); break;
    case 'L': sum += va_arg(ap, long double); break;
    case 'w': sum += va_arg(ap, __int128); break;
    case 'm': { struct mixed m = va_arg(ap, struct mixed); sum += m.integer * m.fraction; }
  }
  va_end(ap);
  va_end(first);
  return sum;
}

static inline __attribute__((always_inline)) int forward_arguments(const char *kinds, ...) {
  return sum_arguments(kinds, __builtin_va_arg_pack()) + 100 * __builtin_va_arg_pack_len();
}

static int add_old_style(c, f) char c; float f; { return c + f; }

int main(void) {
  struct mixed m = {4, 0.5};
  CHECK(sum_arguments("idLwm", (char)1, 2.0f, 3.0L, (__int128)4, m) == 12);
  CHECK(sum_arguments("iiiiwmmdddddddd", 1, 1, 1, 1, (__int128)1, m, m, 1., 1., 1., 1., 1., 1., 1., 1.) == 17);
  CHECK(forward_arguments("idm", 1, 2.0, m) == 305 && add_old_style(257, 2.5) == 3);
}
