// A pragma that comes out of a macro covers the macro's arguments, and no more.
#define QUIETLY(code) \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Wint-conversion\"") \
    code \
    _Pragma("GCC diagnostic pop")

void f(int *p, int n) {
    QUIETLY(p = n;)
    p = n; // warning: pointer
#pragma GCC diagnostic error "-Wint-conversion"
    p = n; // error: pointer
}
