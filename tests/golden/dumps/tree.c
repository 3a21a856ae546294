// flags: -T -w
// Every kind of node is here; see TestEveryNodeKind in package dump.
#include <stdarg.h>

typedef struct point { int x, y; unsigned flag : 1; } Point;
enum mode { SLOW, FAST = 4 };
_Static_assert(sizeof(Point) == 12, "padded");
static const Point corners[3] = {[1 ... 2] = {.y = -FAST}};
int later(const char *, ...);
__asm__(".globl marker");

double all(int n, Point *p, ...)
{
	_Complex double z = 1.5 + 2i;
	int grid[n], total = 0;
	va_list rest;
	va_start(rest, p);
	for (int i = 0; i < n; i++)
		if (p->flag)
			continue;
		else
			total += grid[i];
	while (!total)
		break;
	do ; while (0);
	switch (n) {
	case 1 ... 3:
		goto *&&done;
	default:
		goto done;
	}
	total = n ? later("é\n\377", L"w\x1" "1", (Point){1}.x) : ({ n; });
	total = (long)(int (*)[n])p;
	__asm__("inc %0" : "+r"(total) : [count] "r"(n) : "cc");
done:
	return __real__ z + undeclared;
}
