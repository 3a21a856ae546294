package sema

import (
	"strings"

	"zcc/ast"
	"zcc/intrinsic"
	"zcc/libc"
	"zcc/types"
)

const builtinPrefix = "__builtin_"

// A builtinSpec describes how to check a call of a built-in function.
type builtinSpec struct {
	// signature uses the type letters of decodeTypeLetter. If it is set, the
	// arguments are converted to it; otherwise there are minArgs to maxArgs,
	// of any type.
	signature string
	// check, if set, builds the result. By default that is a node with op.
	check            func(*Checker, *builtinCall) ast.Expr
	op               ast.Builtin
	realType         types.Kind
	minArgs, maxArgs uint8
	syntax           BuiltinSyntax
	// expandsPlainName is set if the library function without the prefix is
	// the same operation.
	expandsPlainName bool
}

func (s *builtinSpec) isDefined() bool { return s.check != nil || s.op != 0 || s.syntax != NotBuiltin }

// BuiltinSyntax is the syntax of a built-in function's arguments.
type BuiltinSyntax uint8

const (
	NotBuiltin            BuiltinSyntax = iota
	CallSyntax                          // expressions
	UnevaluatedSyntax                   // expressions that are not evaluated
	ChooseSyntax                        // a condition and two expressions, one of which is selected
	VaArgSyntax                         // an expression and a type
	ConvertVectorSyntax                 // an expression and a type
	OffsetofSyntax                      // a type and a member designator
	TypesCompatibleSyntax               // two types
	HasAttributeSyntax                  // a type or expression, and an attribute
)

type checkFunc = func(*Checker, *builtinCall) ast.Expr

func newTypedBuiltin(op ast.Builtin, signature string) builtinSpec {
	return builtinSpec{op: op, signature: signature}
}

func newCheckedBuiltin(check checkFunc, op ast.Builtin, signature string) builtinSpec {
	return builtinSpec{check: check, op: op, signature: signature}
}

func newGenericBuiltin(check checkFunc, op ast.Builtin, minArgs, maxArgs uint8) builtinSpec {
	return builtinSpec{check: check, op: op, minArgs: minArgs, maxArgs: maxArgs}
}

func (s builtinSpec) markArgsUnevaluated() builtinSpec { s.syntax = UnevaluatedSyntax; return s }
func (s builtinSpec) markLibraryName() builtinSpec     { s.expandsPlainName = true; return s }

// isBuiltinName reports whether name is reserved for built-in functions.
func isBuiltinName(name string) bool {
	return len(name) > 7 && name[0] == '_' &&
		(strings.HasPrefix(name, builtinPrefix) || strings.HasPrefix(name, "__atomic_") || strings.HasPrefix(name, "__sync_"))
}

// isBuiltin reports whether name is a built-in function that is not in the library.
func isBuiltin(name string) bool { return lookupBuiltinSyntax(name) != NotBuiltin }

// HasBuiltin evaluates __has_builtin.
func HasBuiltin(name string) bool {
	_, inLibrary := libc.Lookup(strings.TrimPrefix(name, builtinPrefix))
	return inLibrary || isBuiltin(name) || intrinsic.IsBuiltin(name)
}

// lookupBuiltinSyntax returns the argument syntax of the built-in function name.
func lookupBuiltinSyntax(name string) BuiltinSyntax {
	if !isBuiltinName(name) {
		return NotBuiltin
	}
	spec := lookupBuiltin(strings.TrimPrefix(name, builtinPrefix))
	if spec.isDefined() && spec.syntax == NotBuiltin {
		return CallSyntax
	}
	return spec.syntax
}

// lookupBuiltin finds a built-in function by its name without "__builtin_".
// The tables are switches, which need no initialization at start-up.
func lookupBuiltin(name string) builtinSpec {
	if spec := lookupControlBuiltin(name); spec.isDefined() {
		return spec
	}
	if strings.HasPrefix(name, "__") {
		return lookupAtomicBuiltin(name)
	}
	if spec := lookupArithmeticBuiltin(name); spec.isDefined() {
		return spec
	}
	family, kind, _ := libc.SplitFamily(name, func(family string) bool { spec := lookupFloatBuiltin(family); return spec.isDefined() })
	spec := lookupFloatBuiltin(family)
	spec.realType = kind
	return spec
}

