// The constraints of C17 6.8.
struct box { int a; };

int control(int n, double d, struct box b) {
	break;                  // error: not inside a loop or switch
	case 1:;                // error: not inside a switch
	if (b) {}               // error: a scalar is required
	switch (d) {}           // error: must be an integer
	switch (n) {
	case n:                 // error: integer constant expression
	case 1 ... 5:
	case 3:                 // error: duplicate case value 3
	default:
	default:                // error: more than one 'default'
		continue;           // error: not inside a loop
	}
	for (static int s;;) {} // error: only automatic variables
	if (n) int declared;    // error: not a statement
	return b;               // error: incompatible types when returning
	return;                 // warning: without a value
}

void jumps(int n) {
	goto nowhere;           // error: used but not defined
again:
again:                      // error: duplicate label
	goto inside;            // error: jump into the scope of 'array'
	{
		int array[n];
	inside:
		goto again;
	}
	switch (n) {
		typedef int row[n];
	case 0:;                // error: jump into the scope of 'row'
	}
	goto value;             // error: jump into a statement expression
	n = ({ value: 1; });
	goto *n;                // error: needs a pointer
	return n;               // warning: with a value
}
