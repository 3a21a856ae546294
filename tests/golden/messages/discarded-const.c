void trim(char *text);

void show(const char *text) {
	trim(text);
}
