// What gcc refuses though it has extensions nearby.
int object;
void crossed(void) __attribute__((alias("object"))); // error: a different kind of symbol
void circle(void) __attribute__((alias("circle")));  // error: alias of itself
char words[] = {"one", "two"};                       // error: after the string
struct empty {};
enum colour { RED };

long use(struct empty *a, struct empty *b, enum colour c, _Bool truth) {
	int local __attribute__((section("data"))); // error: cannot be specified for local variable
	int *p = c;                                 // error: incompatible types
	p = truth;                                  // error: incompatible types
	__asm__("" : "=r,m"(local) : "r"(p));       // error: number of alternatives
	return a - b;                               // error: size is zero
}
