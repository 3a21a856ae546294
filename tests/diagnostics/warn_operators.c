// flags: -Wall -Wextra
#include <stddef.h>

void use(long);
int ready(void), optional(void) __attribute__((weak));
enum color { RED };
enum shape { ROUND };
struct packet { char head[2], tail[1]; };
#define SAME(a, b) ((a) == (b))
#define GIVEN(p) (p ? 1 : 0)

int folded = 1 << 2 + 3; // warning: operator '+' has higher precedence than '<<'

void precedence(int a, int b, int c) {
	if (a = b) use(1);    // warning: assignment used as a condition
	if ((a = b)) use(1);
	use(a || b && c);     // warning: operator '&&' has higher precedence than '||'
	use(a || (b && c));
	use(a & b == c);      // warning: operator '==' has higher precedence than '&'
	use(a < b < c);       // warning: chained comparison: the boolean result of '<' is an operand of '<'
	use(!a & b);          // warning: '!' applies only to the left operand of '&'
	use(!a == b);         // warning: '!' applies only to the left operand of '=='
	use(!a == !b);
	use(~(a < b));        // warning: '~' on a boolean expression is always nonzero
	use(a * b && c);      // warning: the result of '*' is used as a condition
	use(-1 << a);         // warning: left shift of a negative value
}

void comparisons(int i, unsigned u, unsigned char byte, size_t n, enum color c, char *s, double d) {
	char list[2] = {0}, other[2] = {0};
	use(i < n);           // warning: different signedness: 'int' and 'size_t'
	use(u == -1);         // warning: different signedness
	use(i == sizeof list);
	use((i & 7) < u && byte + 1 < u && u > 1 && byte < i);
	use(d > 0 ? i : u);   // warning: changes signedness
	use(u >= 0);          // warning: never negative, so the comparison is always true
	use(byte == -1);      // warning: type 'unsigned char' has the range 0 to 255, so the comparison is always false
	use(byte < 255 && u > 0 && c >= 0);
	use((i < 1) == 2);    // warning: boolean value with 2 is always false
	use(i != i);          // warning: self-comparison always evaluates to false
	use(d != d || SAME(i, i));
	use((i & 4) == 1);    // warning: bitwise comparison always evaluates to false
	use(c == ROUND);      // warning: different enumerations
	c = ROUND;            // warning: implicit conversion from 'enum shape' to 'enum color'
	use(s == "text");     // warning: comparison with a string literal compares addresses; use 'strcmp'
	use(list == other);   // warning: comparison between two arrays compares their addresses, not their elements
	use(list != NULL);    // warning: the address of 'list' is never null
	if (ready) use(1);    // warning: the address of 'ready' is never null
	if (optional) use(GIVEN(list));
}

void subscripts(struct packet *p, int *q, char c, int i) {
	int list[4] = {0};
	use(list[4]);         // warning: array subscript 4 is above the bounds of 'int[4]'
	use(list[-1]);        // warning: array subscript -1 is below the bounds of 'int[4]'
	use(p->head[2]);      // warning: array subscript 2 is above the bounds of 'char[2]'
	use(&list[4] - q + p->tail[5] + (0 ? list[9] : 0));
	use(list[c]);         // warning: has type 'char'
	use(sizeof q / sizeof *q); // warning: dividing the size of a pointer ('int *') does not compute the number of array elements
	use(sizeof list / sizeof(long)); // warning: division does not compute the number of array elements: the element type is 'int', not 'long'
	use(__builtin_abs(0.5 * i));     // warning: 'abs' has a parameter of type 'int', which may truncate an argument of type 'double'
	i = i++;              // warning: multiple unsequenced modifications of 'i' are undefined behavior
	q[i] = i++;           // warning: unsequenced modification and access of 'i' is undefined behavior
	i = (i++, i) + (c++ && c++);
	use((long)(int (*)(int))ready); // warning: cast between incompatible function types
}

struct point { int x, y; };
struct line { struct point from, to; };
struct point partial = {1};             // warning: no initializer for member 'y'
struct line flat = {1, 2, 3, 4};        // warning: missing braces around the initializer of 'struct point'
struct point twice = {.x = 1, .x = 2};  // warning: overrides a previous initializer
struct line zero = {0}, named = {.to = {1}}, mixed[] = {{{1, 2}, {3, 4}}, {0}};
