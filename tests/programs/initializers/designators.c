// Designators, elided braces and overriding give the same object whether it is
// static or automatic.
#include "../check.h"
#include <string.h>

struct point { int x, y; };
struct shape {
	char name[4];
	struct point corners[2];
	union { int area; struct { short low, high; }; };
	unsigned closed : 1, : 3, sides : 5;
	const int *tag;
};
static const int tag;

#define DEFINE_STATIC_AND_LOCAL(type, suffix, ...) \
	static type static_object suffix = __VA_ARGS__; \
	type local_object suffix = __VA_ARGS__
#define CHECK_BOTH(condition) \
	do { \
		{ __auto_type v = &static_object; CHECK(condition); } \
		{ __auto_type v = &local_object; CHECK(condition); } \
	} while (0)

static void test_brace_elision(void) {
	DEFINE_STATIC_AND_LOCAL(struct shape, , {"abcd", 1, 2, 3, 4, 5, 1, 17, &tag});
	CHECK_BOTH(!memcmp(v->name, "abcd", 4) && v->corners[1].x == 3 && v->area == 5);
	CHECK_BOTH(v->closed == 1 && v->sides == 17 && v->tag == &tag);
}

static void test_continuation(void) {
	DEFINE_STATIC_AND_LOCAL(struct shape, , {.corners[0].y = 2, 3, .high = 7, 1});
	CHECK_BOTH(v->corners[0].x == 0 && v->corners[1].x == 3 && v->low == 0 && v->high == 7 && v->closed);
}

static void test_overriding(void) {
	DEFINE_STATIC_AND_LOCAL(struct shape, , {"xyz", {{1, 2}, {3, 4}}, .area = -1, .tag = &tag,
		.name = "a", .corners[0] = {.y = 9}, .corners[1].x = 8, .high = 1, .tag = 0});
	CHECK_BOTH(!memcmp(v->name, "a\0\0", 4) && v->corners[0].x == 0 && v->corners[0].y == 9);
	CHECK_BOTH(v->corners[1].x == 8 && v->corners[1].y == 4 && v->low == 0 && v->high == 1 && !v->tag);
}

static void test_ranges(void) {
	DEFINE_STATIC_AND_LOCAL(struct shape, [], {[1 ... 3].corners[0 ... 1].y = 5, [2 ... 4].tag = &tag, [3].tag = 0, [0 ... 1].sides = 9});
	CHECK_BOTH(sizeof *v == 5 * sizeof **v && (*v)[0].corners[1].y == 0 && (*v)[3].corners[1].y == 5);
	CHECK_BOTH((*v)[2].tag == &tag && !(*v)[3].tag && (*v)[4].tag == &tag && (*v)[1].sides == 9);
}

static void test_evaluation_count(void) {
	int call_count = 0;
	int once[4] = {[0 ... 3] = ++call_count};
	int replaced[1] = {[0] = ++call_count, [0] = 7};
	CHECK(call_count == 1 && once[3] == 1 && replaced[0] == 7);
}

static char sparse[1 << 20] = {[1 << 19] = 1, [5] = 2};
static struct { int length; short items[]; } flexible = {3, {1, 2, 3}};
static struct point copied = (struct point){1, 2}, *addressed = &(struct point){3, 4};

int main(void) {
	test_brace_elision();
	test_continuation();
	test_overriding();
	test_ranges();
	test_evaluation_count();
	CHECK(sparse[1 << 19] == 1 && sparse[5] == 2 && sparse[6] == 0);
	CHECK(flexible.items[2] == 3 && copied.y == 2 && addressed->x == 3);
	return 0;
}
