int compute(int n);

int main(void) {
	return comptue(3);
}
