// flags: -Wall -Wextra
#include <assert.h>
#include <string.h>

static int lonely;             // warning: unused variable 'lonely'
static const int limit = 3;    // warning: unused constant 'limit'
static void idle(void) {}      // warning: unused function 'idle'
static void promised(void);    // warning: declared but never defined
static inline void spare(void) {}
static void kept(void) __attribute__((used));
static void kept(void) {}
static void target(void) {}
void other(void) __attribute__((alias("target")));

int must(void) __attribute__((warn_unused_result));
[[nodiscard("it may fail")]] int should(void);
void release(int *);

int locals(int ignored, int reset, int excused __attribute__((unused))) { // warning: unused parameter 'ignored' // warning: parameter 'reset' is set but not used
	int never;            // warning: unused variable 'never'
	int stored, list[2];  // warning: 'stored' is set but not used // warning: 'list' is set but not used
	typedef int word;     // warning: unused typedef 'word'
	typedef int byte;
	byte measured, chained, dropped;
	int guard __attribute__((cleanup(release)));
	reset = 1;
	stored = 1, list[0] = 2;
	measured = 1;
	(void)dropped;
	__typeof__(measured) result = chained = 3;
again:                        // warning: unused label 'again'
	return result;
}

void values(int i, int *p, volatile int *port, const char *s) {
	i == 1;          // warning: statement has no effect
	values;          // warning: statement has no effect
	*p++;            // warning: the value computed is not used
	i = (i + 1, 2);  // warning: left operand of the comma
	strlen(s);       // warning: the result of 'strlen' is not used
	*port;
	i && must();
	assert(i);
	must();          // warning: ignoring the result of 'must'
	(void)must();    // warning: ignoring the result of 'must'
	should();        // warning: 'nodiscard': it may fail
	(void)should();
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
static int hidden;
#pragma GCC diagnostic pop

typedef int guard __attribute__((unused));
typedef guard lock;
void guarded(void) { guard a; lock b; }
