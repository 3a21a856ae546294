int first(int n) {
	if (n > 0) {
		return 1;
	return 0;
}

int second(void) {
	return first(2);
}
