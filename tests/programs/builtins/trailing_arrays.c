// flags: -D_FORTIFY_SOURCE=2
// An array that is the last member of a structure, or in a union, extends to the end of the enclosing object.
#include <string.h>
#include "../check.h"

struct text { int length; char bytes[1]; };
struct { char first[4], second[4]; } pair;
union word { long value; char bytes[2]; };

static _Alignas(8) char pool[40];

int main(void) {
    CHECK(__builtin_object_size(((struct text *)pool)->bytes, 1) == 36);
    CHECK(__builtin_object_size(((union word *)pool)->bytes, 1) == 40);
    CHECK(__builtin_object_size(pair.first, 1) == 4);
    strcpy(((struct text *)pool)->bytes, OPAQUE(&"longer than one"[0]));
    CHECK(pool[4] == 'l');
}
