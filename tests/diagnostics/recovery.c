// Each mistake is reported once, and does not hide the next.
struct list { int value struct list *next; }; // error: expected ';'
enum state { IDLE BUSY };                     // error: expected ','
mystery first;                                // error: unknown type name 'mystery'
mystery second;                               // error: unknown type name
int table[] = {1, 2 3};                       // error: expected ',' or '}'
int broken(int a, int b;                      // error: expected ')'

int function(struct list *l, int n) {
	first.anything[second] = first(1, 2);
	n = absent + 1;                           // error: undeclared identifier 'absent'
	n = absent * l->next->value + BUSY;
	n = (n + ;                                // error: expected an expression
	n = table[n;                              // error: expected ']'
	if (n > ) n++;                            // error: expected an expression
	if n > 0) n++;                            // error: expected '('
	while (n { n--; }                         // error: expected ')'
	do n++; until (n);                        // error: expected 'while'
	switch (n) { case 1; break; }             // error: expected ':'
	l->;                                      // error: expected an identifier
	n = n ? 1;                                // error: expected ':'
	int = 3;                                  // error: expected an identifier
	return l                                  // error: expected ';' // warning: makes an integer from a pointer
}

// What is skipped after an error may have declared names, and what is cut short declares none.
int lost_comma(int a, long b char *c, int d) { return a + b + *c + d + e; } // error: expected ',' or ')' // error: undeclared identifier 'e'
int reference(float &f, int n);               // error: expected ',' or ')'
int reference(float *f, int n) { return lost_comma(n, *f, "", n); }
static const char *names[] == {"a", "b"}, *more; // error: expected ';'
typedef long (int) wide;                      // error: expected an identifier
static void unopened wide *l, int n) {       // error: expected ';'
	n = l->value;
}
int old_style(n) integer n; { return n; }     // error: unknown type name 'integer'

int statements(int n, int a[2]) {
	wide w = (wide)n + *names[0] + *more;
	unopened(0, w);
	n = (unheard_of)n;                        // error: unknown type name 'unheard_of'
	a = {1, 2};                               // error: expected an expression
	n = reference(0,, n);                     // error: expected an expression
	for (int i 0; i < n; i++) { break; }      // error: expected ';'
	for (n 0; n < 9; n++) continue;           // error: expected ';'
	for (n = 0; n < 9; n++;) continue;        // error: expected ')'
	fi (n) { n++; } else { n--; }             // warning: implicit declaration // error: expected ';'
	if (n) { n++; } esle { n--; }             // error: did you mean 'else'
#define PAIR(a, b) a + b
	n = PAIR(1);                              // error: requires 2 arguments
	retrun 1;                                 // error: did you mean 'return'
}

int skips(void) { return 1 2 + skipped; }     // error: expected ';'
int elsewhere(void) { return skipped; }       // error: undeclared identifier 'skipped'
