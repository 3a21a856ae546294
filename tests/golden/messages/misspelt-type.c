typedef unsigned long counter_t;

conter_t hits;
unsinged int misses;
