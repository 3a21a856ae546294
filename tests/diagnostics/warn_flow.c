// flags: -Wall -Wextra
#include <assert.h>
#include <stdlib.h>

int next(void);
void use(int), fill(int *);
struct pair { int a, b; };

int ends(int i) { if (i) return 1; } // warning: control reaches the end of non-void function 'ends'
int breaks(void) { for (;;) if (next()) break; } // warning: control reaches the end
int loops(void) { while (1) if (next()) return 1; }
int aborts(int i) { if (i) return 1; abort(); }
int asserts(int i) { if (i) return 1; assert(!"reached"); }
int chooses(int i) { switch (i) { case 1: return 1; default: return 0; } }
int jumps(int i) { again: if (i--) return 1; goto again; }
int once(void) { do return 1; while (0); }
_Noreturn void stops(int i) { if (i) exit(1); } // warning: function 'stops' is declared 'noreturn' but can return
int main(void) {}
typedef void (*handler)(void) __attribute__((noreturn));
struct hooks { handler fail; };
int delegates(struct hooks *h) { h->fail(); }
int forever(int n) { return n * forever(n - 1); } // warning: infinite recursion: all paths through 'forever' call itself
int factorial(int n) { return n ? n * factorial(n - 1) : 1; }

void uninitialized(int n) {
	int a, sum, total, b, c, d, list[2];
	struct pair p;
	use(a);                          // warning: 'a' is used uninitialized
	for (int i = 0; i < n; i++) {
		sum += i;                // warning: 'sum' is used uninitialized
		total = total + i;       // warning: 'total' is used uninitialized
	}
	use(p.a + list[1]);              // warning: 'p' is used // warning: 'list' is used
	if (n) b = 1;                    // note: when this condition is false
	if (next()) use(0);
	use(b);                          // warning: 'b' may be used uninitialized
	switch (n) { case 1: c = 1; break; default: break; }
	use(c);                          // warning: 'c' may be used uninitialized
	if (next()) goto out;            // note: when this condition is true
	d = 1;
out:
	use(d);                          // warning: 'd' may be used uninitialized
}

void initialized(int n) {
	int a, b, c, d, e, f, previous, idiom = idiom;
	struct pair p;
	fill(&a);
	if (n) b = 1;
	if (n) use(b);
	if (n > 1 && (c = next())) use(c);
	if (n) d = 1; else abort();
	switch (n) { case 1: e = 1; break; case 2: e = 2; }
	for (int i = 0; i < n; i++) {
		if (i) use(previous);
		previous = i;
	}
	p.a = 1;
	goto later;
back:
	use(a + d + e + f + p.a + idiom);
	return;
later:
	f = 1;
	goto back;
}

void falls(int n) {
	switch (n) {
	case 0:
	case 1:
		use(1);
	case 2:          // warning: falls through
		use(2);
		/* FALLTHROUGH */
	case 3:
		use(3);  // falls thru
	case 4:
		use(4);
		__attribute__((fallthrough));
	case 5:
		if (next()) break;
	case 6:          // warning: falls through
		if (next()) return; else exit(1);
	case 7:
		use(7);
	default:
		break;
	}
}

enum color { RED, GREEN, BLUE };

void switches(enum color c, unsigned char u) {
	switch (c) { case RED: break; }            // warning: does not handle 'GREEN' and 'BLUE'
	switch (c) { case RED ... BLUE: break; }
	switch (c) { case 7: default: break; }     // warning: case value 7 is not in enumerated type 'enum color'
	switch (u) { case 256: break; }            // warning: outside the range
	switch (u > 1) { case 2: break; }          // warning: switch on a boolean value
	switch (u) { use(1); case 1: break; }      // warning: statement before the first label of a switch will never be executed
}

int *escapes(int n) {
	int list[2] = {0};
	static int lasting;
	if (n == 1) return &n;          // warning: address of local parameter 'n'
	if (n == 2) return list + 1;    // warning: address of local variable 'list'
	if (n == 3) return &(int){1};   // warning: address of a compound literal
	return &lasting;
}

void layout(int a, int b) {
	if (a);                 // warning: 'if' statement has an empty body
	if (a)                  // warning: dangling 'else' is ambiguous; it does not belong to this 'if'
		if (b) use(1);
	else use(2);
	if (a)
		use(1);
		use(2);         // warning: misleading indentation; this statement is not guarded by the preceding 'if'
	for (; a < b; a++);
		use(a);         // warning: misleading indentation; this statement is not guarded by the preceding 'for'
	if (b) use(1); use(2);  // warning: misleading indentation; this statement is not guarded by the preceding 'if'
}
