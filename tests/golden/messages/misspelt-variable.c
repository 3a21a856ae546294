int sum(int count) {
	int total = 0;
	for (int i = 0; i < cuont; i++)
		total += cuont;
	return total;
}
