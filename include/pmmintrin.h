/* SSE3. */

#ifndef _PMMINTRIN_H_INCLUDED
#define _PMMINTRIN_H_INCLUDED

#include <emmintrin.h>

enum { __zcc_pmmintrin };

#define _MM_DENORMALS_ZERO_OFF 0x00
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (bits))

#endif
