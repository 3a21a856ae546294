/* The interface of libtsan. */
#ifndef SANITIZER_TSAN_INTERFACE_H
#define SANITIZER_TSAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* A release happens before each later acquire of the same address. */
void __tsan_acquire(void *);
void __tsan_release(void *);

/* Annotations for custom mutexes, and their flags. */
enum {
    __tsan_mutex_linker_init = 0x001,
    __tsan_mutex_write_reentrant = 0x002,
    __tsan_mutex_read_reentrant = 0x004,
    __tsan_mutex_read_lock = 0x008,
    __tsan_mutex_try_lock = 0x010,
    __tsan_mutex_try_lock_failed = 0x020,
    __tsan_mutex_recursive_lock = 0x040,
    __tsan_mutex_recursive_unlock = 0x080,
    __tsan_mutex_not_static = 0x100,
    __tsan_mutex_try_read_lock = __tsan_mutex_read_lock | __tsan_mutex_try_lock,
    __tsan_mutex_try_read_lock_failed = __tsan_mutex_try_read_lock | __tsan_mutex_try_lock_failed
};
void __tsan_mutex_create(void *, unsigned);
void __tsan_mutex_destroy(void *, unsigned);
void __tsan_mutex_pre_lock(void *, unsigned);
void __tsan_mutex_post_lock(void *, unsigned, int);
int __tsan_mutex_pre_unlock(void *, unsigned);
void __tsan_mutex_post_unlock(void *, unsigned);
void __tsan_mutex_pre_signal(void *, unsigned);
void __tsan_mutex_post_signal(void *, unsigned);
void __tsan_mutex_pre_divert(void *, unsigned);
void __tsan_mutex_post_divert(void *, unsigned);

/* Accesses to the objects of an uninstrumented library. */
void *__tsan_external_register_tag(const char *);
void __tsan_external_register_header(void *, const char *);
void __tsan_external_assign_tag(void *, void *);
void __tsan_external_read(void *, void *, void *);
void __tsan_external_write(void *, void *, void *);

/* Fibers. */
enum { __tsan_switch_to_fiber_no_sync = 1 };
void *__tsan_get_current_fiber(void);
void *__tsan_create_fiber(unsigned);
void __tsan_destroy_fiber(void *);
void __tsan_switch_to_fiber(void *, unsigned);
void __tsan_set_fiber_name(void *, const char *);

void __tsan_flush_memory(void);

/* The program may define these. */
void __tsan_on_initialize(void);
int __tsan_on_finalize(int);

#endif
