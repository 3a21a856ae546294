// Only what an object file has to spell out counts towards the limit on static data.
char zeros[1L << 40], also_zeros[1L << 40] = {0};
char half[1L << 30] = {1};
const char within[1L << 30];
char past = 1; // error: exceeds the maximum of 2 GB
char further[1L << 50] = {1};