func lookupControlBuiltin(name string) builtinSpec {
	switch name {
	case "va_arg":
		return builtinSpec{syntax: VaArgSyntax}
	case "convertvector":
		return builtinSpec{syntax: ConvertVectorSyntax}
	case "offsetof":
		return builtinSpec{syntax: OffsetofSyntax}
	case "types_compatible_p":
		return builtinSpec{syntax: TypesCompatibleSyntax}
	case "has_attribute":
		return builtinSpec{syntax: HasAttributeSyntax}
	case "va_start", "c23_va_start":
		return newGenericBuiltin((*Checker).checkVaStart, ast.VaStart, 1, 2)
	case "va_end":
		return newTypedBuiltin(ast.VaEnd, "va")
	case "va_copy":
		return newTypedBuiltin(ast.VaCopy, "vaa")
	case "va_arg_pack":
		return newCheckedBuiltin((*Checker).checkVaArgPack, ast.VaArgPack, "i")
	case "va_arg_pack_len":
		return newCheckedBuiltin((*Checker).checkVaArgPack, ast.VaArgPackLen, "i")
	case "alloca":
		return newCheckedBuiltin((*Checker).checkAlloca, ast.Alloca, "pz").markLibraryName()
	case "alloca_with_align":
		return newCheckedBuiltin((*Checker).checkAlloca, ast.Alloca, "pzz")
	case "alloca_with_align_and_max":
		return newCheckedBuiltin((*Checker).checkAlloca, ast.Alloca, "pzzz")
	case "frame_address":
		return newCheckedBuiltin((*Checker).checkFrameLevel, ast.FrameAddress, "pu")
	case "return_address":
		return newCheckedBuiltin((*Checker).checkFrameLevel, ast.ReturnAddress, "pu")
	case "dwarf_cfa":
		return newCheckedBuiltin((*Checker).expandDwarfCFA, 0, "p")
	case "extract_return_addr", "frob_return_addr":
		return newCheckedBuiltin((*Checker).expandToFirstArgument, 0, "pp")
	case "assume_aligned":
		return newCheckedBuiltin((*Checker).checkAssumeAligned, 0, "pPz.")
	case "__clear_cache":
		return newCheckedBuiltin((*Checker).expandToFirstArgument, 0, "vpp")
	case "setjmp":
		return newCheckedBuiltin((*Checker).checkSetjmp, ast.Setjmp, "ip")
	case "longjmp":
		return newCheckedBuiltin((*Checker).checkLongjmp, ast.Longjmp, "vpi")
	case "trap":
		return newTypedBuiltin(ast.Trap, "v")
	case "unreachable":
		return newTypedBuiltin(ast.Unreachable, "v")
	case "thread_pointer":
		return newTypedBuiltin(ast.ThreadPointer, "p")
	case "expect":
		return newTypedBuiltin(ast.Expect, "lll")
	case "expect_with_probability":
		return newCheckedBuiltin((*Checker).checkExpectWithProbability, ast.Expect, "llle")
	case "prefetch":
		return newGenericBuiltin((*Checker).checkPrefetch, ast.Prefetch, 1, 3)
	case "constant_p":
		return newGenericBuiltin((*Checker).checkConstantP, ast.ConstantP, 1, 1).markArgsUnevaluated()
	case "object_size", "dynamic_object_size":
		return newCheckedBuiltin((*Checker).checkObjectSize, ast.ObjectSize, "zPi").markArgsUnevaluated()
	case "classify_type":
		return newGenericBuiltin((*Checker).classifyType, 0, 1, 1).markArgsUnevaluated()
	case "choose_expr":
		return builtinSpec{syntax: ChooseSyntax}
	case "unwind_init":
		return newGenericBuiltin((*Checker).expandUnwindInit, 0, 0, 0)
	case "speculation_safe_value":
		return newGenericBuiltin((*Checker).expandSpeculationSafeValue, 0, 1, 2)
	case "assoc_barrier":
		return newGenericBuiltin((*Checker).expandToFirstArgument, 0, 1, 1)
	case "LINE", "FILE", "FUNCTION":
		return newGenericBuiltin((*Checker).expandSourceLocation, 0, 0, 0)
	case "shuffle":
		return newGenericBuiltin((*Checker).checkShuffle, 0, 2, 3)
	case "shufflevector":
		return newGenericBuiltin((*Checker).checkShuffleVector, 0, 3, unlimitedArgs)
	case "complex":
		return newGenericBuiltin((*Checker).checkBuiltinComplex, ast.MakeComplex, 2, 2)
	case "tgmath":
		return newGenericBuiltin((*Checker).checkTgmath, 0, 3, unlimitedArgs)
	}
	return builtinSpec{}
}

