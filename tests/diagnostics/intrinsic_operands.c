#include <immintrin.h>

__m128i misuse(__m128i x, int n)
{
	x = _mm_shuffle_epi8(x, x); // error: '_mm_shuffle_epi8' requires target feature 'ssse3'
	x = _mm_shuffle_epi32(x, n); // error: argument 2 of '_mm_shuffle_epi32' must be a constant from 0 to 255
	return _mm_insert_epi16(x, n, 8); // error: argument 3 of '_mm_insert_epi16' must be a constant from 0 to 7
}
