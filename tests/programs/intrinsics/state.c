/* The intrinsics whose results depend on more than their operands. */
#include <cpuid.h>
#include <stdint.h>
#include <x86intrin.h>
#include "../check.h"

static __attribute__((noinline)) int round_to_int(float x) { return _mm_cvtss_si32(_mm_set_ss(x)); }

static void test_rounding_mode(void)
{
	unsigned saved = _mm_getcsr();
	CHECK(_MM_GET_ROUNDING_MODE() == _MM_ROUND_NEAREST);
	_MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
	volatile int up = round_to_int(OPAQUE(2.25f));
	CHECK(_MM_GET_ROUNDING_MODE() == _MM_ROUND_UP);
	__builtin_ia32_ldmxcsr(saved);
	CHECK(up == 3 && round_to_int(OPAQUE(2.25f)) == 2);
}

static void test_timestamp_counter(void)
{
	unsigned long long before = __rdtsc();
	_mm_pause();
	__builtin_ia32_pause();
	CHECK(before != 0 && __builtin_ia32_rdtsc() != before);

	unsigned a, b, c, d, processor = -1;
	if (__get_cpuid(0x80000001, &a, &b, &c, &d) && d >> 27 & 1)
		CHECK(__rdtscp(&processor) != before && processor != -1u);
}

__attribute__((target("xsave"))) static long long read_xcr0(void) { return _xgetbv(0); }

static void test_cpu_identification(void)
{
	unsigned a, b, c, d;
	__builtin_cpu_init();
	CHECK(__get_cpuid(0, &a, &b, &c, &d));
	CHECK(!__builtin_cpu_is("intel") == (b != signature_INTEL_ebx));
	CHECK(!__builtin_cpu_is("amd") == (b != signature_AMD_ebx));
	CHECK(!__get_cpuid(0x7fffffff, &a, &b, &c, &d));

	__cpuid(1, a, b, c, d);
	CHECK(d & bit_SSE2 && __builtin_cpu_supports("sse2") > 0);
	CHECK(!(c & bit_SSE4_2) == !__builtin_cpu_supports("sse4.2"));
	CHECK(!(c & bit_MOVBE) == !__builtin_cpu_supports("movbe"));
	if (c & bit_OSXSAVE)
		CHECK((read_xcr0() & 3) == 3);
	if (__get_cpuid_count(7, 0, &a, &b, &c, &d))
		CHECK(!(b & bit_SHA) == !__builtin_cpu_supports("sha"));
}

static void test_aligned_allocation(void)
{
	for (size_t alignment = 1; alignment <= 4096; alignment *= 2) {
		char *block = _mm_malloc(100, alignment);
		CHECK(block && (uintptr_t)block % alignment == 0);
		_mm_prefetch(block, _MM_HINT_T0);
		_mm_free(block);
	}
}

int main(void)
{
	test_rounding_mode();
	test_timestamp_counter();
	test_cpu_identification();
	test_aligned_allocation();
}