func lookupArithmeticBuiltin(name string) builtinSpec {
	switch name {
	case "bswap16":
		return newTypedBuiltin(ast.Bswap, "hh")
	case "bswap32":
		return newTypedBuiltin(ast.Bswap, "uu")
	case "bswap64":
		return newTypedBuiltin(ast.Bswap, "zz")
	case "bswap128":
		return newTypedBuiltin(ast.Bswap, "TT")
	case "clzg":
		return newGenericBuiltin((*Checker).expandGenericBitCount, ast.Clz, 1, 2)
	case "ctzg":
		return newGenericBuiltin((*Checker).expandGenericBitCount, ast.Ctz, 1, 2)
	case "popcountg":
		return newGenericBuiltin((*Checker).expandGenericBitCount, ast.Popcount, 1, 1)
	case "parityg":
		return newGenericBuiltin((*Checker).expandGenericBitCount, ast.Parity, 1, 1)
	case "ffsg":
		return newGenericBuiltin((*Checker).expandGenericBitCount, ast.Ffs, 1, 1)
	case "clrsbg":
		return newGenericBuiltin((*Checker).expandGenericBitCount, ast.Clrsb, 1, 1)
	case "add_overflow":
		return newGenericBuiltin((*Checker).checkOverflowBuiltin, ast.AddOverflow, 3, 3)
	case "sub_overflow":
		return newGenericBuiltin((*Checker).checkOverflowBuiltin, ast.SubOverflow, 3, 3)
	case "mul_overflow":
		return newGenericBuiltin((*Checker).checkOverflowBuiltin, ast.MulOverflow, 3, 3)
	case "add_overflow_p":
		return newGenericBuiltin((*Checker).checkOverflowBuiltin, ast.AddOverflowP, 3, 3)
	case "sub_overflow_p":
		return newGenericBuiltin((*Checker).checkOverflowBuiltin, ast.SubOverflowP, 3, 3)
	case "mul_overflow_p":
		return newGenericBuiltin((*Checker).checkOverflowBuiltin, ast.MulOverflowP, 3, 3)
	case "isnan":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.IsNaN, 1, 1)
	case "isinf":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.IsInf, 1, 1)
	case "isinf_sign":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.IsInfSign, 1, 1)
	case "isfinite":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.IsFinite, 1, 1)
	case "isnormal":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.IsNormal, 1, 1)
	case "signbit":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.Signbit, 1, 1)
	case "fpclassify":
		return newGenericBuiltin((*Checker).checkFloatClassification, ast.FPClassify, 6, 6)
	case "isgreater":
		return newGenericBuiltin((*Checker).checkUnorderedCompare, ast.IsGreater, 2, 2)
	case "isgreaterequal":
		return newGenericBuiltin((*Checker).checkUnorderedCompare, ast.IsGreaterEqual, 2, 2)
	case "isless":
		return newGenericBuiltin((*Checker).checkUnorderedCompare, ast.IsLess, 2, 2)
	case "islessequal":
		return newGenericBuiltin((*Checker).checkUnorderedCompare, ast.IsLessEqual, 2, 2)
	case "islessgreater":
		return newGenericBuiltin((*Checker).checkUnorderedCompare, ast.IsLessGreater, 2, 2)
	case "isunordered":
		return newGenericBuiltin((*Checker).checkUnorderedCompare, ast.IsUnordered, 2, 2)
	}
	return lookupSizedBuiltin(name)
}

