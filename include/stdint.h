/* Integer types (C17 7.20): the C library's, if there is one. */

#ifndef __ZCC_STDINT_H
#define __ZCC_STDINT_H

#if __STDC_HOSTED__ && __has_include_next(<stdint.h>)
#include_next <stdint.h>
#else
#include <stdint-gcc.h>
#endif

#endif
