/* The functions that every sanitizer runtime exports. */
#ifndef SANITIZER_COMMON_INTERFACE_DEFS_H
#define SANITIZER_COMMON_INTERFACE_DEFS_H

#include <stddef.h>
#include <stdint.h>

/* Reports. */
void __sanitizer_set_report_path(const char *);
const char *__sanitizer_get_report_path(void);
void __sanitizer_set_report_fd(void *);
void __sanitizer_report_error_summary(const char *);
void __sanitizer_set_death_callback(void (*)(void));
int __sanitizer_acquire_crash_state(void);
void __sanitizer_print_stack_trace(void);
void __sanitizer_print_memory_profile(size_t, size_t);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
void __sanitizer_symbolize_global(void *, const char *, char *, size_t);
int __sanitizer_get_module_and_offset_for_pc(void *, char *, size_t, void **);

typedef struct {
    int coverage_sandboxed;
    intptr_t coverage_fd;
    unsigned int coverage_max_block_size;
} __sanitizer_sandbox_arguments;
void __sanitizer_sandbox_on_notify(__sanitizer_sandbox_arguments *);

/* Checked accesses that need no alignment. */
uint16_t __sanitizer_unaligned_load16(const void *);
uint32_t __sanitizer_unaligned_load32(const void *);
uint64_t __sanitizer_unaligned_load64(const void *);
void __sanitizer_unaligned_store16(void *, uint16_t);
void __sanitizer_unaligned_store32(void *, uint32_t);
void __sanitizer_unaligned_store64(void *, uint64_t);

/* Containers whose unused capacity is poisoned. */
void __sanitizer_annotate_contiguous_container(const void *, const void *, const void *, const void *);
int __sanitizer_verify_contiguous_container(const void *, const void *, const void *);
const void *__sanitizer_contiguous_container_find_bad_address(const void *, const void *, const void *);

/* Stack switches. */
void __sanitizer_start_switch_fiber(void **, const void *, size_t);
void __sanitizer_finish_switch_fiber(void *, const void **, size_t *);

/* A fuzzer defines these to see the operands and results of string comparisons. */
void __sanitizer_weak_hook_memcmp(void *, const void *, const void *, size_t, int);
void __sanitizer_weak_hook_memmem(void *, const void *, size_t, const void *, size_t, void *);
void __sanitizer_weak_hook_strcmp(void *, const char *, const char *, int);
void __sanitizer_weak_hook_strcasecmp(void *, const char *, const char *, int);
void __sanitizer_weak_hook_strncmp(void *, const char *, const char *, size_t, int);
void __sanitizer_weak_hook_strncasecmp(void *, const char *, const char *, size_t, int);
void __sanitizer_weak_hook_strstr(void *, const char *, const char *, char *);
void __sanitizer_weak_hook_strcasestr(void *, const char *, const char *, char *);

#endif
