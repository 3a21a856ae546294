package libc

import "zcc/symtab"

// lookupGeneral is the table of the functions outside <stdio.h>, <math.h> and <complex.h>. A switch needs
// no initialization at start-up.
func lookupGeneral(name string) Function {
	switch name {
	case "abort":
		return Function{Signature: "v", Flags: symtab.NoReturn}
	case "exit", "_exit", "_Exit":
		return Function{Signature: "vi", Flags: symtab.NoReturn}
	case "abs":
		return Function{Signature: "ii", Operation: IntegerAbs}
	case "ffs", "isalnum", "isalpha", "isascii", "isblank", "iscntrl", "isdigit", "isgraph", "islower",
		"isprint", "ispunct", "isspace", "isupper", "isxdigit", "toascii", "tolower", "toupper", "putchar",
		"putchar_unlocked":
		return Function{Signature: "ii"}
	case "iswalnum", "iswalpha", "iswblank", "iswcntrl", "iswdigit", "iswgraph", "iswlower", "iswprint", "iswpunct",
		"iswspace", "iswupper", "iswxdigit":
		return Function{Signature: "iu"}
	case "towlower", "towupper":
		return Function{Signature: "uu"}
	case "feclearexcept", "feraiseexcept", "fetestexcept", "fesetround":
		return Function{Signature: "ii"}
	case "fegetround":
		return Function{Signature: "i"}
	case "labs", "imaxabs":
		return Function{Signature: "ll", Operation: IntegerAbs}
	case "llabs":
		return Function{Signature: "qq", Operation: IntegerAbs}
	case "malloc":
		return Function{Signature: "pz", Flags: symtab.Malloc, AllocSize: [2]uint16{1}}
	case "alloca":
		return Function{Signature: "pz"}
	case "calloc":
		return Function{Signature: "pzz", Flags: symtab.Malloc, AllocSize: [2]uint16{1, 2}}
	case "aligned_alloc":
		return Function{Signature: "pzz", Flags: symtab.Malloc, AllocSize: [2]uint16{2}}
	case "posix_memalign":
		return Function{Signature: "ipzz"}
	case "strftime":
		return Function{Signature: "zszSP"}
	case "realloc":
		return Function{Signature: "ppz", AllocSize: [2]uint16{2}}
	case "free":
		return Function{Signature: "vp"}
	case "memcpy":
		return Function{Signature: "ppPz", Operation: MemoryCopy, Traits: ReturnsFirstArgument}
	case "memmove":
		return Function{Signature: "ppPz", Operation: MemoryMove, Traits: ReturnsFirstArgument}
	case "mempcpy":
		return Function{Signature: "ppPz", Operation: MemoryCopy}
	case "memset":
		return Function{Signature: "ppiz", Operation: MemorySet, Traits: ReturnsFirstArgument}
	case "memcmp":
		return Function{Signature: "iPPz", Flags: symtab.Pure, Operation: MemoryCompare}
	case "bcmp":
		return Function{Signature: "iPPz", Flags: symtab.Pure}
	case "memchr":
		return Function{Signature: "pPiz", Flags: symtab.Pure}
	case "bzero":
		return Function{Signature: "vpz"}
	case "bcopy":
		return Function{Signature: "vPpz"}
	case "strlen":
		return Function{Signature: "zS", Flags: symtab.Pure, Operation: StringLength}
	case "strnlen":
		return Function{Signature: "zSz", Flags: symtab.Pure}
	case "strcpy":
		return Function{Signature: "ssS", Operation: StringCopy, Traits: ReturnsFirstArgument}
	case "stpcpy":
		return Function{Signature: "ssS", Operation: StringCopy}
	case "strcat":
		return Function{Signature: "ssS", Traits: ReturnsFirstArgument}
	case "strncpy", "strncat":
		return Function{Signature: "ssSz", Traits: ReturnsFirstArgument}
	case "stpncpy":
		return Function{Signature: "ssSz"}
	case "__strcpy_chk":
		return Function{Signature: "ssSz", Operation: StringCopy, Traits: ReturnsFirstArgument | Fortified}
	case "__stpcpy_chk":
		return Function{Signature: "ssSz", Operation: StringCopy, Traits: Fortified}
	case "__strcat_chk":
		return Function{Signature: "ssSz", Traits: ReturnsFirstArgument | Fortified}
	case "strcmp":
		return Function{Signature: "iSS", Flags: symtab.Pure, Operation: StringCompare}
	case "strcasecmp":
		return Function{Signature: "iSS", Flags: symtab.Pure}
	case "strncmp", "strncasecmp":
		return Function{Signature: "iSSz", Flags: symtab.Pure}
	case "strchr", "strrchr", "index", "rindex":
		return Function{Signature: "sSi", Flags: symtab.Pure}
	case "strstr", "strpbrk":
		return Function{Signature: "sSS", Flags: symtab.Pure}
	case "strspn", "strcspn":
		return Function{Signature: "zSS", Flags: symtab.Pure}
	case "strdup":
		return Function{Signature: "sS", Flags: symtab.Malloc, Operation: StringDuplicate}
	case "strndup":
		return Function{Signature: "sSz", Flags: symtab.Malloc, Operation: StringDuplicate}
	case "__memcpy_chk":
		return Function{Signature: "ppPzz", Operation: MemoryCopy, Traits: ReturnsFirstArgument | Fortified}
	case "__memmove_chk":
		return Function{Signature: "ppPzz", Operation: MemoryMove, Traits: ReturnsFirstArgument | Fortified}
	case "__mempcpy_chk":
		return Function{Signature: "ppPzz", Operation: MemoryCopy, Traits: Fortified}
	case "__memset_chk":
		return Function{Signature: "ppizz", Operation: MemorySet, Traits: ReturnsFirstArgument | Fortified}
	case "__strncpy_chk", "__strncat_chk":
		return Function{Signature: "ssSzz", Traits: ReturnsFirstArgument | Fortified}
	case "__stpncpy_chk":
		return Function{Signature: "ssSzz", Traits: Fortified}
	}
	return Function{}
}

