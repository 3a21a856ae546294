// Without options only the default warnings are given, until a pragma asks for more.
int must(void) __attribute__((warn_unused_result));

int *quiet(int a, int b) {
	int unused, unset;
	if (a = b) a == unset;
	must();    // warning: ignoring the result
	return &a; // warning: function returns the address of local parameter 'a'
}

#pragma GCC diagnostic warning "-Wswitch-enum"
#pragma GCC diagnostic warning "-Wswitch-default"
#pragma GCC diagnostic warning "-Wfloat-equal"
#pragma GCC diagnostic error "-Wreturn-type"
enum side { LEFT, RIGHT };

int strict(enum side s, double d) {
	switch (s) { case LEFT: default: break; } // warning: has no case for 'RIGHT'
	switch (d == 1) { case 1: return 1; }     // warning: no 'default' label // warning: comparing floating-point values with '==' is unsafe
} // error: control reaches the end
