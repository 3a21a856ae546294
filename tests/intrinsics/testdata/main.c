/* Runs each case on the same sequence of operands, and prints a digest of its results. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cases.h"

_Alignas(64) unsigned char operands[32][64];
_Alignas(64) unsigned char memory[512];
_Alignas(32) int indices32[8];
_Alignas(32) long long indices64[4];

extern const struct test_case cases[];

static unsigned long digest, seed;

static unsigned long generate_random(void)
{
	seed = seed * 6364136223846793005 + 1442695040888963407;
	return seed ^ seed >> 29;
}

static void update_digest(unsigned long word)
{
	digest = (digest ^ word) * 0x9e3779b97f4a7c15;
	digest ^= digest >> 32;
}

void record_bytes(const void *result, int size)
{
	for (int i = 0; i < size; i += 8) {
		unsigned long word = 0;
		memcpy(&word, (const char *)result + i, size < 8 ? size : 8);
		update_digest(word);
	}
}

void record_floats(const void *result, int size)
{
	for (const float *x = result; size > 0; x++, size -= sizeof *x)
		record_bytes(isnan(*x) ? &(float){NAN} : x, sizeof *x);
}

void record_doubles(const void *result, int size)
{
	for (const double *x = result; size > 0; x++, size -= sizeof *x)
		record_bytes(isnan(*x) ? &(double){NAN} : x, sizeof *x);
}

enum kind { RANDOM, COUNTS64, COUNTS32, BOUNDARY_BYTES, LETTERS, FLOATS, DOUBLES, KIND_COUNT };

static double generate_float(void)
{
	static const double special_values[] = {0, -0.0, 1, -1, 0.5, 2.5, -3.5, 3e9, -1e19, 1e-40, INFINITY, -INFINITY, NAN};
	return generate_random() % 2 ? special_values[generate_random() % (sizeof special_values / sizeof *special_values)] : (int)generate_random() / 4096.0;
}

static unsigned long generate_word(enum kind kind)
{
	union { unsigned long word; unsigned char bytes[8]; float floats[2]; double real; } u = {generate_random()};
	switch (kind) {
	case COUNTS64:
		return u.word % 70;
	case COUNTS32:
		return u.word & 0x1f0000003f;
	case BOUNDARY_BYTES:
	case LETTERS:
		for (int i = 0; i < 8; i++)
			u.bytes[i] = (kind == BOUNDARY_BYTES ? "\0\0\0\1\x7f\x80\xff\xff" : "aabbcdz\0")[u.bytes[i] % 8];
		break;
	case FLOATS:
		u.floats[0] = generate_float();
		u.floats[1] = generate_float();
		break;
	case DOUBLES:
		u.real = generate_float();
		break;
	default:
	}
	return u.word;
}

static void fill_random(unsigned char *bytes, int size, enum kind kind)
{
	for (int i = 0; i < size; i += 8)
		memcpy(bytes + i, &(unsigned long){generate_word(kind)}, 8);
}

enum { ROUND_COUNT = 12 * KIND_COUNT };

static struct {
	unsigned char operands[sizeof operands], memory[sizeof memory];
} inputs[ROUND_COUNT];

int main(void)
{
	for (int round = 0; round < ROUND_COUNT; round++) {
		unsigned char *bytes = inputs[round].operands;
		int variant = round / KIND_COUNT % 4;
		fill_random(bytes, sizeof operands, round % KIND_COUNT);
		fill_random(inputs[round].memory, sizeof memory, round % KIND_COUNT);
		if (variant == 1)
			fill_random(bytes, sizeof *operands, RANDOM);
		for (int i = 0; variant == 2 && i < (int)sizeof *operands; i += 4)
			if (round < 4 * KIND_COUNT || generate_random() % 4)
				memcpy(bytes + sizeof *operands + i, bytes + i, 4);
	}
	for (const struct test_case *c = cases; c->name; c++) {
		digest = seed = 0;
		for (int round = 0; round < ROUND_COUNT; round++) {
			memcpy(operands, inputs[round].operands, sizeof operands);
			memcpy(memory, inputs[round].memory, sizeof memory);
			for (int i = 0; i < 8; i++)
				indices64[i / 2] = indices32[i] = (int)(generate_random() % 16) - 8;
			c->run();
			record_bytes(memory, sizeof memory);
		}
		printf("%s %016lx\n", c->name, digest);
		fflush(stdout);
	}
}
