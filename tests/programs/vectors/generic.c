#include "../check.h"

typedef int v4i __attribute__((vector_size(16)));
typedef float v4f __attribute__((vector_size(16)));
typedef unsigned char v4b __attribute__((vector_size(4)));
typedef long v8l __attribute__((vector_size(64)));
#define CHECK_LANES(T, x, ...) CHECK(!__builtin_memcmp((T[]){x}, &(T){__VA_ARGS__}, sizeof(T)))

static v4f scale_vector(v4f v, float factor) { return v * factor; }
static v8l double_vector(v8l v) { return v + v; }

int main(void) {
  v4i a = {1, -2, 3, OPAQUE(4)}, order = {7, 0, 9, 2};
  CHECK_LANES(v4i, a * a - 1, 0, 3, 8, 15);
  CHECK_LANES(v4i, a >> 1 ^ ~a, -2, -2, -3, -7);
  CHECK_LANES(v4i, a > 1, 0, 0, -1, -1);
  CHECK_LANES(v4i, __builtin_shuffle(a, -a, order), -4, 1, -2, 3);
  CHECK_LANES(v4i, __builtin_shufflevector(a, a, 3, 2, 5, 4), 4, 3, -2, 1);
  CHECK_LANES(v4f, scale_vector(__builtin_convertvector(a, v4f), 0.5f), 0.5, -1, 1.5, 2);
  a[OPAQUE(2)] += 10;
  CHECK(a[2] == 13 && ((v4i)(v4f){1})[0] == 0x3f800000);
  v4b bytes = (v4b)OPAQUE(0x01020380);
  CHECK((int)(bytes + bytes) == 0x02040600 && double_vector((v8l){0, 0, 0, 0, 0, 0, 0, 21})[7] == 42);
}
