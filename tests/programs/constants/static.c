// The expressions that GNU C accepts as constants in the initializer of a static object.
#include "../check.h"
#include <math.h>
#include <string.h>

struct record { char pad; int items[4]; };
typedef int int_vector __attribute__((vector_size(16)));

static struct record record;
static int other;
static const int limit = 6, primes[] = {2, 3, 5};
static const char *const greeting = "hello";

static int *element_address = &record.items[1] + 2;
static long distance = &record.items[3] - record.items;
static long offset = (long)&((struct record *)0)->items[2];
static unsigned long as_integer = (unsigned long)&other + 4;
static int *selected = limit > 5 ? &other : 0;
static int from_objects = limit * primes[2] + "abc"[1];
static const char *suffix = greeting + 3;
static _Bool is_non_null = &other;
static int distinct = &other != &record.items[-1] || 1;
static double infinite = 1.0 / 0.0, root = sqrt(2.25);
static int length = strlen("four") + __builtin_popcount(0xf0) + __builtin_bswap16(0x100);
static _Complex double product = (1.0 + 2.0i) * (3.0 - 1.0i);
static __int128 wide = (__int128)1 << 100;
static int_vector doubled = (int_vector){1, 2, 3, 4} * 2;

int main(void) {
	static const long label_offsets[] = {&&first - &&first, &&second - &&first};
	CHECK(element_address == record.items + 3 && distance == 3 && offset == 12);
	CHECK(as_integer == (unsigned long)(&other + 1) && selected == &other);
	CHECK(from_objects == 30 + 'b' && !strcmp(suffix, "lo") && is_non_null && distinct);
	CHECK(isinf(infinite) && root == 1.5 && length == 9);
	CHECK(__real__ product == 5 && __imag__ product == 5 && wide >> 99 == 2 && doubled[3] == 8);
	goto *(&&first + label_offsets[1]);
first:
	return 1;
second:
	return 0;
}
