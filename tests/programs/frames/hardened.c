// flags: -fstack-protector-strong -fstack-clash-protection -fcf-protection -fno-plt
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "../check.h"

#define DEFINE_FILL_FUNCTION(name, size) \
  __attribute__((noinline)) int name(int n, int count) { \
    char buffer[size]; \
    memset(OPAQUE(&buffer[0]), 7, count); \
    return buffer[0] + buffer[count - 1]; \
  }
DEFINE_FILL_FUNCTION(fill_small, 16)
DEFINE_FILL_FUNCTION(fill_few_pages, 10000)
DEFINE_FILL_FUNCTION(fill_many_pages, 300000)
DEFINE_FILL_FUNCTION(fill_vla, n)

int main(void) {
  CHECK(fill_small(0, 16) == 14 && fill_few_pages(0, 10000) == 14 && fill_many_pages(0, 300000) == 14);
  CHECK(fill_vla(9, 9) == 14 && fill_vla(50000, 50000) == 14);

  if (fork() == 0) {
    close(2);
    fill_small(0, OPAQUE(32));
    _exit(0);
  }
  int status;
  wait(&status);
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}
