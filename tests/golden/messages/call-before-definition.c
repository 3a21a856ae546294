int main(void) {
	return half(4) > 1;
}

double half(int n) {
	return n / 2.0;
}
