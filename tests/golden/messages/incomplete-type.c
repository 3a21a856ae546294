struct handle;

int id(struct handle *h) {
	struct handle copy;
	return h->id + sizeof *h;
}
