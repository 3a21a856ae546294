// flags: -std=c23
// The constraints that C23 adds.
constexpr int unset;                      // error: needs an initializer
constexpr unsigned char narrow = 256;     // error: not representable // warning: changes the value
constexpr float inexact = 0.1;            // error: not representable
constexpr volatile int changing = 1;      // error: cannot have type
int object;
constexpr int *address = &object;         // error: must be null
constexpr int copied = object;            // error: integer constant expression
extern constexpr int linked = 1;          // error: cannot combine // warning: 'extern' and also initialized
auto *derived = &object;                  // error: plain identifier
auto first = 1, second = 2;               // error: only one name
enum small : unsigned char { BIG = 256 }; // error: outside the range
enum real : float { HALF };               // error: underlying type
enum sized : short;
enum sized : long;                        // error: different underlying type
_BitInt(1) sign_only;                     // error: at least 2 bits
_BitInt(129) too_wide;                    // error: from 1 to 128
struct same { int a; };
struct same { int a; };
struct same { long a; };                  // error: different members
enum loose { ONE };
enum loose : unsigned { ONE };            // error: different members
enum { LAST = __LONG_MAX__, PAST };       // error: PAST
constexpr char bytes[] = u8"\xff";        // error: not representable
int none();
[[nodiscard]] int not_function;           // warning: does not apply

void use(int n) {
	none(1);                              // error: too many arguments
	auto object = object;                 // error: cannot appear in its own initializer
	n = nullptr;                          // error: incompatible types
	nullptr < nullptr;                    // error: binary '<'
	[[fallthrough]];                      // error: not inside a switch
	switch (n) {
	case 0:
		[[fallthrough]];                  // warning: does not precede
		n++;
	}
}
