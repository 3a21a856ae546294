// flags: -Wconversion -Wdouble-promotion
void take(unsigned);

char narrow(long l, int i, unsigned u, char c, double d, float f) {
	i = l;          // warning: conversion from 'long' to 'int' may change the value
	take(i);        // warning: conversion from 'int' to 'unsigned int' may change the sign
	i = u;          // warning: may change the sign
	i = d;          // warning: conversion from 'double' to 'int' may change the value
	f = 0.1;        // warning: conversion from 'double' to 'float'
	f = i;          // warning: conversion from 'int' to 'float'
	d = f * 2.0;    // warning: implicit conversion from 'float' to 'double'
	f = 0.5, d = f, i = 2.0, l = u, d = i;
	c = i & 0x7f, c = c + 1, c = u >> 25, c = i < l, i = (int)l;
	take(i & 1);
	return i;       // warning: conversion from 'int' to 'char'
}
