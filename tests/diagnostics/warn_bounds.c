// flags: -Wall
int values[10], *addresses[11];
struct packet { int marker[0]; int length; char data[0]; char alias[0]; };
struct list { int count; int items[1]; };
int readValue(void);

int readZeroLength(struct packet *p) {
    return p->marker[0] // warning: subscript of the interior zero-length array 'marker'
        + p->data[4] + p->alias[4] + (&p->marker[0] == &p->length);
}

void iterate(struct list *list) {
    for (int i = 0; i <= 10; i++)
        values[i] = 0; // warning: the loop runs until 'i' is 10, which is above the bounds of 'int[10]'
    for (int i = 0; i < 10; i++)
        values[i] = 0;
    for (int i = 0; i <= 10; i++)
        addresses[i] = &values[i];
    for (int i = 0; i < 20; i++)
        if (i < 10)
            values[i] = 0;
    for (int i = 0; i < 20; i++)
        values[i] = readValue();
    for (int i = 0; i < 20; i++)
        list->items[i] = 0;
}
