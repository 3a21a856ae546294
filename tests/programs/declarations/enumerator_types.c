/* The types of enumeration constants, inside the enumerator list and after it. */
// flags: -std=c23
#define HAS_TYPE(x, t) _Generic(x, t: 1, default: 0)

enum high { LOW = 1, HIGH = 0x80000000, LOW_INSIDE = HAS_TYPE(LOW, int) };
static_assert(LOW_INSIDE && HAS_TYPE(LOW, unsigned) && HAS_TYPE(HIGH, enum high));

enum { SIGNED = __INT_MAX__, WIDENED, STAYS_SIGNED = HAS_TYPE(WIDENED, long) };
enum { UNSIGNED = ~0u, WIDENED_UNSIGNED, STAYS_UNSIGNED = HAS_TYPE(WIDENED_UNSIGNED, unsigned long) };
enum { EXPLICIT = 1ll << 40, NEXT, INHERITS_TYPE = HAS_TYPE(NEXT, long long) };
static_assert(STAYS_SIGNED && STAYS_UNSIGNED && INHERITS_TYPE);

enum { SMALL = 1ul };
static_assert(HAS_TYPE(SMALL, int));

int main() { return LOW - 2 < 0; }
