int main(void) {
	int n = 3;
	whlie (n > 0) {
		n--;
	}
	retrun n;
}
