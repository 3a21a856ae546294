// The constraints of C17 6.7 and 6.9.
int;                               // warning: does not declare anything
static extern int two_classes;     // error: cannot combine the storage classes
auto int automatic;                // error: cannot be declared 'auto'
long long long too_long;           // error: cannot combine 'long'
unsigned float no_sign;            // error: cannot combine 'float'
restrict int not_pointer;          // error: 'restrict' needs a pointer
typedef int row[2];
_Atomic row atomic_array;          // error: '_Atomic' cannot be applied
_Atomic(const int) atomic_const;   // error: qualified type
inline int not_function;           // warning: only a function
_Thread_local void threaded(void); // error: cannot be declared '_Thread_local'
_Alignas(3) int odd;               // error: power of two
_Alignas(1) int reduced;           // error: cannot reduce
typedef _Alignas(8) int aligned;   // error: a typedef
_Static_assert(sizeof(int) == 2, "narrow"); // error: static assertion failed: narrow

int twice = 1;
int twice = 2;                     // error: redefinition of 'twice'
int changed;
long changed;                      // error: conflicting types
int kind;
typedef int kind;                  // error: different kind of symbol
typedef int name;
typedef long name;                 // error: different type
static int hidden;
int hidden;                        // error: follows a static one
int shown;
static int shown;                  // error: follows a non-static one
extern int per_thread;
_Thread_local int per_thread;      // error: thread-local
struct never tentative;            // error: incomplete type
int one_element[];                 // warning: one element

int negative[-1];                  // error: negative
int fractional[1.5];               // error: integer type
void voids[2];                     // error: incomplete type 'void'
int functions[2](void);            // error: function type
int huge[1L << 61];                // error: larger than the limit
int varying[twice];                // error: variably modified type at file scope
int qualified[const 2];            // error: outermost array of a parameter
int returns_array(void)[2];        // error: cannot return the array type
void two_voids(void, int);         // error: only parameter
void same_name(int a, int a);      // error: redefinition of parameter
void stored(static int a);         // error: cannot be declared 'static'
void names(a, b);                  // warning: only in a function definition
void scoped(struct local *p);      // warning: inside a parameter list
void starred(int a[*]) {}          // error: only in a function prototype
void incomplete(struct never n) {} // error: incomplete type
void unlisted(a) int b; {}         // error: not in the parameter list // warning: defaults to 'int'
void counted(int, int);
void counted(a) int a; {}          // error: its prototype has 2

struct members {
	int a, a;                      // error: duplicate member
	struct members self;           // error: incomplete type
	int method(void);              // error: function type
	float real : 1;                // error: cannot have type 'float'
	int wide : 33;                 // error: exceeds the 32 bits
	int none : 0;                  // error: zero width
	int below : -1;                // error: negative width
	int tail[];                    // error: not at the end
	struct { int real; };          // error: duplicate member
	static int shared;             // error: cannot be declared 'static'
};
struct members { int again; };     // error: redefinition of 'struct members'
union members *wrong;              // error: different kind of type
struct alone { int only[]; };      // error: no other named member
union flexible { int a, b[]; };
enum { MOST = 2147483647, MORE };  // error: overflows
enum { FROM_OBJECT = twice };      // error: integer constant expression
enum { REPEATED, REPEATED };       // error: redefinition

void block(int n) {
	int n;                         // error: redefinition of 'n'
	extern int given = 1;          // error: cannot have an initializer
	static int fixed[n];           // error: variable length
	extern int (*linked)[n];       // error: cannot have linkage
	static void inner(void);       // error: cannot be declared 'static'
	_Thread_local int local;       // error: must also be 'static' or 'extern'
	int unsized[];                 // error: incomplete type
	void nested(void) {}           // error: nested functions are not supported
	nested();
}

void completes(void) { extern int elsewhere[4]; }
extern int elsewhere[];
int size = sizeof elsewhere;       // error: incomplete type

void declares_in_a_block(void) { long far_away(); }
void calls_undeclared(void) { far_away(); } // warning: implicit declaration // error: conflicts with one in another block
