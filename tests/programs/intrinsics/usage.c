/* Intrinsics as programs use them: in macros, wrappers, loops and functions with their own target. */
#include <immintrin.h>
#include "../check.h"

#define HAS_LANES(x, ...) (_mm_movemask_epi8(_mm_cmpeq_epi8(x, _mm_setr_epi32(__VA_ARGS__))) == 0xffff)

/* The unselected operand of ?: may have an immediate that is out of range. */
#define SHIFT(x, n) ((n) < 0 ? _mm_srli_si128(x, -(n)) : _mm_slli_si128(x, n))

/* This is never called, so its non-constant immediate and its disabled extension are not errors. */
static inline __m128i align_unused(__m128i x, int n) { return _mm_alignr_epi8(x, x, n); }

static inline __attribute__((always_inline)) __m128i shuffle_lanes(__m128i x, const int order)
{
#ifdef __OPTIMIZE__
	return _mm_shuffle_epi32(x, order);
#else
	return _mm_shuffle_epi32(x, _MM_SHUFFLE(0, 1, 2, 3));
#endif
}

#pragma GCC push_options
#pragma GCC target("avx2")
static int sum_array(const int *numbers, int count)
{
	__m256i total = _mm256_setzero_si256();
	for (int i = 0; i < count; i += 8)
		total = _mm256_add_epi32(total, _mm256_loadu_si256((const __m256i *)(numbers + i)));
	_mm256_zeroupper();
	__m128i half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256(total, 1));
	half = _mm_hadd_epi32(half, half);
	return _mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
}

static int gather_with_one_register(const int *numbers)
{
	__m128i all = _mm_set1_epi32(OPAQUE(-1));
	return _mm_extract_epi32(_mm_mask_i32gather_epi32(all, numbers, all, all, 4), 3);
}
#pragma GCC pop_options

int main(void)
{
	__m128i x = _mm_setr_epi32(OPAQUE(1), 2, 3, 4);
	CHECK(HAS_LANES(SHIFT(x, 4), 0, 1, 2, 3));
	CHECK(HAS_LANES(SHIFT(x, -8), 3, 4, 0, 0));
	CHECK(HAS_LANES(shuffle_lanes(x, _MM_SHUFFLE(0, 1, 2, 3)), 4, 3, 2, 1));
	CHECK(HAS_LANES(_mm_slli_epi32(x, 256), 0, 0, 0, 0));
	CHECK(HAS_LANES(_mm_slli_epi32(x, OPAQUE(2)), 4, 8, 12, 16));

	__m128 a = _mm_setr_ps(0, 1, 2, 3), b = a + 4, c = b + 4, d = c + 4;
	_MM_TRANSPOSE4_PS(a, b, c, d);
	CHECK(HAS_LANES(_mm_cvtps_epi32(a), 0, 4, 8, 12) && HAS_LANES(_mm_cvtps_epi32(b), 1, 5, 9, 13));
	CHECK(HAS_LANES(_mm_cvtps_epi32(c), 2, 6, 10, 14) && HAS_LANES(_mm_cvtps_epi32(d), 3, 7, 11, 15));

	/* Vector loads and stores may alias objects of any type. */
	int numbers[17] = {0};
	for (int i = 0; i < 16; i += 4)
		_mm_storeu_si128((__m128i *)(numbers + 1 + i), _mm_add_epi32(x, _mm_set1_epi32(i)));
	CHECK(numbers[1] == 1 && numbers[16] == 16);
	if (__builtin_cpu_supports("avx2"))
		CHECK(sum_array(numbers + 1, 16) == 136 && gather_with_one_register(numbers + 6) == 5);
}
