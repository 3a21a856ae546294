struct rect {
	int width, height;
};

int area(const struct rect *r) {
	return r->width * r->heigth;
}
