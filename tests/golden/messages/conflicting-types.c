int scale(int value, int factor);

int scale(int value, double factor) {
	return value * factor;
}
