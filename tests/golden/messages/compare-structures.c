struct point {
	int x, y;
};

int same(struct point a, struct point b) {
	return a == b;
}
