/* Macro-heavy code: recursion by deferred expansion, pasting, and X macros. */
#include <stdio.h>

#define PASTE(a, b) PASTE_(a, b)
#define PASTE_(a, b) a##b
#define STRINGIFY(x) #x

#define EXPAND(...) EXPAND4(EXPAND4(EXPAND4(EXPAND4(__VA_ARGS__))))
#define EXPAND4(...) EXPAND1(EXPAND1(EXPAND1(EXPAND1(__VA_ARGS__))))
#define EXPAND1(...) __VA_ARGS__
#define PARENS ()
#define FOR_EACH(f, prefix, ...) EXPAND(FOR_EACH_STEP(f, prefix, __VA_ARGS__))
#define FOR_EACH_STEP(f, prefix, first, ...) f(prefix, first) __VA_OPT__(FOR_EACH_AGAIN PARENS(f, prefix, __VA_ARGS__))
#define FOR_EACH_AGAIN() FOR_EACH_STEP

#define COLORS red, orange, yellow, green, cyan, blue, indigo, violet, black, grey, white, brown
#define AS_ENUMERATOR(prefix, name) PASTE(prefix, name),
#define AS_CASE(prefix, name) case PASTE(prefix, name): return STRINGIFY(name);
#define PALETTE(p) \
	enum p { FOR_EACH(AS_ENUMERATOR, p, COLORS) }; \
	const char *PASTE(p, _name)(enum p c) { switch (c) { FOR_EACH(AS_CASE, p, COLORS) } return "?"; }

#define TIMES4(f, p) f(p##0) f(p##1) f(p##2) f(p##3)
#define TIMES16(f, p) TIMES4(f, p##0) TIMES4(f, p##1) TIMES4(f, p##2) TIMES4(f, p##3)
#define TIMES64(f, p) TIMES16(f, p##0) TIMES16(f, p##1) TIMES16(f, p##2) TIMES16(f, p##3)

TIMES64(PALETTE, a)
TIMES64(PALETTE, b)
TIMES64(PALETTE, c)
TIMES64(PALETTE, d)

int main(void)
{
	puts(d333_name(d333cyan));
}
