// The constraints of C17 6.7.9.
struct pair { int a, b; };
struct text { int length; char bytes[]; };
int variable;
_Thread_local int per_thread;

int computed = variable + 1;             // error: not a compile-time constant
int *thread_address = &per_thread;       // error: not a compile-time constant
short truncated = (short)(long)&variable; // error: not a compile-time constant
int divided = 1 / 0;                     // error: not a compile-time constant // warning: division by zero
int too_many[2] = {1, 2, 3};             // warning: excess elements
char too_long[2] = "abc";                // warning: too long
int from_string[] = "abc";               // error: from a string literal
int unbraced[2] = 1;                     // error: with an initializer list
struct pair scalar = 1;                  // error: incompatible types when initializing
int outside[2] = {[2] = 1};              // error: outside the bounds
int backwards[4] = {[2 ... 1] = 1};      // error: empty index range
int by_name[2] = {.a = 1};               // error: not a structure or union
struct pair by_index = {[0] = 1};        // error: not an array
struct pair unknown = {.c = 1};          // error: no member named 'c'
struct text nested[] = {{1, {'a'}}};     // error: inside another aggregate
typedef int type = 1;                    // error: cannot be initialized
char vast[1L << 32] = {[0 ... (1L << 32) - 1] = 1}; // error: more than the limit

void block(int n) {
	int varying[n] = {1};                // error: only with '{}'
	struct text local = {1, "a"};        // error: only in a static object
	static int *address = &n;            // error: not a compile-time constant
}
