// flags: -std=c23
#include "../check.h"

#define HAS_TYPE(x, type) _Generic(x, type: true, default: false)

constexpr struct { int width; double ratio; } page = {80, 1.5};
constexpr int columns = page.width / 2;
static_assert(columns == 40);
char line[columns];

enum small : unsigned char { LOW, HIGH = 255 };
enum large { SMALL_VALUE = 1, LARGE_VALUE = 1L << 40 };
static_assert(sizeof(enum small) == 1 && HAS_TYPE(HIGH, unsigned char) && sizeof(SMALL_VALUE) == 8);
static_assert(HAS_TYPE(3wb, _BitInt(3)) && HAS_TYPE(3uwb + 1wb, unsigned _BitInt(2)) && HAS_TYPE(u8'a', unsigned char));

struct pair { int a, b; };
static int get_second(struct pair { int a, b; } p, int) { return p.b; }

static int *get_counter(void) { return &(static int){0}; }

int main() {
	const auto ratio = page.ratio;
	typeof_unqual(ratio) copy = ratio;
	int empty[columns / 20] = {};
	static_assert(HAS_TYPE(&ratio, const double *) && HAS_TYPE(&copy, double *));
	++*get_counter();
	CHECK(copy == 1.5 && !empty[1] && *get_counter() == 1 && get_counter() != nullptr);
	CHECK(get_second((struct pair){1, 2}, 0) == 2);
	goto end;
end:
}
