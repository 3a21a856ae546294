// flags: -Wextra -Wpedantic -Wstrict-prototypes -Wredundant-decls -Wcast-qual -Wconversion
// Builds that make errors of these warnings count on gcc's silence here.

#define SAY(format, ...) say(format, ##__VA_ARGS__)

enum kind { plain };
enum kind;

int say(const char *, ...);
int hello(void);
int hello() { return SAY("hello"); }
int lone() { return 0; } // warning: not a prototype

int greet(void);
int greet(void) __attribute__((alias("hello")));

unsigned long mix(unsigned char a, unsigned char b, unsigned long n) {
  static const char name[] = "zcc";
  unsigned difference = a - b;
  unsigned char low = n % 256;
  say((char *)&name);
  return difference + low;
}
