// flags: -std=c23
#include <string.h>

static const char file_prefix[] = {
#embed __FILE_NAME__ limit(8) suffix(, 0)
};

int main(void) { return sizeof file_prefix != 9 || strcmp(file_prefix, "// flags") != 0; }
