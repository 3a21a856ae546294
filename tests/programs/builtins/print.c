#include "../check.h"
#include <stdio.h>
#include <string.h>

int main(void) {
  char text[64] = "";
  FILE *saved = stdout, *memory = fmemopen(text, sizeof text, "w");
  stdout = memory;
  printf("%s", "");
  printf("a");
  printf("line\n");
  printf("%s\n", OPAQUE(&"b"[0]));
  printf("%c", 'c');
  printf("%s", "100%");
  fprintf(memory, "%s", OPAQUE(&"d"[0]));
  fprintf(memory, "end\n");
  fclose(memory);
  stdout = saved;
  CHECK(!strcmp(text, "aline\nb\nc100%dend\n"));
}
