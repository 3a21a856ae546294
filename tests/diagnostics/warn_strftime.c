// flags: -Wall
#include <time.h>

void dates(char *out, const struct tm *when, const char *any) {
	strftime(out, 80, "%F %T %-d %_10B %Ey %Od %% %s", when);
	strftime(out, 80, any, when);
	strftime(out, 80, "%Y-%Q", when); // warning: unknown conversion "%Q"
	strftime(out, 80, "%Ed", when);   // warning: the 'E' modifier does not apply to conversion 'd'
	strftime(out, 80, "100%", when);  // warning: incomplete conversion
}
