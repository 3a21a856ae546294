package sema

import (
	"strings"

	"zcc/symtab"
)

// An attributeSpec describes an attribute's effect, valid targets and argument
// count.
type attributeSpec struct {
	flag             symtab.Flags // set on the symbol
	kind             attributeKind
	targets          attributeTargets
	minArgs, maxArgs uint8
}

// An attributeKind selects an attribute's effect besides setting its flag.
type attributeKind uint8

const (
	attrUnknown attributeKind = iota
	attrPlain                 // no other effect: the attribute is a flag or a hint
	attrUnsupported
	attrAccess
	attrAlias
	attrAligned
	attrWarnIfNotAligned
	attrAllocAlign
	attrAllocSize
	attrCallError
	attrCallWarning
	attrCleanup
	attrTargetClones
	attrConstructor
	attrCopy
	attrDeallocator
	attrDesignatedInit
	attrFallthrough
	attrFormat
	attrFormatArg
	attrGCCStruct
	attrMayAlias
	attrMessage
	attrMSABI
	attrMode
	attrMSStruct
	attrMustTail
	attrNoCFCheck
	attrNonNull
	attrNoSanitize
	attrOptimize
	attrPacked
	attrReturnsNonNull
	attrSection
	attrSentinel
	attrStorageOrder
	attrSymver
	attrSysVABI
	attrTarget
	attrTLSModel
	attrTransparentUnion
	attrVectorSize
	attrVisibility
)

type attributeTargets uint16

const (
	onFunction attributeTargets = 1 << iota
	onStatic                    // an object of static or thread storage
	onLocal
	onParameter
	onTypedef
	onField
	onTag
	onEnumerator
	onLabel
	// onFunctionType accepts any entity of function or function pointer type.
	onFunctionType

	onGlobal      = onFunction | onStatic
	onObject      = onStatic | onLocal | onParameter
	onCallable    = onFunction | onFunctionType
	onTyped       = onFunction | onObject | onTypedef | onField
	onDeclaration = onTyped | onTag | onEnumerator
)

const unlimitedArgs = 255

func newFlagAttribute(flag symtab.Flags, targets attributeTargets) attributeSpec {
	return attributeSpec{flag: flag, kind: attrPlain, targets: targets}
}

