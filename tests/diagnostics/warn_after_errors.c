// flags: -Wall -Wextra
// A function with errors still gets the warnings that they cannot have caused.
int printf(const char *, ...);
void *memset(void *, int, unsigned long);

int mixed(int n, int only_in_errors) {
	int a[2], set_in_error;
	printf("%s\n", n);            // warning: expects type 'char *'
	missing = only_in_errors;     // error: undeclared
	if (n = 1)                    // warning: assignment used as a condition
		a[2] = 0;                 // warning: array subscript 2 is above the bounds of 'int[2]'
	set_in_error = n +;           // error: expected
	printf("%d %d\n", n n);       // error: expected
	memset(a);                    // error: too few arguments
	printf("%s\n", missing);
	if (set_in_error)
		return n                  // error: expected ';'
}

int whole(void) {
	int unused; // warning: unused variable
}               // warning: control reaches the end
