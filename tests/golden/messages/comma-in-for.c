int sum(int n) {
	int total = 0, i;
	for (i = 0, i < n, i++)
		total += i;
	return total;
}
