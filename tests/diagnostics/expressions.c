// The constraints of C17 6.5.
struct pair { int a; unsigned flag : 1; const int fixed; };
struct opaque;
enum later;
int one(int);
void nothing(void);
struct opaque make(void);
void take(struct opaque);

void postfix(int i, int *p, double d, struct pair s, struct opaque *o, void (*f)(void)) {
	i[i];          // error: cannot subscript a value of type 'int'
	p[d];          // error: must be an integer
	o[0];          // error: pointer to incomplete type 'struct opaque'
	f[0];          // error: pointer to a function
	i();           // error: not a function
	one();         // error: too few arguments to 'one'
	one(1, 2);     // error: too many arguments to 'one'
	one(s);        // error: incompatible types when passing 'struct pair' as 'int'
	one(nothing());// error: cannot be used as a value
	make();        // error: incomplete return type
	take(1);       // error: incomplete type 'struct opaque'
	i.a;           // error: not a structure or union
	p->a;          // error: not a pointer to a structure
	s.missing;     // error: no member named 'missing'
	o->a;          // error: incomplete type
	1++;           // error: cannot increment an expression that is not an lvalue
	s.fixed--;     // error: cannot decrement read-only member 'fixed'
	o++;           // error: pointer to incomplete type
	(struct opaque){0}; // error: compound literal cannot have type
	(int[i]){0};   // error: compound literal cannot have type
}

void unary(register int r, int *p, double d, struct pair s, struct opaque *o) {
	&r;            // error: register variable 'r'
	&s.flag;       // error: bit-field 'flag'
	&(d + 1);      // error: not an lvalue
	*d;            // error: not a pointer
	-p;            // error: unary '-'
	~d;            // error: unary '~'
	!s;            // error: unary '!'
	sizeof s.flag; // error: bit-field
	sizeof *o;     // error: incomplete type
	_Alignof(int[]); // error: incomplete type
	(int)s;        // error: cannot cast 'struct pair' to 'int'
	(double)p;     // error: cannot cast
	(int *)d;      // error: cannot cast
	(int[2])p;     // error: cannot cast
	(enum later)1; // error: incomplete type
	(char)p;       // warning: different size
}

void binary(int i, int *p, long *q, double d, _Complex double z, struct pair s) {
	d % 2;         // error: binary '%'
	p * 2;         // error: binary '*'
	p + p;         // error: binary '+'
	i - p;         // error: binary '-'
	p - q;         // error: binary '-'
	d << 1;        // error: binary '<<'
	z < z;         // error: binary '<'
	p == d;        // error: binary '=='
	s && i;        // error: binary '&&'
	p == q;        // warning: distinct pointer types
	p < 1;         // warning: pointer and an integer
	s ? 1 : 2;     // error: a scalar is required
	i ? s : i;     // error: type mismatch
	i ? p : q;     // warning: pointer type mismatch
	i ? p : 1;     // warning: pointer/integer type mismatch
	i / 0;         // warning: division by zero
	i << 32;       // warning: not less than the 32 bits
	i >> -1;       // warning: negative
	2147483647 + 1; // warning: integer overflow
	0 ? 1 / 0 : sizeof(1 << 40);
}

void assignment(int i, int *p, const int *c, long *q, struct pair s, struct pair t, char a[2][2]) {
	i + 1 = 2;     // error: not an lvalue
	a[0] = a[1];   // error: cannot assign to an array
	*c = 1;        // error: read-only location
	s = t;         // error: has a read-only member
	p = 1.0;       // error: incompatible types when assigning
	i += p;        // error: binary '+'
	p *= 2;        // error: binary '*'
	p -= p;        // error: binary '-'
	p = c;         // warning: discards the 'const' qualifier
	p = q;         // warning: incompatible pointer types
	p = i;         // warning: makes a pointer from an integer
	i = p;         // warning: makes an integer from a pointer
	**a = 300;     // warning: changes the value from 300 to 44
	s.flag = 2u;   // warning: changes the value from 2 to 0
}

void generic(int i) {
	_Generic(i, long: 1);                   // error: not compatible with any
	_Generic(i, int: 1, signed: 2);         // error: two associations
	_Generic(i, default: 1, default: 2);    // error: duplicate 'default'
	_Generic(i, void: 1, int: 2);           // error: complete object type
	_Generic(i, int(*)[i]: 1, default: 2);  // error: fixed size
}