// lookupSizedBuiltin is the table of the builtins that have variants for int, long and
// long long.
func lookupSizedBuiltin(name string) builtinSpec {
	stem, checked := strings.CutSuffix(name, "_overflow")
	family := strings.TrimRight(stem, "l")
	if strings.HasSuffix(family, "mu") && family != stem {
		family = stem[:len(family)+1]
	}
	longs := len(stem) - len(family)
	if longs > 2 {
		return builtinSpec{}
	}
	signed, unsigned := "ilq"[longs:longs+1], "uzQ"[longs:longs+1]
	if checked {
		for i, op := range [...]string{"sadd", "ssub", "smul", "uadd", "usub", "umul"} {
			if operand := [...]string{signed, unsigned}[i/3]; family == op {
				return newCheckedBuiltin((*Checker).checkSizedOverflowBuiltin, ast.AddOverflow+ast.Builtin(i%3), "b"+operand+operand+".")
			}
		}
		return builtinSpec{}
	}
	switch family {
	case "addc":
		return newCheckedBuiltin((*Checker).expandCarryArithmetic, ast.AddOverflow, strings.Repeat(unsigned, 4)+".")
	case "subc":
		return newCheckedBuiltin((*Checker).expandCarryArithmetic, ast.SubOverflow, strings.Repeat(unsigned, 4)+".")
	case "clz":
		return newTypedBuiltin(ast.Clz, "i"+unsigned)
	case "ctz":
		return newTypedBuiltin(ast.Ctz, "i"+unsigned)
	case "popcount":
		return newTypedBuiltin(ast.Popcount, "i"+unsigned)
	case "parity":
		return newTypedBuiltin(ast.Parity, "i"+unsigned)
	case "clrsb":
		return newTypedBuiltin(ast.Clrsb, "i"+signed)
	case "ffs":
		return newTypedBuiltin(ast.Ffs, "i"+signed)
	}
	return builtinSpec{}
}

// lookupFloatBuiltin is the table of the builtins that have a variant for each
// floating type.
func lookupFloatBuiltin(family string) builtinSpec {
	switch family {
	case "inf", "huge_val":
		return newCheckedBuiltin((*Checker).foldInfinity, 0, "R")
	case "nan", "nans":
		return newCheckedBuiltin((*Checker).checkNaN, 0, "RS")
	case "fabs":
		return newTypedBuiltin(ast.Fabs, "RR").markLibraryName()
	case "copysign":
		return newTypedBuiltin(ast.Copysign, "RRR").markLibraryName()
	case "signbit":
		return newTypedBuiltin(ast.Signbit, "iR")
	case "isnan":
		return newTypedBuiltin(ast.IsNaN, "iR")
	case "isinf":
		return newTypedBuiltin(ast.IsInf, "iR")
	case "finite":
		return newTypedBuiltin(ast.IsFinite, "iR")
	case "creal", "cimag":
		return newCheckedBuiltin((*Checker).expandComplexFunction, 0, "RC").markLibraryName()
	case "conj":
		return newCheckedBuiltin((*Checker).expandComplexFunction, 0, "CC").markLibraryName()
	case "iceil", "ifloor", "irint", "iround":
		return newCheckedBuiltin((*Checker).expandRoundToInteger, 0, "iR")
	case "lceil", "lfloor":
		return newCheckedBuiltin((*Checker).expandRoundToInteger, 0, "lR")
	case "llceil", "llfloor":
		return newCheckedBuiltin((*Checker).expandRoundToInteger, 0, "qR")
	case "powi":
		return newCheckedBuiltin((*Checker).expandPowi, 0, "RRi")
	}
	return builtinSpec{}
}
