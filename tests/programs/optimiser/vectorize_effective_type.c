/* A store changes the effective type of allocated memory, so no earlier access of another type may sink past it. */
#include <stdlib.h>
#include "../check.h"

#define NOINLINE __attribute__((noinline))
enum { COUNT = 64 };

NOINLINE void load_then_store(float *input, int *reused, float *restrict output, int count) {
  for (int i = 0; i < count; i++) {
    float x = input[i];
    reused[i] = i;
    output[i] = x;
  }
}

NOINLINE void gather_then_store(float *input, int *reused, float *restrict output, const int *restrict indices, int count) {
  for (int i = 0; i < count; i++) {
    float x = input[indices[i]];
    reused[i] = i;
    output[i] = x * x * x * x + x * x * 3 + x / 4;
  }
}

NOINLINE void load_then_store_unrolled(float *input, int *reused, float *restrict output, int value) {
  float a = input[0], b = input[1], c = input[2], d = input[3];
  reused[1] = value;
  output[0] = a * 3, output[1] = b * 3, output[2] = c * 3, output[3] = d * 3;
}

NOINLINE void store_then_store_unrolled(float *output, int *reused, const float *restrict input, int value) {
  output[0] = input[0] * 3, output[1] = input[1] * 3;
  reused[1] = value;
  output[2] = input[2] * 3, output[3] = input[3] * 3;
}

NOINLINE static void *fill_floats(float *buffer) {
  for (int i = 0; i < COUNT; i++)
    buffer[i] = i;
  return buffer;
}

int main(void) {
  void *buffer = malloc(COUNT * sizeof(float));
  float output[COUNT];
  int indices[COUNT];
  for (int i = 0; i < COUNT; i++)
    indices[i] = i;

  load_then_store(fill_floats(buffer), buffer, output, OPAQUE(COUNT));
  for (int i = 0; i < COUNT; i++)
    CHECK(output[i] == i);

  gather_then_store(fill_floats(buffer), buffer, output, indices, OPAQUE(COUNT));
  for (int i = 0; i < 32; i++)
    CHECK(output[i] == i * i * i * i + i * i * 3 + i / 4.0f);

  load_then_store_unrolled(fill_floats(buffer), buffer, output, OPAQUE(7));
  CHECK(output[1] == 3);

  store_then_store_unrolled(buffer, buffer, output, OPAQUE(7));
  CHECK(((int *)buffer)[1] == 7);
  free(buffer);
}
