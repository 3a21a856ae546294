// flags: -O2
#include <emmintrin.h>

__m128i misuse(__m128i x, int n)
{
	return _mm_shuffle_epi32(x, n); // error: must be a constant from 0 to 255
}
