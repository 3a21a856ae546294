int clamp(int value, int low, int high);

int main(void) {
	return clamp(1, 2) + clamp(1, 2, 3, 4);
}
