// A name that the assembler would take for something else is refused.
int statement __asm__("a;b");   // error: asm label "a;b" is not a valid assembler symbol name
int operands __asm__("a,b");    // error: not a valid assembler symbol name
int quoted __asm__("a\"b");     // error: not a valid assembler symbol name
int escaped __asm__("a\\b");    // error: not a valid assembler symbol name
void lines(void) __asm__("a\nb"); // error: not a valid assembler symbol name
int reg __asm__("%rax");        // error: not a valid assembler symbol name
