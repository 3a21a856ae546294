int add(int a, int b);

int primes[] = {2, 3 5, 7};

int main(void) {
	return add(1 2);
}
