int parse(int n) {
	if (n < 0)
		goto claenup;
	n++;
cleanup:
	return n;
}
