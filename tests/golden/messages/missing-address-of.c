struct config {
	int level;
};

void load(struct config *out);
void count(int *out);

void start(void) {
	struct config c;
	int n;
	load(c);
	count(n);
}