// lookupGNUAttribute is the table of GNU attributes. A switch needs no
// initialization at start-up.
func lookupGNUAttribute(name string) attributeSpec {
	switch name {
	case "access":
		return attributeSpec{0, attrAccess, onCallable, 2, 3}
	case "alias":
		return attributeSpec{0, attrAlias, onGlobal, 1, 1}
	case "ifunc":
		return attributeSpec{symtab.IFunc, attrAlias, onFunction, 1, 1}
	case "weakref":
		return attributeSpec{symtab.WeakRef, attrAlias, onGlobal, 0, 1}
	case "aligned":
		return attributeSpec{0, attrAligned, onDeclaration &^ (onEnumerator | onParameter), 0, 1}
	case "alloc_size":
		return attributeSpec{0, attrAllocSize, onCallable, 1, 2}
	case "cleanup":
		return attributeSpec{0, attrCleanup, onLocal, 1, 1}
	case "constructor":
		return attributeSpec{symtab.Constructor, attrConstructor, onFunction, 0, 1}
	case "destructor":
		return attributeSpec{symtab.Destructor, attrConstructor, onFunction, 0, 1}
	case "copy":
		return attributeSpec{0, attrCopy, onDeclaration, 1, 1}
	case "deprecated":
		return attributeSpec{symtab.Deprecated, attrMessage, onDeclaration, 0, 1}
	case "unavailable":
		return attributeSpec{symtab.Unavailable, attrMessage, onDeclaration, 0, 1}
	case "error":
		return attributeSpec{0, attrCallError, onFunction, 1, 1}
	case "warning":
		return attributeSpec{0, attrCallWarning, onFunction, 1, 1}
	case "fallthrough":
		return attributeSpec{kind: attrFallthrough}
	case "musttail":
		return attributeSpec{kind: attrMustTail}
	case "format":
		return attributeSpec{0, attrFormat, onCallable, 3, 3}
	case "format_arg":
		return attributeSpec{0, attrFormatArg, onCallable, 1, 1}
	case "gcc_struct":
		return attributeSpec{kind: attrGCCStruct, targets: onTag}
	case "ms_struct":
		return attributeSpec{kind: attrMSStruct, targets: onTag}
	case "may_alias":
		return attributeSpec{kind: attrMayAlias, targets: onTyped | onTag}
	case "mode":
		return attributeSpec{0, attrMode, onTyped | onTag, 1, 1}
	case "vector_size":
		return attributeSpec{0, attrVectorSize, onTyped, 1, 1}
	case "nonnull":
		return attributeSpec{0, attrNonNull, onCallable, 0, unlimitedArgs}
	case "optimize":
		return attributeSpec{0, attrOptimize, onFunction, 1, unlimitedArgs}
	case "packed":
		return attributeSpec{kind: attrPacked, targets: onTag | onField}
	case "scalar_storage_order":
		return attributeSpec{0, attrStorageOrder, onTag | onTypedef, 1, 1}
	case "section":
		return attributeSpec{0, attrSection, onGlobal, 1, 1}
	case "sentinel":
		return attributeSpec{0, attrSentinel, onCallable, 0, 1}
	case "symver":
		return attributeSpec{0, attrSymver, onGlobal, 1, 1}
	case "target":
		return attributeSpec{0, attrTarget, onFunction, 1, unlimitedArgs}
	case "tls_model":
		return attributeSpec{0, attrTLSModel, onStatic, 1, 1}
	case "transparent_union":
		return attributeSpec{kind: attrTransparentUnion, targets: onTag | onTypedef}
	case "visibility":
		return attributeSpec{0, attrVisibility, onGlobal | onTag, 1, 1}
	case "malloc":
		return attributeSpec{0, attrDeallocator, onFunction, 0, 2}
	case "alloc_align":
		return attributeSpec{0, attrAllocAlign, onCallable, 1, 1}
	case "returns_nonnull":
		return attributeSpec{symtab.ReturnsNonNull, attrReturnsNonNull, onCallable, 0, 0}
	case "designated_init":
		return attributeSpec{kind: attrDesignatedInit, targets: onDeclaration}
	case "warn_if_not_aligned":
		return attributeSpec{0, attrWarnIfNotAligned, onField | onTypedef | onTag, 0, 1}
	case "sysv_abi":
		return attributeSpec{kind: attrSysVABI, targets: onCallable}
	case "assume_aligned":
		return attributeSpec{0, attrPlain, onCallable, 1, 2}
	case "ms_abi":
		return attributeSpec{kind: attrMSABI, targets: onCallable}
	case "target_clones":
		return attributeSpec{0, attrTargetClones, onFunction, 1, unlimitedArgs}
	case "interrupt", "no_caller_saved_registers", "zero_call_used_regs",
		"patchable_function_entry", "ms_hook_prologue", "indirect_branch", "function_return", "noinit", "persistent",
		"fentry_name", "fentry_section", "indirect_return", "nodirect_extern_access", "no_reorder":
		return attributeSpec{0, attrUnsupported, onDeclaration, 0, unlimitedArgs}
	}
	return lookupGNUFlagAttribute(name)
}

