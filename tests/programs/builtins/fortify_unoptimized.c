/* glibc's fortified wrappers compile in functions with restricted optimization: optimize("O0") and setjmp callers. */
// flags: -D_FORTIFY_SOURCE=2 -Werror
#include <fcntl.h>
#include <setjmp.h>
#include <string.h>
#include <unistd.h>
#include "../check.h"

static jmp_buf jump_buffer;

__attribute__((optimize("O0"))) static int read_unoptimized(const char *path) {
  char c[2];
  int fd = open(path, O_RDONLY);
  return read(fd, c, sizeof c);
}

int main(void) {
  char text[8];
  volatile int iteration_count = 0;
  int size = OPAQUE(4), fd = open("/dev/zero", O_RDONLY);
  setjmp(jump_buffer);
  memset(text, 'x', sizeof text);
  CHECK(read(fd, text, size) == 4 && read(fd, text + 4, 3) == 3 && text[6] == 0 && text[7] == 'x');
  if (++iteration_count < 3) longjmp(jump_buffer, 1);
  CHECK(iteration_count == 3 && read_unoptimized("/dev/zero") == 2);
}
