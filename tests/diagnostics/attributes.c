// gcc's constraints on the attributes of functions, most of which are otherwise only hints.
#define A(...) __attribute__((__VA_ARGS__))

struct A(designated_init) named { int a; };
union __attribute__((designated_init)) either { int a; };        // error: only to a structure
int plain __attribute__((designated_init));                      // error: only to a structure
typedef int loose __attribute__((warn_if_not_aligned(3)));       // error: power of two
typedef _Bool word __attribute__((mode(SI)));                    // error: is not valid for type
void aligned(int a __attribute__((aligned(8))));                 // error: alignment may not be specified
void aligned_target(int *A(aligned(8)) p);

void unknown() __attribute__((nonnull));                         // error: needs a prototype
void number(int) __attribute__((nonnull(1)));                    // warning: is not a pointer
int never_null(void) __attribute__((returns_nonnull));           // error: returns a pointer
int (*through)(void) __attribute__((returns_nonnull));           // error: returns a pointer
void (*reads)(int) __attribute__((access(read_only, 1)));        // error: a pointer to an object
int sized(int) __attribute__((alloc_size(1)));                   // warning: is not a pointer
void fresh(void) __attribute__((malloc));                        // warning: is not a pointer
void *placed(int) __attribute__((alloc_align(2)));               // warning: does not refer to a parameter
void ended(int) __attribute__((sentinel));                       // warning: without '...'

int wide(const int *, ...) __attribute__((format(printf, 1, 2))); // error: not a string
int count(const char *) __attribute__((format_arg(1)));          // error: must return a string
char *translate(void *) __attribute__((format_arg(1)));          // error: not a string

void once(void) __attribute__((noclone(1)));                     // error: wrong number of arguments
void registers(void) __attribute__((regparm));                   // error: wrong number of arguments
void unchecked(void) A(no_sanitize("address", "thread"), nothrow(), simd("notinbranch"));
void both(void) __attribute__((ms_abi, sysv_abi));               // error: are not compatible
int old_spelling(void) A(__const);

int target(void) { return 0; }
A(alias("aliased")) int tentative[3];                            // error: both normally and as an alias
A(alias("aliased")) static int internal_alias[3];
int aliased[3] = {1};
A(alias("target")) int twice(void) { return 0; }                 // error: both normally and as an alias
static void itself(void) __attribute__((weakref("itself")));     // error: an alias of itself
