// The constraints of GNU C's attributes, built-in functions, vectors and asm.
typedef int four __attribute__((vector_size(16)));
typedef float real __attribute__((vector_size(16)));
typedef int three __attribute__((vector_size(12)));    // error: times a power of two
typedef int moded __attribute__((mode(SF)));           // error: is not valid for type
int unheard __attribute__((unheard_of(1, +)));         // warning: unknown attribute
int misplaced __attribute__((noinline));               // warning: does not apply
int counted __attribute__((aligned(8, 8)));            // error: wrong number of arguments
int placed __attribute__((section(1)));                // error: must be a string literal
int seen __attribute__((visibility("secret")));        // error: visibility must be
static int weak __attribute__((weak));                 // error: external linkage
void dangling(void) __attribute__((alias("absent")));  // error: does not define
void foreign(void) __attribute__((ms_hook_prologue));  // error: not supported
void windows(void) __attribute__((ms_abi));
void (*native)(void) = windows;                        // warning: incompatible
void tuned(void) __attribute__((target_clones("avx2"))); // error: must list "default"
void logs(int, ...) __attribute__((format(printf, 1, 2))); // error: not a string
void reads(const char *, int) __attribute__((access(read_only, 1, 2)));
void peeks(char *) __attribute__((access(look, 1)));   // error: read_only, read_write
void fills(const char *) __attribute__((access(write_only, 1))); // error: not const
void sized(char *, char *) __attribute__((access(none, 1, 2))); // error: an integer
void beyond(char *) __attribute__((access(read_only, 2))); // error: number of a parameter
void nameless(void) __attribute__((alias("")));        // error: empty name
void variadic(int n, ...) { __builtin_va_list l; __builtin_va_start(l); } // error: too few arguments
void old(void) __attribute__((deprecated("use new")));
void gone(void) __attribute__((unavailable));
_Decimal32 decimal;                                    // error: not supported
struct __attribute__((scalar_storage_order("big-endian"))) wire { int length; } wire;

void use(int n, long wide, four v, real r, _Bool flag, const int fixed) {
	int guarded __attribute__((cleanup(n)));           // error: not a function
	old();                                             // warning: 'old' is deprecated: use new
	gone();                                            // error: 'gone' is unavailable
	&wire.length;                                      // error: reversed storage order
	v + r;                                             // error: binary '+'
	r % r;                                             // error: binary '%'
	v + wide;                                          // error: would truncate
	(long)v;                                           // error: cannot cast
	__builtin_shuffle(v, r);                           // error: an integer vector
	__builtin_shufflevector(v, v, 0, 8);               // error: from -1 to 7
	__builtin_clz();                                   // error: too few arguments
	__builtin_isnan(n);                                // error: real floating type
	__builtin_add_overflow(n, n, &flag);               // error: other than '_Bool'
	__builtin_choose_expr(n, 1, 2);                    // error: integer constant expression
	__builtin_frame_address(n);                        // error: integer constant
	__builtin_va_arg(n, int);                          // error: a 'va_list'
	__builtin_imaginary(n);                            // error: unknown built-in function
	__atomic_load_n(n, 0);                             // error: a pointer to an object
	__sync_fetch_and_add(&r, 1);                       // error: an integer or pointer
	__builtin_va_list list;
	__builtin_va_start(list, n);                       // error: fixed number of arguments
	asm("" : "r"(n));                                  // error: needs '=' or '+'
	asm("" : : "=r"(n));                               // error: input operand
	asm("" : "=r"(n + 1));                             // error: not an lvalue
	asm("" : "=m"(fixed));                             // error: read-only
	asm("" : : "1"(n));                                // error: does not refer to an output
	asm("" : [a] "=r"(n) : [a] "r"(n));                // error: duplicate asm operand name
}
