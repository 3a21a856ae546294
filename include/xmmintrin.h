/* SSE. */

#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#include <mmintrin.h>

enum { __zcc_xmmintrin };

typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef float __v4sf __attribute__((__vector_size__(16)));

/* The locality of _mm_prefetch is in the low two bits. */
enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };

#define _MM_SHUFFLE(lane3, lane2, lane1, lane0) ((lane3) << 6 | (lane2) << 4 | (lane1) << 2 | (lane0))

#define _MM_TRANSPOSE4_PS(a, b, c, d) \
	do { \
		__m128 __a = (a), __b = (b), __c = (c), __d = (d); \
		__m128 __ab01 = _mm_unpacklo_ps(__a, __b), __ab23 = _mm_unpackhi_ps(__a, __b); \
		__m128 __cd01 = _mm_unpacklo_ps(__c, __d), __cd23 = _mm_unpackhi_ps(__c, __d); \
		(a) = _mm_movelh_ps(__ab01, __cd01); \
		(b) = _mm_movehl_ps(__cd01, __ab01); \
		(c) = _mm_movelh_ps(__ab23, __cd23); \
		(d) = _mm_movehl_ps(__cd23, __ab23); \
	} while (0)

/* The fields of MXCSR. */
#define _MM_EXCEPT_INVALID 0x01
#define _MM_EXCEPT_DENORM 0x02
#define _MM_EXCEPT_DIV_ZERO 0x04
#define _MM_EXCEPT_OVERFLOW 0x08
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))

#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))

#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))

#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))

/* Programs rely on these being included, as with gcc. */
#include <emmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

#endif
