/* A cast between function pointer types takes effect even if only the parameter types differ. */
#include "../check.h"

static int add(double a, long b) { return a + b; }
static int (*cast_pointer)(char) = (int (*)(char))add;

int main(void) {
  CHECK(((int (*)(double, long))cast_pointer)(2, 3) == 5);
  CHECK(_Generic((int (*)(void))add, int (*)(void): 1, default: 0));
}
