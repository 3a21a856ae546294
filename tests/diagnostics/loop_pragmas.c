// A loop pragma must precede a loop, and the count of "unroll" is a small constant.
#define COUNT 4
enum { TWO = 2 };

#pragma GCC ivdep // error: for, while or do statement expected
int at_file_scope;

void loops(int *a, int n) {
#pragma GCC unroll COUNT
#pragma GCC ivdep
#pragma GCC novector
	for (int i = 0; i < n; i++) a[i] = i;
	if (n)
		_Pragma("GCC unroll TWO * sizeof(int)") do a[n] = 0; while (--n);
#pragma GCC novector
	for (;;) break;

#pragma GCC ivdep // error: for, while or do statement expected after '#pragma GCC ivdep'
	a[0] = 1;
#pragma GCC unroll 2 // error: for, while or do statement expected
	label: while (n) n--;
#pragma GCC unroll 65535 // error: must be from 0 to 65534
	while (n) n--;
#pragma GCC unroll -1 // error: must be from 0 to 65534
	while (n) n--;
#pragma GCC unroll n // error: integer constant expression
	while (n) n--;
#pragma GCC unroll 2 3 // error: expected end of line
	while (n) n--;
#pragma GCC unroll 2
	for (;;) break; // error: missing loop condition
	goto label;
#pragma GCC novector // error: for, while or do statement expected
}
