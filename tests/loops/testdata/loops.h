// The interface between the generated loops and their harness.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

enum { array_count = 3, table_length = 256 };

// The values in an array. A small one has a magnitude of at most 1024, and is a multiple of 1/4.
enum contents { any_integers, small_integers, any_floats, small_floats };

// Iteration j accesses the elements from stride * j + min_offset to stride * j + max_offset.
struct array {
  int element_size;
  enum contents contents;
  int stride; // 0 for the function's parameter
  int min_offset, max_offset;
  _Bool is_guarded; // only the iterations below n / 2 access it
  _Bool may_overlap; // with the first array
};

struct loop {
  int seed;
  u64 (*function)(void *a, void *b, void *c, long n, long stride, u64 k);
  int min_trip_count, max_trip_count;
  struct array arrays[array_count];
};

extern const struct loop loops[];
extern const int loop_count;
extern i32 table[table_length];
extern u32 histogram[table_length];

// The bits of x. All NaNs are equal, since their sign and payload depend on the order of operands.
static inline u64 get_float_bits(f64 x) {
  union { f64 value; u64 bits; } pun = {x};
  return x != x ? 1 : pun.bits;
}
