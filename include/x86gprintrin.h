/* The intrinsics that use only general registers: BMI, BMI2, LZCNT, rotations, carries and counters. */

#ifndef _X86GPRINTRIN_H_INCLUDED
#define _X86GPRINTRIN_H_INCLUDED

#include <popcntintrin.h>

enum { __zcc_x86gprintrin };

#endif
