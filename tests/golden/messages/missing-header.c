int main(void) {
	uint32_t n = 0;
	bool done = false;
	printf("%u\n", n);
	return done;
}