// lookupStdio returns the signature of a function of <stdio.h>, or "".
func lookupStdio(name string) string {
	switch name {
	case "puts", "puts_unlocked":
		return "iS"
	case "fputs", "fputs_unlocked":
		return "iSF"
	case "fputc", "putc", "fputc_unlocked", "putc_unlocked":
		return "iiF"
	case "fwrite", "fwrite_unlocked":
		return "zPzzF"
	case "printf", "printf_unlocked", "scanf":
		return "iS."
	case "fprintf", "fprintf_unlocked", "fscanf":
		return "iFS."
	case "sprintf":
		return "isS."
	case "sscanf":
		return "iSS."
	case "snprintf":
		return "iszS."
	case "vprintf", "vscanf":
		return "iSa"
	case "vfprintf", "vfscanf":
		return "iFSa"
	case "vsprintf":
		return "isSa"
	case "vsscanf":
		return "iSSa"
	case "vsnprintf":
		return "iszSa"
	case "__printf_chk":
		return "iiS."
	case "__fprintf_chk":
		return "iFiS."
	case "__sprintf_chk":
		return "isizS."
	case "__snprintf_chk":
		return "iszizS."
	case "__vprintf_chk":
		return "iiSa"
	case "__vfprintf_chk":
		return "iFiSa"
	case "__vsprintf_chk":
		return "isizSa"
	case "__vsnprintf_chk":
		return "iszizSa"
	}
	return ""
}

// lookupMathSignature is the table of the families that have a member for each floating type.
func lookupMathSignature(name string) string {
	switch name {
	case "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc", "exp", "exp10",
		"exp2", "expm1", "fabs", "floor", "gamma", "j0", "j1", "lgamma", "log", "log10", "log1p", "log2", "logb",
		"nearbyint", "rint", "round", "roundeven", "significand", "sin", "sinh", "sqrt", "tan", "tanh", "tgamma",
		"trunc", "y0", "y1":
		return "RR"
	case "atan2", "copysign", "drem", "fdim", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow", "remainder", "scalb":
		return "RRR"
	case "fma":
		return "RRRR"
	case "frexp":
		return "RRI"
	case "ldexp", "scalbn":
		return "RRi"
	case "scalbln":
		return "RRl"
	case "ilogb":
		return "iR"
	case "lrint", "lround":
		return "lR"
	case "llrint", "llround":
		return "qR"
	case "modf":
		return "RRr"
	case "nexttoward":
		return "RRe"
	case "remquo":
		return "RRRI"
	case "jn", "yn":
		return "RiR"
	case "nan":
		return "RS"
	case "sincos":
		return "vRrr"
	case "cabs", "carg", "cimag", "creal":
		return "RC"
	case "cacos", "cacosh", "casin", "casinh", "catan", "catanh", "ccos", "ccosh", "cexp", "clog", "conj", "cproj",
		"csin", "csinh", "csqrt", "ctan", "ctanh":
		return "CC"
	case "cpow":
		return "CCC"
	}
	return ""
}

func lookupMathOperation(family string) Operation {
	switch family {
	case "fabs":
		return FloatAbs
	case "copysign":
		return CopySign
	case "creal":
		return RealPart
	case "cimag":
		return ImaginaryPart
	case "conj":
		return Conjugate
	case "floor", "ceil", "trunc", "round", "rint", "nearbyint":
		return RoundToIntegral
	case "sqrt":
		return SquareRoot
	}
	return Opaque
}
