package lex

// availability identifies the dialects in which a spelling is a keyword.
type availability uint8

const (
	inAllDialects availability = iota
	sinceC99
	sinceC23
	gnuOnly
	gnuOrC99
	gnuOrC23
)

func (d *Dialect) hasKeyword(a availability) bool {
	gnu := d.GNU && !d.NoAsm
	switch a {
	case sinceC99:
		return d.Edition >= C99
	case sinceC23:
		return d.Edition >= C23
	case gnuOnly:
		return gnu
	case gnuOrC99:
		return gnu || d.Edition >= C99
	case gnuOrC23:
		return gnu || d.Edition >= C23
	}
	return true
}

type keyword struct {
	spelling     string
	kind         Kind
	availability availability
}

// keywords lists the canonical spelling of each kind first.
var keywords = [...]keyword{
	{"typedef", KwTypedef, inAllDialects},
	{"extern", KwExtern, inAllDialects},
	{"static", KwStatic, inAllDialects},
	{"auto", KwAuto, inAllDialects},
	{"register", KwRegister, inAllDialects},
	{"_Thread_local", KwThreadLocal, inAllDialects}, {"__thread", KwThreadLocal, inAllDialects}, {"thread_local", KwThreadLocal, sinceC23},
	{"constexpr", KwConstexpr, sinceC23},
	{"inline", KwInline, gnuOrC99}, {"__inline", KwInline, inAllDialects}, {"__inline__", KwInline, inAllDialects},
	{"_Noreturn", KwNoreturn, inAllDialects},
	{"const", KwConst, inAllDialects}, {"__const", KwConst, inAllDialects}, {"__const__", KwConst, inAllDialects},
	{"volatile", KwVolatile, inAllDialects}, {"__volatile", KwVolatile, inAllDialects}, {"__volatile__", KwVolatile, inAllDialects},
	{"restrict", KwRestrict, sinceC99}, {"__restrict", KwRestrict, inAllDialects}, {"__restrict__", KwRestrict, inAllDialects},
	{"_Atomic", KwAtomic, inAllDialects},
	{"_Alignas", KwAlignas, inAllDialects}, {"alignas", KwAlignas, sinceC23},
	{"void", KwVoid, inAllDialects},
	{"_Bool", KwBool, inAllDialects}, {"bool", KwBool, sinceC23},
	{"char", KwChar, inAllDialects},
	{"short", KwShort, inAllDialects},
	{"int", KwInt, inAllDialects},
	{"long", KwLong, inAllDialects},
	{"float", KwFloat, inAllDialects},
	{"double", KwDouble, inAllDialects},
	{"signed", KwSigned, inAllDialects}, {"__signed", KwSigned, inAllDialects}, {"__signed__", KwSigned, inAllDialects},
	{"unsigned", KwUnsigned, inAllDialects},
	{"_Complex", KwComplex, inAllDialects}, {"__complex", KwComplex, inAllDialects}, {"__complex__", KwComplex, inAllDialects},
	{"_Imaginary", KwImaginary, inAllDialects},
	{"_BitInt", KwBitInt, inAllDialects},
	{"__int128", KwInt128, inAllDialects}, {"__int128__", KwInt128, inAllDialects},
	{"_Float16", KwFloat16, inAllDialects},
	{"_Float32", KwFloat32, inAllDialects},
	{"_Float64", KwFloat64, inAllDialects},
	{"_Float128", KwFloat128, inAllDialects},
	{"_Float32x", KwFloat32x, inAllDialects},
	{"_Float64x", KwFloat64x, inAllDialects},
	{"_Decimal32", KwDecimal32, inAllDialects},
	{"_Decimal64", KwDecimal64, inAllDialects},
	{"_Decimal128", KwDecimal128, inAllDialects},
	{"struct", KwStruct, inAllDialects},
	{"union", KwUnion, inAllDialects},
	{"enum", KwEnum, inAllDialects},
	{"typeof", KwTypeof, gnuOrC23}, {"__typeof", KwTypeof, inAllDialects}, {"__typeof__", KwTypeof, inAllDialects},
	{"typeof_unqual", KwTypeofUnqual, sinceC23}, {"__typeof_unqual", KwTypeofUnqual, inAllDialects}, {"__typeof_unqual__", KwTypeofUnqual, inAllDialects},
	{"__auto_type", KwAutoType, inAllDialects},
	{"__attribute__", KwAttribute, inAllDialects}, {"__attribute", KwAttribute, inAllDialects},
	{"__extension__", KwExtension, inAllDialects},
	{"_Static_assert", KwStaticAssert, inAllDialects}, {"static_assert", KwStaticAssert, sinceC23},
	{"asm", KwAsm, gnuOnly}, {"__asm", KwAsm, inAllDialects}, {"__asm__", KwAsm, inAllDialects},
	{"__label__", KwLabel, inAllDialects},
	{"if", KwIf, inAllDialects},
	{"else", KwElse, inAllDialects},
	{"switch", KwSwitch, inAllDialects},
	{"case", KwCase, inAllDialects},
	{"default", KwDefault, inAllDialects},
	{"while", KwWhile, inAllDialects},
	{"do", KwDo, inAllDialects},
	{"for", KwFor, inAllDialects},
	{"goto", KwGoto, inAllDialects},
	{"continue", KwContinue, inAllDialects},
	{"break", KwBreak, inAllDialects},
	{"return", KwReturn, inAllDialects},
	{"sizeof", KwSizeof, inAllDialects},
	{"_Alignof", KwAlignof, inAllDialects}, {"alignof", KwAlignof, sinceC23},
	{"__alignof__", KwGNUAlignof, inAllDialects}, {"__alignof", KwGNUAlignof, inAllDialects},
	{"_Countof", KwCountof, inAllDialects},
	{"_Generic", KwGeneric, inAllDialects},
	{"true", KwTrue, sinceC23},
	{"false", KwFalse, sinceC23},
	{"nullptr", KwNullptr, sinceC23},
	{"__real__", KwReal, inAllDialects}, {"__real", KwReal, inAllDialects},
	{"__imag__", KwImag, inAllDialects}, {"__imag", KwImag, inAllDialects},
	{"__func__", KwFuncName, inAllDialects}, {"__FUNCTION__", KwFuncName, inAllDialects}, {"__PRETTY_FUNCTION__", KwFuncName, inAllDialects},
}
