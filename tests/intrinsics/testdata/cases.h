/* Declarations shared by the generated cases and main.c. */

#include <x86intrin.h>

struct test_case {
	const char *name;
	void (*run)(void);
};

/* Inputs, which main.c rewrites before each run of a case. */
extern _Alignas(64) unsigned char operands[32][64];
extern _Alignas(64) unsigned char memory[512];
extern _Alignas(32) int indices32[8];
extern _Alignas(32) long long indices64[4];

/* These add a result to the case's digest. Which NaN an operation propagates can depend on the
   operand order, which the compiler chooses, so record_floats and record_doubles canonicalize NaNs. */
void record_bytes(const void *result, int size);
void record_floats(const void *result, int size);
void record_doubles(const void *result, int size);

#define OPERAND(type, i) (*(type *)operands[i])
#define MEMORY(i) ((void *)(memory + 192 + 64 * (i)))

/* The operand, forced into a register so that its load cannot be folded into the instruction. */
#define REGISTER_OPERAND(type, i, constraint) ({ type value = OPERAND(type, i); __asm__("" : constraint(value)); value; })

#define RECORD(record_function, size, x) do { __auto_type result = (x); record_function(&result, size); } while (0)
