// Typedef names, tags and old-style parameters in their scopes.
#include "../check.h"

typedef int T;
enum { SIZE = 2 };
struct s { char c; };

static int shadow_typedef(int T) { return T * 2; }
static int declare_enum_parameter(enum { SIZE = 5 } e) { return SIZE + e; }

static float add_promoted(c, f) char c; float f; { return c + f; }
static float double_prototyped(float);
static float double_prototyped(f) float f; { return f * 2; }

static int get_row_length(int n, int (*m)[n++]) { return sizeof *m / sizeof **m + n; }

struct wide { unsigned long bits : 40; };

int main(void) {
	{
		T T = 3, U = T;
		struct s;
		struct s *inner;
		struct s { long l; };
		CHECK(sizeof *inner == 8 && U == 3);
	}
T:	if (sizeof(enum { SIZE = 9 }))
		CHECK(SIZE == 9);
	CHECK(SIZE == 2 && sizeof(struct s) == 1 && shadow_typedef(4) == 8 && declare_enum_parameter(1) == 6);
	CHECK(add_promoted(257, 0.5) == 1.5 && double_prototyped(2) == 4 && get_row_length(3, 0) == 7);

	// gcc computes with a wide bit-field in that field's own width.
	struct wide w = {(1UL << 40) - 1};
	CHECK(w.bits + 1 == 0 && w.bits + 1L == 1L << 40);
	return 0;
}
