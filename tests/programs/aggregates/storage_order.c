#include "../check.h"

struct __attribute__((scalar_storage_order("big-endian"), packed)) header {
  unsigned version : 4;
  int delta : 12;
  short words[2];
  float ratio;
};

static struct header static_header = {4, -2, {0x0102, -2}, 1};

int main(void) {
  struct header h = {OPAQUE(4), -2, {0x0101, -2}, 1};
  h.words[0]++;
  CHECK(!__builtin_memcmp((void *)&h, "\x4f\xfe\x01\x02\xff\xfe\x3f\x80\0", sizeof h));
  CHECK(!__builtin_memcmp((void *)&h, (void *)&static_header, sizeof h));
  CHECK(h.version == 4 && h.delta == -2 && h.words[1] == -2 && h.ratio == 1);
}
