/* Bit-fields as wide as an integer type, declared through a typedef with another alignment. */
typedef int underaligned_int __attribute__((aligned(1)));
typedef short overaligned_short __attribute__((aligned(8)));

_Static_assert(_Alignof(struct { underaligned_int a : 32; }) == 4, "");
_Static_assert(_Alignof(struct { underaligned_int a : 16; }) == 2, "");
_Static_assert(_Alignof(struct { char c; underaligned_int a : 32; }) == 1, "");
_Static_assert(sizeof(struct { char c; overaligned_short a : 8; }) == 8, "");
_Static_assert(sizeof(struct { char c; overaligned_short a : 7; }) == 16, "");

int main(void) { return 0; }
