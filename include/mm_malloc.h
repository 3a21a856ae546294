/* Aligned allocation, for <xmmintrin.h>. */

#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED

#include <stdlib.h>

extern int posix_memalign(void **, size_t, size_t);

static __inline__ void *_mm_malloc(size_t __size, size_t __alignment)
{
	void *__block;
	/* posix_memalign requires at least the alignment of a pointer. */
	if (__alignment == 1 || __alignment == 2 || __alignment == 4)
		__alignment = sizeof __block;
	return posix_memalign(&__block, __alignment, __size) ? (void *)0 : __block;
}

static __inline__ void _mm_free(void *__block)
{
	free(__block);
}

#endif
