// flags: -O2
// The attributes error and warning apply to the calls that the optimiser leaves.
void forbidden(void) __attribute__((error("never")));
void dubious(void) __attribute__((warning("seldom")));

static inline void checked(int wrong)
{
	if (wrong)
		forbidden();
}

void fine(void) { checked(0); }
void warned(void) { dubious(); } // warning: seldom
void refused(void) { forbidden(); } // error: never
