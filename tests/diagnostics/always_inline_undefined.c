__attribute__((always_inline)) int get_missing(void);

int get_size(void) { return sizeof get_missing(); }
int get_value(void) { return get_missing(); } // error: function body not available
