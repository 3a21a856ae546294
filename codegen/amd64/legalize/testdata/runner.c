/* For each record on stdin, calls the function "case<index>" on its operands and writes the 32-byte result. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
	struct { unsigned index; unsigned char operands[3][32]; } record;
	while (fread(&record, sizeof record, 1, stdin) == 1) {
		char name[32];
		unsigned char result[32] = {0};
		snprintf(name, sizeof name, "case%u", record.index);
		void (*function)(void *, void *) = (void (*)(void *, void *))dlsym(RTLD_DEFAULT, name);
		function(record.operands, result);
		fwrite(result, sizeof result, 1, stdout);
	}
	return 0;
}
