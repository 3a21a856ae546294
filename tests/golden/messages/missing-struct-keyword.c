struct node {
	int value;
	node *next;
};

int second(node *list) {
	return list->next->value;
}
