int main(void) {
	int count = 0;
	long count = 1;
	return 0;
}
