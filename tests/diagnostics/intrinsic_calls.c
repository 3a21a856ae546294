#include <emmintrin.h>

void misuse(__m128i x, __m128 y, const char *name)
{
	_mm_add_epi32(x); // error: too few arguments to '_mm_add_epi32'
	_mm_add_epi32(x, y); // error: '_mm_add_epi32'
	(void)&_mm_add_epi32; // error: can only be called
	_mm_abs_epi8(x); // warning: implicit declaration
	__builtin_cpu_supports("sse9"); // error: does not support the CPU model or feature "sse9"
	__builtin_cpu_is(name); // error: must be a string literal
}
