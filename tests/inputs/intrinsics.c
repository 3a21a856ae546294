/* A small file whose compile time is dominated by <immintrin.h>. */
#include <immintrin.h>

int count_byte(const char *text, int blocks, char byte)
{
	int count = 0;
	for (int i = 0; i < blocks; i++) {
		__m128i block = _mm_loadu_si128((const __m128i *)text + i);
		count += __builtin_popcount(_mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_set1_epi8(byte))));
	}
	return count;
}
