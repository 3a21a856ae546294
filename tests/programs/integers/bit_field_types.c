// In _Generic and switch, a bit-field has an integer type of its own width, as in gcc.
// flags: -w
#include "../check.h"

static struct {
  unsigned long wide : 40;
  long signed_wide : 40, word : 32;
  unsigned byte : 8, full : 32;
  int narrow : 3;
  _Bool flag : 1;
} s;

#define HAS_TYPE(x, type) _Generic(x, type: 1, default: 0)

int main(void) {
  CHECK(!HAS_TYPE(s.narrow, int) && !HAS_TYPE(s.narrow = 1, int) && !HAS_TYPE(s.wide, unsigned long));
  CHECK(HAS_TYPE(s.byte, unsigned char) && HAS_TYPE(s.word, int) && HAS_TYPE(s.full, unsigned));
  CHECK(HAS_TYPE(s.flag, _Bool) && HAS_TYPE(+s.narrow, int));

  int matches = 0;
  s.wide = OPAQUE(-1);
  switch (s.wide) { case -1: matches++; }
  s.signed_wide = OPAQUE(-2);
  switch (s.signed_wide) { case 0xfffffffffe: matches++; }
  CHECK(matches == 2);
}
