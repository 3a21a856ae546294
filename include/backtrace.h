/* The interface of gcc's libbacktrace; link with -lbacktrace. */

#ifndef BACKTRACE_H
#define BACKTRACE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct backtrace_state;

/* The first argument of each callback is the caller's data pointer. A nonzero result stops the trace. */
typedef void (*backtrace_error_callback)(void *, const char * /* message */, int /* errno */);
typedef int (*backtrace_full_callback)(void *, uintptr_t /* pc */, const char * /* file */, int /* line */,
                                       const char * /* function */);
typedef int (*backtrace_simple_callback)(void *, uintptr_t /* pc */);
typedef void (*backtrace_syminfo_callback)(void *, uintptr_t /* pc */, const char * /* symbol */,
                                           uintptr_t /* address */, uintptr_t /* size */);

struct backtrace_state *backtrace_create_state(const char *__executable, int __is_threaded, backtrace_error_callback, void *);
int backtrace_full(struct backtrace_state *, int __skipped_frames, backtrace_full_callback, backtrace_error_callback, void *);
int backtrace_simple(struct backtrace_state *, int __skipped_frames, backtrace_simple_callback, backtrace_error_callback, void *);
void backtrace_print(struct backtrace_state *, int __skipped_frames, FILE *);
int backtrace_pcinfo(struct backtrace_state *, uintptr_t __pc, backtrace_full_callback, backtrace_error_callback, void *);
int backtrace_syminfo(struct backtrace_state *, uintptr_t __address, backtrace_syminfo_callback, backtrace_error_callback, void *);

#endif
