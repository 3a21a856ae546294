// flags: -Wall -Wformat-security
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

void say(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *translate(const char *) __attribute__((format_arg(1)));
void join(const char *, ...) __attribute__((sentinel));
enum color { RED };

void right(int i, long l, size_t n, char *s, double d, long double q, uint64_t u, wchar_t *w, va_list list) {
	static const char fixed[] = "text";
	printf("%d %u %#x %c %hhd %ld %zu %-5.2s %p %%", i, i, i, i, i, l, n, s, (void *)s);
	printf("%*.*f %Lg %" PRIu64 " %ls %lc %n %m %d", i, i, d, q, u, w, *w, &i, RED);
	printf("%2$s %1$d %1$*1$x", i, s);
	printf(i ? "%d" : "none", i);
	printf(fixed);
	vprintf("%d %s", list);
	vprintf(s, list);
	scanf("%d %*d %lf %9s %[^]%d] %ms %hhd %zu", &i, &d, s, s, &s, s, &n);
	join(s, s, NULL);
}

void wrong(int i, long l, char *s, double d, const int *c) {
	printf("%d", l);       // warning: format '%d' expects type 'int', but argument 2 has type 'long'
	printf("%lld", l);     // warning: expects type 'long long'
	printf("%s", i);       // warning: expects type 'char *'
	printf("%f", i);       // warning: expects type 'double'
	printf("%zu", i);      // warning: expects type 'size_t'
	printf("%*d", l, i);   // warning: the '*' in format '%*d'
	printf("%d %s", i);    // warning: format '%s' expects a matching argument of type 'char *'
	printf("%d", i, i);    // warning: does not use argument 3
	printf("%2$d", i, i);  // warning: does not use argument 2
	printf("%1$d %d", i);  // warning: mixes numbered and unnumbered
	printf("100%");        // warning: incomplete conversion
	printf("%y", i);       // warning: unknown conversion "%y"
	printf("%hs", s);      // warning: length modifier 'h'
	printf("%#d", i);      // warning: the '#' flag does not apply
	printf("%-05d", i);    // warning: the '0' flag is ignored
	printf("%--d", i);     // warning: repeated '-' flag
	printf("%.3c", i);     // warning: a precision does not apply
	printf("a\0%d", i);    // warning: embedded null character in the format string
	printf("");            // warning: zero-length format string
	printf("%s", (char *)0); // warning: null pointer
	printf(NULL);          // warning: must not be null
	printf(s);             // warning: not a string literal
	printf("first line\n"
	       "\x41\101%d\n", // warning: argument 2 has type 'double'
	       d);
	say(1, translate("%s"), d); // warning: argument 3 has type 'double'
	scanf("%d", i);        // warning: expects type 'int *'
	scanf("%f", &d);       // warning: expects type 'float *'
	scanf("%d", c);        // warning: writes through argument 2
	scanf("%[a", s);       // warning: incomplete conversion
	join(s, s, 0);         // warning: missing sentinel in call to 'join'; expected a null pointer
}

void library(long *p, char *s, int n) {
	char buffer[8];
	memset(p, 0, sizeof *p);
	memcpy(&p, s, sizeof p);
	memcpy(&s, s, sizeof s);
	memset(p, 0, sizeof p);    // warning: size argument of 'memset' is the size of the pointer ('long *'), not of the object it points to
	strncpy(s, "", sizeof(s)); // warning: size argument of 'strncpy' is the size of the pointer ('char *'), not of the object it points to
	memset(p, n, 0);           // warning: swapped
	strcpy(s, NULL);           // warning: argument 2 of 'strcpy' must not be null
	strcpy(buffer, "1234567");
	strcpy(buffer, "12345678"); // warning: 'strcpy' writing 9 bytes overflows 'buffer', which has size 8
	free(buffer);              // warning: 'free' is called on 'buffer', which is not a heap object
}
