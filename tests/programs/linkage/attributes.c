#include "../check.h"

static int order;
__attribute__((constructor(200))) static void construct_second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void construct_first(void) { order = order * 10 + 1; }

static int return_seven(void) { return 7; }
int aliased_function(void) __attribute__((alias("return_seven")));
extern int undefined_weak(void) __attribute__((weak));
static int undefined_weakref(void) __attribute__((weakref("nowhere")));
extern unsigned long get_length(const char *) asm("strlen");

static int (*resolve_ifunc(void))(void) { return return_seven; }
int indirect_function(void) __attribute__((ifunc("resolve_ifunc")));

__attribute__((section("zcc_table"), used)) static const int entry = 3;
extern const int __start_zcc_table[];

static struct link { struct link *self; const char *text; int *third; } link = {&link, "abc" + 1, (int[]){1, 2, 3} + 2};

static int increment_counter(void) { static int n = 10; return n++; }

int main(void) {
  CHECK(order == 12 && aliased_function() == 7 && indirect_function() == 7 && !undefined_weak && !undefined_weakref && get_length("four") == 4);
  CHECK(__start_zcc_table[0] == 3 && link.self == &link && *link.text == 'b' && *link.third == 3);
  CHECK(increment_counter() == 10 && increment_counter() == 11);
}
