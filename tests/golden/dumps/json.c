// flags: -T -M --dump-format=json
#include "../../../examples/gcd.c"
struct pair { char a; int b; } origin;
