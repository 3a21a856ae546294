int counter;
counter = 5;
for (int i = 0; i < 3; i++) {
	counter++;
}
