/* The last element of a flexible array member is allocated in full, even if it is only partly initialized. */
#include "../check.h"

struct entry { const char *name; long value; };
struct table { long count; struct entry entries[]; };

static struct table empty = {1, {{"a", 1}, {}}};
static struct table partial = {1, {{"a", 1}, {"b"}}};
static struct table elided = {1, {"a", 1, "b"}};
static struct table designated = {.entries[1].name = "b"};
static struct table ranged = {1, {[0 ... 1] = {"b"}}};
static long sentinel[4] = {-1, -1, -1, -1};

#define HAS_TWO_ENTRIES(t) (__builtin_object_size(&t, 0) == 40 && OPAQUE(&t)->entries[1].value == 0)

int main(void) {
  CHECK(HAS_TWO_ENTRIES(empty) && !OPAQUE(&empty)->entries[1].name);
  CHECK(HAS_TWO_ENTRIES(partial) && HAS_TWO_ENTRIES(elided) && HAS_TWO_ENTRIES(designated) && HAS_TWO_ENTRIES(ranged));
  CHECK(OPAQUE(&sentinel[0])[0] == -1);
}
