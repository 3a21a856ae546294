// flags: --dump-tokens
#define N 0x10
char s[N] = "text";
