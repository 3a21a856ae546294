#define AREA(r) ((r).width * (r).height)

struct circle {
	int width;
};

int size(struct circle c) {
	return AREA(c);
}
