/* The predecessor of <stdarg.h>; GNU C no longer supports it either. */

#error "<varargs.h> is obsolete; use <stdarg.h>"
