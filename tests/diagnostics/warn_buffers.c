// flags: -Wall -Wextra
#include <stdio.h>
#include <string.h>

char text[4];
int values[10];
struct record { char name[4]; int id; char tail[1]; } record;
__attribute__((nonstring)) char field[4];
extern char regionStart;
__attribute__((access(read_only, 1, 2))) void readInts(const int *, int count);

void overflow(struct record *p, const char *source, FILE *file) {
    memcpy(text + 2, source, 3);        // warning: 'memcpy' writing 3 bytes overflows 'text', which has size 2
    memset(&values[8], 0, 12);          // warning: overflows 'values', which has size 8
    strcpy(p->name, "long");            // warning: 'strcpy' writing 5 bytes overflows 'name'
    strncat(text, source, sizeof text); // warning: 'strncat' may write 5 bytes to 'text'
    snprintf(text, 8, "%s", source);    // warning: 'snprintf' may write 8 bytes to 'text'
    if (fgets(text, 64, file))          // warning: 'fgets' may write 64 bytes to 'text'
        memset(values, 0, 10);          // warning: is the number of elements of 'int[10]'

    memcpy(text + 2, source, 2);
    memcpy(record.name, source, 8);
    memcpy(p->name, source, 64);
    strcpy(p->tail, "long");
    memset(values, 0, sizeof values);
    if (sizeof text > 8)
        memcpy(text, source, 8);
}

void overread(char *destination) {
    memcpy(destination, text, 40); // warning: 'memcpy' reading 40 bytes overruns 'text'
    memcpy(destination, "abc", 5); // warning: overruns a string literal, which has size 4
    readInts(values, 11);          // warning: 'readInts' reading 44 bytes overruns 'values'
    readInts(values, 10);
    memcpy(destination, "abc", 4);
    memcpy(destination, &regionStart, 64);
}

int format(int id, const char *name) {
    sprintf(text, "item-%d", id);            // warning: 'sprintf' writing at least 7 bytes overflows 'text'
    sprintf(text, "%04x", id);               // warning: at least 5 bytes
    sprintf(text, "%d%%", -10);              // warning: at least 5 bytes
    sprintf(text, "%*s%.1s", 3, name, "ab"); // warning: at least 5 bytes
    snprintf(text, sizeof text, "id-%d", id); // warning: output of at least 5 bytes is always truncated to 4
    sprintf(text, "%d:%s%c", id, name, id);
    sprintf(text, "%x", 0xfff);
    sprintf(text, "%hhx", 0xffff);
    sprintf(text, "%.3s", "abcdef");
    snprintf(NULL, 0, "item-%d", id);
    return snprintf(text, sizeof text, "item-%d", id);
}

void copyWithoutTerminator(char *destination, const char *source, const char *name) {
    strncpy(destination, source, strlen(source)); // warning: no terminator is copied to 'destination'
    strncpy(text, name, sizeof text);             // warning: equals the size of 'text'
}
void copyAndTerminate(const char *name, const char *other) {
    strncpy(text, name, sizeof text);
    text[sizeof text - 1] = 0;
    strncpy(field, other, sizeof field);
}

int compareStrings(struct record *p) {
    return strcmp(text, "long") == 0 // warning: 'strcmp' never returns 0
        || !strcmp("long", p->name)  // warning: 'strcmp' never returns 0
        || strcmp(text, "abc") == 0 || strcmp(text, "long") < 0 || !strcmp(p->tail, "long");
}

void setKey(char key[16]);
void setKey(char key[32]); // warning: parameter 1 of 'setKey' is declared with bound 32, but previously with bound 16
void setRow(int count, int row[count]);
void setRow(int count, int *row); // warning: declared with no bound, but previously with a variable bound
typedef char Key[16];
void setAll(char first[], char second[8], Key third);
void setAll(char *first, char second[8], char third[16]);
