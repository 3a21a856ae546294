__attribute__((visibility("hidden"))) int get_hidden(void);
__attribute__((visibility("hidden"))) int get_hidden(void);
__attribute__((visibility("default"))) int get_hidden(void); // warning: different visibility

struct __attribute__((designated_init)) point { int x, y; };
struct point named = {.x = 1, .y = 2}, empty = {};
struct point list[] = {{.x = 1}, [2].y = 2};
struct point positional = {.x = 1, 2}; // warning: positional initialization
int copy_point(void) { struct point copy = named; return copy.x; }

__attribute__((no_reorder)) int ordered;                  // error: not supported
__attribute__((nodirect_extern_access)) extern int other; // error: not supported

#pragma STDC FP_CONTRACT OFF
#pragma STDC CX_LIMITED_RANGE ON
#pragma STDC FENV_ROUND FE_DYNAMIC
#pragma STDC FENV_ROUND FE_UPWARD     // error: not supported
#pragma STDC FLOAT_CONST_DECIMAL64 ON // error: not supported
#pragma scalar_storage_order middle   // warning: malformed
