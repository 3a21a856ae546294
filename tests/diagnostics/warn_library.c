// A program's own declaration of a library function must agree with the library.
int strlen(const char *); // warning: conflicting types for library function 'strlen'
char memcpy();            // warning: conflicting types for library function 'memcpy'
float sqrt(float);        // warning: conflicting types for library function 'sqrt'
void *malloc();
int puts(char *);
int printf(const char *, ...);
static int exp(int n) { return n; }
