// flags: -Werror
// Unselected operands produce no warning, and specifiers may follow a
// definition on another line.
#include "../check.h"

struct entry { int key; }
static const table[] = {{1}, {2}};
struct pair { int a, b; }
typedef pair;

int main(void) {
	int n = OPAQUE(3);
	pair p = {_Generic(n, long: n << 40, int: n << 1, default: n / 0), __builtin_choose_expr(sizeof n == 8, n << 40, n)};
	__builtin_unwind_init();
	CHECK(p.a == 6 && p.b == 3 && __builtin_speculation_safe_value(table[1].key, 0) == 2);
	return 0;
}
