// flags: -Wall
// Attributes on pointers to functions check the calls through them.
typedef int logger(const char *, ...) __attribute__((format(printf, 1, 2)));
logger declared;

struct operations {
	void (*print)(int, const char *, ...) __attribute__((format(printf, 2, 3)));
	int (*take)(int *, int *) __attribute__((nonnull(2), warn_unused_result));
};

void calls(struct operations *o, logger *log, int (*count)(void) __attribute__((warn_unused_result))) {
	int n = 0;
	o->print(1, "%d", n);
	o->print(1, "%s", n); // warning: expects type 'char *'
	log("%d");            // warning: format '%d' expects a matching argument of type 'int'
	(*log)("%f", n);      // warning: expects type 'double'
	declared("%s", n);    // warning: expects type 'char *'
	n = o->take(0, &n);
	n = o->take(&n, 0);   // warning: argument 2 of 'take' must not be null
	o->take(&n, &n);      // warning: ignoring the result of 'take'
	(void)count();        // warning: ignoring the result of 'count'
}

#define NUL '\0'
int ends(const char *s) {
	return s == 0 || *s == '\0' ||
		s == '\0' || // warning: pointer with a null character constant
		NUL != s;    // warning: pointer with a null character constant
}
