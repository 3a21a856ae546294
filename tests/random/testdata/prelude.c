// Declarations shared by all generated programs. System headers are not included, to save compile time.
int printf(const char *, ...), fflush(void *), fork(void), wait(int *);
unsigned alarm(unsigned);
void _exit(int);

typedef signed char i8; typedef unsigned char u8; typedef short i16; typedef unsigned short u16;
typedef int i32; typedef unsigned u32; typedef long i64; typedef unsigned long u64;
typedef float f32; typedef double f64; typedef long double f80;
struct record { i8 a; u16 b; i32 c; u32 d; i64 e; u32 bits : 7; i32 sbits : 11; u32 v[2]; f64 f; };
#define FOR_EACH_TYPE(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64) X(f32) X(f64) X(f80)
#define DECLARE_ARRAY(T) T a_##T[16];
FOR_EACH_TYPE(DECLARE_ARRAY)
static struct record records[4];
static union { u64 all; u32 w[2]; u8 b[8]; } pun;
static u32 g0; i64 g1; _Thread_local u16 thread_variable;
static u64 checksum; static int call_budget;
static void hash_value(u64 x) { checksum = (checksum ^ x) * 0x100000001b3 + (checksum >> 29); }
static i64 truncate_float(f80 x) { return x > -1e15 && x < 1e15 ? (i64)(x * 16) : x != x ? 7 : x > 0; }
static inline u32 rotate32(u32 x, u32 n) { return x << (n & 31) | x >> (-n & 31); }
static inline u64 rotate64(u64 x, u32 n) { return x >> (n & 63) | x << (-n & 63); }
static inline i32 min_i32(i32 x, i32 y) { return x < y ? x : y; }
static inline u64 max_u64(u64 x, u64 y) { if (x > y) return x; return y; }
static inline u64 multiply_high(u64 x, u64 y) { return (unsigned __int128)x * y >> 64; }
static inline i32 multiply_checked(i32 x, i32 y) { i32 r; return __builtin_mul_overflow(x, y, &r) ? -1 : r; }
static inline int count_leading_zeros(u64 x) { return x ? __builtin_clzl(x) : 64; }
static inline int count_trailing_zeros(u32 x) { return x ? __builtin_ctz(x) : 32; }
static inline i32 abs_i16(i16 x) { return x < 0 ? -x : x; }
#define FILL_ARRAY(T) for (int i = 0; i < 16; i++) hash_value(i), a_##T[i] = (i64)checksum >> (i * 4);
#define HASH_ARRAY(T) for (int i = 0; i < 16; i++) hash_value((T)0.5 ? truncate_float(a_##T[i]) : (u64)a_##T[i]);
static void print_checksum(void) {
  FOR_EACH_TYPE(HASH_ARRAY)
  for (struct record *r = records; r < records + 4; r++)
    hash_value(r->a + r->b), hash_value(r->c), hash_value(r->d), hash_value(r->e), hash_value(r->bits + r->sbits), hash_value(r->v[1]), hash_value(truncate_float(r->f));
  hash_value(g0), hash_value(g1), hash_value(pun.all), hash_value(thread_variable);
  printf(" %lx", checksum);
}

// Helpers of the memory functions, for each element type. Those with local arrays are inlining
// candidates, whose stack slots may then overlap with the caller's.
#define DEFINE_HELPERS(T) \
  __attribute__((noinline)) static void increment_##T(T *p) { ++*p; } \
  __attribute__((noinline)) static T load_##T(const T *p) { return *p; } \
  static inline T *select_##T(int condition, T *p, T *q) { return condition ? p : q; } \
  static inline T copy_through_array_##T(T x, long j, long k) { T a[4]; a[j] = x; return a[k]; } \
  static inline T increment_in_array_##T(T x, int condition) { \
    T a[2], b[2], *p = condition ? a : b; \
    *p = x; increment_##T(p); return *p; \
  }
DEFINE_HELPERS(u8) DEFINE_HELPERS(u16) DEFINE_HELPERS(u32) DEFINE_HELPERS(u64)
__attribute__((noipa)) static void escape_pointer(void *p) {}
struct offset_record { u32 tag; u64 offset; };

// Calls a memory function with several trip counts and condition masks.
__attribute__((noipa)) static void call_memory_function(u64 function(int, u32, long, long, u32)) {
  for (int i = 0; i < 12; i++) hash_value(function(1 + i % 4, checksum >> 20, i & 1, i & 1, 3 + i));
  printf(" %lx", checksum);
}

// Prints one line: the seed, the checksums of its program, and the wait status. The child process
// gives each program fresh global variables, and confines a crash or an infinite loop to its seed.
static void run_program(int seed, void program(void)) {
  enum { timeout_seconds = 5 };
  printf("%d:", seed);
  fflush(0);
  int status = -1;
  if (fork() == 0) {
    alarm(timeout_seconds);
    checksum = seed;
    FOR_EACH_TYPE(FILL_ARRAY)
    program();
    fflush(0);
    _exit(0);
  }
  wait(&status);
  printf(" status=%d\n", status);
}
