typedef char largest[__PTRDIFF_MAX__];
typedef short too_many[1L << 62];                          // error: too_many
struct sum { largest first; char second; };                // error: struct sum
struct twice { largest first, second, third; };            // error: struct twice
struct padded { int first; char rest[__PTRDIFF_MAX__ - 4]; }; // error: struct padded
