int callee(int);
void release(int *);

int not_a_call(int x) { __attribute__((musttail)) return callee(x) + 1; } // error: not a call
int with_cleanup(int x) {
  int guard __attribute__((cleanup(release))) = 0;
  __attribute__((musttail)) return callee(x); // error: 'cleanup' function must run
}
int count_pointer(int *p) { return _Countof(p); } // error: requires a complete array type
int count_signed(int x) { return __builtin_clzg(x); } // error: an unsigned integer
void jump(int x) {
block: { for (;;) break block; } // error: does not name an enclosing loop
selection: switch (x) { default: continue selection; } // error: does not name an enclosing loop
  if (int y) {} // error: with an initializer
}
