void reset(void);

int main(void) {
	int status = reset();
	return status;
}