// lookupGNUFlagAttribute is the rest of the table: the attributes that set a flag,
// and the hints that a compiler may ignore.
func lookupGNUFlagAttribute(name string) attributeSpec {
	switch name {
	case "always_inline":
		return newFlagAttribute(symtab.AlwaysInline, onFunction)
	case "artificial":
		return newFlagAttribute(symtab.Artificial, onFunction)
	case "cold":
		return newFlagAttribute(symtab.Cold, onFunction|onLabel)
	case "hot":
		return newFlagAttribute(symtab.Hot, onFunction|onLabel)
	case "common":
		return newFlagAttribute(symtab.Common, onStatic)
	case "nocommon":
		return newFlagAttribute(symtab.NoCommon, onStatic)
	case "const", "__const":
		return newFlagAttribute(symtab.Const, onCallable)
	case "pure":
		return newFlagAttribute(symtab.Pure, onFunction)
	case "flatten":
		return newFlagAttribute(symtab.Flatten, onFunction)
	case "force_align_arg_pointer":
		return newFlagAttribute(symtab.RealignStack, onCallable)
	case "gnu_inline":
		return newFlagAttribute(symtab.GNUInline, onFunction)
	case "naked":
		return newFlagAttribute(symtab.Naked|symtab.NoInline, onFunction)
	case "nocf_check":
		return attributeSpec{flag: symtab.NoCFCheck, kind: attrNoCFCheck, targets: onCallable}
	case "noinline":
		return newFlagAttribute(symtab.NoInline, onFunction)
	case "noipa":
		return newFlagAttribute(symtab.NoInline|symtab.NoIPA, onFunction)
	case "noplt":
		return newFlagAttribute(symtab.NoPLT, onFunction)
	case "noreturn", "volatile", "__volatile":
		return newFlagAttribute(symtab.NoReturn, onCallable)
	case "no_stack_protector":
		return newFlagAttribute(symtab.NoStackProtector, onFunction)
	case "stack_protect":
		return newFlagAttribute(symtab.StackProtect, onFunction)
	case "retain":
		return newFlagAttribute(symtab.Retain, onGlobal)
	case "returns_twice":
		return newFlagAttribute(symtab.ReturnsTwice, onFunction)
	case "unused":
		return newFlagAttribute(symtab.Unused, onDeclaration|onLabel)
	case "used":
		return newFlagAttribute(symtab.Used, onGlobal|onTypedef)
	case "warn_unused_result":
		return newFlagAttribute(symtab.WarnUnusedResult, onCallable)
	case "weak":
		return newFlagAttribute(symtab.Weak, onGlobal)
	case "nonstring":
		return newFlagAttribute(symtab.NonString, onDeclaration)
	case "no_instrument_function":
		return newFlagAttribute(symtab.NoInstrument, onDeclaration)
	case "no_profile_instrument_function":
		return newFlagAttribute(symtab.NoProfile, onDeclaration)
	case "nothrow":
		return newFlagAttribute(symtab.NoThrow, onDeclaration)
	case "leaf", "noclone", "no_icf",
		"externally_visible", "no_split_stack",
		"no_stack_limit", "cdecl", "stdcall", "fastcall", "thiscall", "sseregparm", "cf_check",
		"tainted_args", "uninitialized", "warn_unused":
		return newFlagAttribute(0, onDeclaration)
	case "simd":
		return attributeSpec{0, attrPlain, onDeclaration, 0, 1}
	case "regparm", "callee_pop_aggregate_return":
		return attributeSpec{0, attrPlain, onDeclaration, 1, 1}
	case "no_sanitize":
		return attributeSpec{0, attrNoSanitize, onFunction, 1, unlimitedArgs}
	case "no_sanitize_address", "no_address_safety_analysis", "no_sanitize_thread", "no_sanitize_undefined", "no_sanitize_coverage":
		return attributeSpec{kind: attrNoSanitize, targets: onFunction}
	}
	return attributeSpec{}
}

// lookupStandardAttribute is the table of C23 6.7.12. It also returns the value of
// __has_c_attribute.
func lookupStandardAttribute(name string) (attributeSpec, int) {
	switch name {
	case "deprecated":
		return lookupGNUAttribute(name), 201904
	case "fallthrough":
		return lookupGNUAttribute(name), 201904
	case "maybe_unused":
		return lookupGNUAttribute("unused"), 201904
	case "nodiscard":
		return attributeSpec{symtab.NoDiscard, attrMessage, onFunction | onTag, 0, 1}, 202003
	case "noreturn", "_Noreturn":
		return newFlagAttribute(symtab.NoReturn, onFunction), 202202
	case "reproducible", "unsequenced":
		return newFlagAttribute(0, onCallable), 202207
	}
	return attributeSpec{}, 0
}

// normalizeAttributeName removes the underscores from a name of the form __name__.
func normalizeAttributeName(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

// HasAttribute evaluates __has_attribute or, if standardSyntax is set,
// __has_c_attribute.
func HasAttribute(scope, name string, standardSyntax bool) int {
	scope, name = normalizeAttributeName(scope), normalizeAttributeName(name)
	kind := lookupGNUAttribute(name).kind
	isGNU := kind != attrUnknown && kind != attrUnsupported
	if _, version := lookupStandardAttribute(name); scope == "" && version != 0 && (standardSyntax || name != "noreturn") {
		return version
	}
	if isGNU && (scope == "gnu" || scope == "" && !standardSyntax) {
		return 1
	}
	return 0
}
