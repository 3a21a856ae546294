// Each association is compared with the others, so their number is limited.
#define X4(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define X64(...) X4(X4(X4(__VA_ARGS__)))
int n = _Generic(0, X64(X64(char: 0)), int: 1); // error: limit of 4096
