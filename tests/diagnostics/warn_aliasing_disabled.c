// flags: -O2 -Wall -Wcast-align -fno-strict-aliasing
int getBits(float value) { return *(int *)&value; }
int *getWords(char *bytes) { return (int *)bytes; }
