// Calls of always_inline functions that lowering leaves to the IR inliner, even at -O0.
// None of these functions has an external definition, so a remaining call fails to link.
#include "../check.h"

#define INLINE_ONLY extern inline __attribute__((always_inline, gnu_inline))

struct triple { long a, b, c; };

INLINE_ONLY int get_first(int x, ...) { return x + 1; }

INLINE_ONLY int clamp_old_style(x, limit) int x, limit;
{
	if (x > limit)
		return limit;
	return get_first(x, "unused") - 1;
}

INLINE_ONLY struct triple scale_triple(struct triple t, double factor, ...)
{
	for (int i = 0; i < 2; i++)
		t.a *= factor;
	return t;
}

int main(void)
{
	int sum = 0;
	for (int i = 0; i < 5; i++)
		sum += i % 2 ? get_first(i, 2.0) : clamp_old_style(i, 3);
	CHECK(sum == 11);

	struct triple original = {1, 2, 3}, scaled = scale_triple(original, 3.0, sum);
	CHECK(scaled.a == 9 && scaled.c == 3 && original.a == 1);
	return 0;
}
