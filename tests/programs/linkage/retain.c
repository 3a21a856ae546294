// flags: -ffunction-sections -fdata-sections -Wl,--gc-sections -Wl,-z,start-stop-gc
// With --gc-sections, the linker keeps unreferenced definitions that have the retain attribute.
__attribute__((used, retain, section("kept"))) static const int retained_data = 1;
__attribute__((used, retain, section("kept_code"))) static void retained_function(void) {}
__attribute__((used, section("dropped"))) static const int discarded_data = 3;
__attribute__((used, retain)) static _Thread_local int retained_tls = 4;

extern const char __start_kept[] __attribute__((weak)), __start_kept_code[] __attribute__((weak)),
    __start_dropped[] __attribute__((weak));

int main(void) { return !__start_kept || !__start_kept_code || __start_dropped; }
