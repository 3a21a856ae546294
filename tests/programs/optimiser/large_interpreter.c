// Interpreters with enough variables and cases that phi copies are hoisted out of the cases.
// Each is compared with the same code over volatile variables, which need no phis.
#include "../check.h"

#define EACH_8(X, n) X(n##0, n##3) X(n##1, n##4) X(n##2, n##5) X(n##3, n##6) \
	X(n##4, n##7) X(n##5, n##0) X(n##6, n##1) X(n##7, n##2)
#define EACH(X) EACH_8(X, 1) EACH_8(X, 2) EACH_8(X, 3) EACH_8(X, 4) EACH_8(X, 5) EACH_8(X, 6)

#define DECLARE(a, b) variable v##a = seed * a + b;
#define HASH(a, b) hash = hash * 31 + v##a;
#define OPERATION(a, b) \
	v##a += v##b * 3 + flag; \
	if (v##a & 4) v##b ^= v##a >> 2;
#define CASE(a, b) case a: OPERATION(a, b) if (v##b % 1021 == 0) goto done; break;
#define HANDLER(a, b) label##a: OPERATION(a, b) goto dispatch;
#define ADDRESS(a, b) [a] = &&label##a,

#define DEFINE_INTERPRETERS(prefix) \
	/* Most cases pass a constant for flag; one swaps two variables. */ \
	static unsigned long prefix##_switch(const unsigned char *code, unsigned seed) { \
		unsigned long hash = 0; \
		variable flag = 0; \
		EACH(DECLARE) \
		for (; *code; code++) { \
			variable next_flag = 0; \
			switch (*code) { \
				EACH(CASE) \
			case 18: next_flag = 9; break; \
			case 19: { unsigned saved = v10; v10 = v21; v21 = saved; } \
			} \
			flag = next_flag; \
			hash += v33; \
		} \
	done: \
		EACH(HASH) \
		return hash; \
	} \
	/* The join reaches itself without passing the switch, so no copy may be hoisted. */ \
	static unsigned long prefix##_cycle(const unsigned char *code, unsigned seed) { \
		unsigned long hash = 0; \
		variable flag = 1; \
		EACH(DECLARE) \
		switch (*code) { \
			EACH(CASE) \
		case 18: \
		again: \
			v10 += v11; \
		} \
		hash += v10 + v12; \
		if (*code++) { v12 += 5; goto again; } \
	done: \
		EACH(HASH) \
		return hash; \
	} \
	static unsigned long prefix##_goto(const unsigned char *code, unsigned seed) { \
		static void *const handlers[70] = {[0] = &&done, EACH(ADDRESS)}; \
		unsigned long hash = 0; \
		variable flag = 2; \
		EACH(DECLARE) \
	dispatch: \
		while (!handlers[*code]) code++; \
		goto *handlers[*code++]; \
		EACH(HANDLER) \
	done: \
		EACH(HASH) \
		return hash; \
	}

#define variable unsigned
DEFINE_INTERPRETERS(actual)
#undef variable
#define variable volatile unsigned
DEFINE_INTERPRETERS(expected)

int main(void) {
	unsigned char code[200] = {0};
	for (unsigned seed = 1, state = 1; seed < 200; seed++) {
		for (unsigned i = 0; i < sizeof code - 1; i++) {
			state = state * 1103515245 + 12345;
			code[i] = 10 + (state >> 16) % 60;
		}
		CHECK(actual_switch(code, seed) == expected_switch(code, seed));
		CHECK(actual_cycle(code, seed) == expected_cycle(code, seed));
		CHECK(actual_goto(code, seed) == expected_goto(code, seed));
	}
	return 0;
}
