struct point {
	int x, y;
};

int sum(struct point *p, struct point q) {
	return p.x + q->y;
}
