// The debugger shows a value of every kind of type.
#include <stdarg.h>
#include <stddef.h>

enum color { RED, GREEN = 5, BLUE = -2 };
enum { UNNAMED = 0x80000000u };
typedef struct node {
    struct node *next;
    const char *volatile name;
    union {
        int integer;
        unsigned char bytes[4];
    };
    struct completed_later *completed;
    struct never_completed *opaque;
} Node;
struct bits {
    unsigned low : 3;
    int : 2;
    int negative : 7;
    unsigned long wide : 40;
    _Bool flag : 1;
};
struct __attribute__((packed)) packed_record {
    char c;
    long l;
    short rest[];
};
struct only_cast { int first, second; };
typedef int int_vector __attribute__((vector_size(16)));
typedef const Node ConstNode;

Node tail = {.name = "tail", .integer = 0x01020304};
static Node head = {&tail, "head"};
struct bits bits = {5, -3, 1ul << 39, 1};
struct packed_record packed_record = {'t', -9};
const short matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
_Thread_local int per_thread = 77;
struct completed_later { double d; };

static int get_first_argument(int count, ...) {
    va_list args;
    va_start(args, count);
    int total = va_arg(args, int);
    va_end(args);
    return total;
}

int main(void) {
    enum color color = BLUE;
    signed char small = -4;
    unsigned long long large = -1;
    __int128 huge = (__int128)1 << 100;
    float f = 1.5f;
    double d = -0.25;
    long double ld = 3.125L;
    double _Complex z = __builtin_complex(1.0, 2.0);
    _Bool is_true = UNNAMED;
    _Atomic int counter = 3;
    int_vector lanes = {1, 2, 3, 4};
    size_t size = sizeof head;
    int (*call)(int, ...) = get_first_argument;
    ConstNode *restrict const_node = &head;
    void *raw = (struct only_cast *)&lanes;
    return call(1, 0);
    // (gdb) print color => BLUE
    // (gdb) print (int)GREEN => 5
    // (gdb) print/x UNNAMED => 0x80000000
    // (gdb) print small => -4 '\374'
    // (gdb) print large => 18446744073709551615
    // (gdb) print huge => 1267650600228229401496703205376
    // (gdb) print f => 1.5
    // (gdb) print d => -0.25
    // (gdb) print ld => 3.125
    // (gdb) print z => 1 + 2i
    // (gdb) print is_true => true
    // (gdb) print counter => 3
    // (gdb) print lanes => {1, 2, 3, 4}
    // (gdb) whatis size => type = size_t
    // (gdb) print call => (int (*)(int, ...)) 0x… <get_first_argument>
    // (gdb) whatis get_first_argument => type = int (int, ...)
    // (gdb) whatis const_node => type = ConstNode * restrict
    // (gdb) whatis ConstNode => type = const Node
    // (gdb) print *const_node->next => {next = 0x0, name = 0x… "tail", {integer = 16909060, bytes = "\004\003\002\001"}, completed = 0x0, opaque = 0x0}
    // (gdb) whatis head.name => type = const char * volatile
    // (gdb) ptype *head.completed => type = struct completed_later { double d; }
    // (gdb) ptype *head.opaque => type = struct never_completed { <incomplete type> }
    // (gdb) print *(struct only_cast *)raw => {first = 1, second = 2}
    // (gdb) print bits => {low = 5, negative = -3, wide = 549755813888, flag = true}
    // (gdb) print packed_record.l => -9
    // (gdb) whatis packed_record.rest => type = short []
    // (gdb) print matrix => {{1, 2, 3}, {4, 5, 6}}
    // (gdb) whatis matrix => type = const short [2][3]
    // (gdb) print per_thread => 77
}
