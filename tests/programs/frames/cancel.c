/* A thread that exits or is canceled runs the cleanups of the frames that it unwinds. */
// flags: -fexceptions -pthread
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include "../check.h"

static char trace[32];
static void append_trace(char *c) { strncat(trace, c, 1); }
static void run_handler(void *c) { append_trace(c); }
static void trace_and_exit(char *c) { append_trace(c); pthread_exit(0); }
#define TRACED_VARIABLE(name) __attribute__((cleanup(append_trace))) char name = #name[0]

static inline __attribute__((always_inline)) void exit_thread(void) { pthread_exit(0); }

static void exit_in_loop(int n) {
  TRACED_VARIABLE(a);
  { TRACED_VARIABLE(b); }
  _Alignas(64) char buffer[n] __attribute__((cleanup(run_handler)));
  memset(buffer, 'r', n);
  for (int i = 0; i < 3; i++) {
    TRACED_VARIABLE(c);
    if (i == 1) exit_thread();
  }
  TRACED_VARIABLE(d);
}

static void call_without_active_cleanup(int n) {
  { TRACED_VARIABLE(e); }
  exit_in_loop(n);
}

static void *exit_in_callee(void *n) {
  TRACED_VARIABLE(f);
  call_without_active_cleanup(*(int *)n);
  return 0;
}

__attribute__((weak)) void *exit_in_cleanup(void *unused) {
  TRACED_VARIABLE(g);
  { __attribute__((cleanup(trace_and_exit))) char h = 'h'; }
  return unused;
}

static void *wait_for_cancellation(void *unused) {
  pthread_cleanup_push(run_handler, "i");
  pthread_cleanup_push(run_handler, "j");
  for (;;) pause();
  pthread_cleanup_pop(0);
  pthread_cleanup_pop(0);
  return unused;
}

int main(void) {
  pthread_t t;
  int n = 100;
  CHECK(!pthread_create(&t, 0, exit_in_callee, &n) && !pthread_join(t, 0));
  CHECK(!pthread_create(&t, 0, exit_in_cleanup, 0) && !pthread_join(t, 0));
  CHECK(!pthread_create(&t, 0, wait_for_cancellation, 0) && !pthread_cancel(t) && !pthread_join(t, 0));
  CHECK(!strcmp(trace, "ebccrafhgji"));
}
