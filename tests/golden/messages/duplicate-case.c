enum colour { RED, GREEN, BLUE = 1 };

int code(enum colour c) {
	switch (c) {
	case RED:
	case GREEN:
		return 1;
	case BLUE:
		return 2;
	}
	return 0;
}
