typedef unsigned long length;

void measure(length *out);

int main(void) {
	int n;
	measure(&n);
	return n;
}
