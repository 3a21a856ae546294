struct packet {
	char kind;
	double sent;
	unsigned urgent : 1, hops : 6;
};
