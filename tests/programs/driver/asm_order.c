// File-scope assembly is emitted before the functions that follow it.
__asm__(".macro load_seven reg\n mov $7, \\reg\n.endm");

int main(void)
{
	int n;
	__asm__("load_seven %0" : "=r"(n));
	return n != 7;
}
