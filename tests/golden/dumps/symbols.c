// flags: -M
#include <stddef.h>

struct packet {
	char kind;
	double sent;
	unsigned urgent : 1, : 2, hops : 6;
	union { short code; char text[3]; };
	struct packet *next;
	char last;
};
struct opaque;
enum level { LOW = -1, HIGH };
typedef struct packet Packet;

extern size_t limit;
static _Thread_local Packet *current;
void drop(struct opaque *what);

static inline int count(const Packet *p)
{
	static long calls;
	register int n = 0;
	for (; p; p = p->next) {
		char copy[n + 1];
		n += sizeof copy;
	}
	return n + calls++;
}
