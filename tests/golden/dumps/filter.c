// flags: -T -M --dump-filter=a* --dump-filter=hidden_t --dump-system
int apple, berry;
# 1 "system.h" 3
typedef long hidden_t;
