// flags: -Wlarger-than=2000 -Wvla-larger-than=1000 -Walloca-larger-than=1000
#include <alloca.h>

void fill(void *);

char at_limit[2000];
char over_limit[2001]; // warning: size of 'over_limit' is 2001 bytes

void declare_locals(void) {
  int words[501]; // warning: size of 'words' is 2004 bytes
  fill(words);
}

void allocate_unbounded(unsigned count, unsigned char small_count) {
  char unbounded[count]; // warning: variable length array may exceed the limit of 1000 bytes
  char bytes[small_count], masked[count & 127];
  long words[small_count]; // warning: variable length array may exceed
  fill(alloca(count)); // warning: 'alloca' may exceed
  fill(alloca(1001)); // warning: 'alloca' exceeds
  fill(alloca(1000));
}

void allocate_bounded(unsigned count) {
  if (count > 100) return;
  int words[count];
  fill(alloca(count * 4));
}

#pragma GCC diagnostic warning "-Walloca"
void allocate_forbidden(void) { fill(alloca(1)); } // warning: use of 'alloca'
