/* POPCNT. */

#ifndef _POPCNTINTRIN_H_INCLUDED
#define _POPCNTINTRIN_H_INCLUDED

enum { __zcc_popcntintrin };

#endif
