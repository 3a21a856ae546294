int is_yes(char answer) {
	char no = "n";
	return answer == "y" && answer != no;
}
