void forbidden(void) __attribute__((error("not here")));

void operands(int x) {
  asm("" : : "i"(x)); // error: impossible constraint
  asm("" : : "y"(x)); // error: constraint letter 'y'
  asm("%3" : : "r"(x)); // error: invalid operand number or name
  asm("" : : : "r99"); // error: unknown register name
  register int odd asm("r98"); // error: unknown register name
  register int pinned asm("rbx") = x;
  asm("" : : "r"(pinned) : "rbx"); // error: conflicts with the 'asm' clobber list
  if (0) forbidden();
  forbidden(); // error: not here
}
