int twice(int n) {
	if ((n > 0) && (n < 10) {
		return 2 * n;
	}
	return 0;
}
