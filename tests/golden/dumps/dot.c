// flags: -T -M --dump-format=dot
struct node { struct node *next; };
int f(struct node *n) { return n->next < n && "\\n<"; }
