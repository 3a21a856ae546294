package amd64_test

import (
	"regexp"
	"testing"

	"zcc/codegen"
)

func TestVectorCode(t *testing.T) {
	const prologue = `#include <immintrin.h>
		typedef int V __attribute__((vector_size(16)));
		typedef float F __attribute__((vector_size(16)));
		#define AVX2 __attribute__((target("avx2")))
	`
	for source, expected := range map[string]string{
		"int f(void) { V x = {1, 2, 3, 4}; return (x * x + (x << 2) - (x > 2))[2]; }":                      `mov \$22,%eax`,
		"int f(void) { return _mm_cvtsi128_si32(_mm_madd_epi16(_mm_set1_epi16(3), _mm_set1_epi16(-7))); }": `mov \$-42,%eax`,
		"int f(void) { F x = {1, 2, 3, 4}; return __builtin_convertvector(x / 0.25f, V)[1]; }":             `mov \$8,%eax`,
		"int f(int a, int b) { V x = {a, b, a, b}; return __builtin_shuffle(x + 0, (V){3, 2, 1, 0})[0]; }": `mov %esi,%eax`,
		"V f(V x) { V m = {1, 2, 3, 0}; return __builtin_shuffle(__builtin_shuffle(x, m), m); }":           `pshufd \$78,[^;]*`,
		"V f(V x, V y) { return ~x & y; }":                                                                           `pandn [^;]*`,
		"__m128i f(__m128i x, __m128i y) { return _mm_packs_epi32(x, y); }":                                          `packssdw [^;]*`,
		"void f(__m128i *p, __m128i x) { _mm_storel_epi64(p, x); }":                                                  `movsd %xmm0,\(%rdi\)`,
		"AVX2 __m128i f(__m128i *p) { return _mm_cvtepu8_epi16(_mm_loadl_epi64(p)); }":                               `vpmovzxbw \(%rdi\),%xmm0`,
		"AVX2 __m256 f(float *p) { return _mm256_set1_ps(*p); }":                                                     `vbroadcastss \(%rdi\),%ymm0`,
		"AVX2 __m256i f(__m256i x, __m256i *p) { return _mm256_min_epu16(x, _mm256_loadu_si256(p)); }":               `vpminuw \(%rdi\),[^;]*`,
		"AVX2 __m256d f(__m128i x) { return _mm256_cvtepi32_pd(x); }":                                                `vcvtdq2pd %xmm0,%ymm0`,
		"__attribute__((optimize(\"rounding-math\"))) F f(void) { F x = {1, 2, 4, 5}; return x / (F){3, 3, 3, 3}; }": `.*divps [^;]*`,
	} {
		if actual := compileInstructions(t, prologue+source, optionsForLevel(codegen.O2)); !regexp.MustCompile("^" + expected + "; ret$").MatchString(actual) {
			t.Errorf("%s\n  actual %s\nexpected %s", source, actual, expected)
		}
	}
}
