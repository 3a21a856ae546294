/* CHECK prints the condition and exits with status 1 if the condition is false. */
#ifndef CHECK
#define CHECK(...) \
  ((__VA_ARGS__) ? (void)0 \
                 : (__builtin_printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), __builtin_exit(1)))

/* OPAQUE returns x through a volatile load, which prevents constant folding. */
#define OPAQUE(x) (*(volatile __typeof__(x) *)&(__typeof__(x)){x})
#endif
