// The limits of docs/limits.md on the language: what is just within each, and just past it.
typedef char largest[__PTRDIFF_MAX__];
struct twice { largest a, b; }; // error: larger than the limit

typedef char most_aligned __attribute__((aligned(1 << 28)));
typedef char past_aligned __attribute__((aligned(1 << 29))); // error: exceeds the limit of 268435456

_BitInt(128) widest;

void locals(void) {
	char within[(2047L << 20)];
	char past[(2047L << 20) + 1]; // error: larger than the limit
}

#define TEN "i"(0), "i"(1), "i"(2), "i"(3), "i"(4), "i"(5), "i"(6), "i"(7), "i"(8), "i"(9)
void operands(void) {
	__asm__("" : : TEN, TEN, TEN);
	__asm__("" : : TEN, TEN, TEN, "i"(0)); // error: more than 30 operands
}
