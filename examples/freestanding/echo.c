/* A program with no C library, which prints its arguments.
 *
 *	zcc -ffreestanding -fno-pie -nostdlib -static -T link.ld echo.c -o echo
 */

enum { SYS_write = 1, SYS_exit = 60 };

static long syscall3(long number, long a, long b, long c)
{
	__asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
	return number;
}

static void print(const char *text)
{
	long length = 0;
	while (text[length])
		length++;
	syscall3(SYS_write, 1, (long)text, length);
}

/* The kernel leaves argc at the top of the stack, and argv after it. */
__asm__(".text\n"
	".globl _start\n"
	"_start:	mov %rsp, %rdi\n"
	"	call start\n");

void start(long *stack)
{
	int argc = stack[0];
	char **argv = (char **)(stack + 1);
	for (int i = 1; i < argc; i++) {
		print(argv[i]);
		print(i + 1 < argc ? " " : "\n");
	}
	syscall3(SYS_exit, 0, 0, 0);
}
