// A brace too few or too many is one error, and the functions after it are checked.
int unclosed(int n) {
	if (n) { // note: this '{' is unmatched
		n++;
	return n;
}

int second(int n) { return n; } // error: defined inside another
int third(int n) { return second(n) + absent; } // error: undeclared identifier 'absent'

int closed_twice(int n) {
	if (n)
		n++;
	} // note: closes the function prematurely
	while (n) // error: 'while' statement outside a function
		n--;
out:
	(void)third(n);
	return n;
}

int unopened(int n) // error: expected '{'
	int twice = 2 * n;
	return twice;
}

struct pair { // note: to match this '{'
	int a, b; // error: expected '}'

static int last(struct pair p) { return unopened(p.a) + p.c; } // error: no member named 'c'
