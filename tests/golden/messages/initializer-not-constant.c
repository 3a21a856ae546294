int size(void);

int capacity = size();
int table[capacity];
