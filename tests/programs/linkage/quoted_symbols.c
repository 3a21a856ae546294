// Names that need quotes in assembly.
int spaced __asm__("é x") = 1, sum __asm__("a+b") = 2, hash __asm__("a#b") = 3;
int rax = 4, label __asm__("1f") = 5, dollar __asm__("$a") = 6;
int *volatile addresses[] = {&spaced, &sum, &hash, &rax, &label, &dollar};

int sum_variables(void) __asm__("/* total (é) */");
int sum_variables(void) { return spaced + sum + hash + rax + label + dollar; }

int main(void) {
	for (int i = 0; i < 6; i++)
		*addresses[i] *= 2;
	return sum_variables() != 42;
}
