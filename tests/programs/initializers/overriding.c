/* Overriding initializers of a union, and compound literals of variably modified types. */
#include "../check.h"

struct pair { char a, b; };
static struct { union { struct pair s; int i; } u; } same_member = {.u.i = -1, .u = {{1}}, .u.s.b = 2};
static struct { union { int i; struct pair s; } u; } other_member = {.u.s.a = 1, .u = {-1}, .u.s.b = 2};

int main(void) {
  CHECK(same_member.u.i == 0x201 && other_member.u.i == 0x200);

  int n = OPAQUE(3), rows[4][3];
  CHECK((int (*[2])[n++]){rows, rows + 1}[1] + 1 == rows + 2 && n == 4);
  CHECK(sizeof *(int (*)[n++]){} == 4 * sizeof(int) && n == 5);
}
