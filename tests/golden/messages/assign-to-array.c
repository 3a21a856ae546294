void rename_user(void) {
	char name[16];
	name = "nobody";
}
