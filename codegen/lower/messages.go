package lower

import "zcc/diag"

var (
	errUndefinedAlias  = &diag.Message{Class: diag.Error, Format: "'%s' is aliased to undefined symbol '%s'"}
	errDataSizeLimit   = &diag.Message{Class: diag.Error, Format: "total size of initialized and constant data exceeds the maximum of %d GB"}
	errWeakRefTarget   = &diag.Message{Class: diag.Error, Format: "'weakref' attribute of '%s' requires an alias target"}
	errTarget          = &diag.Message{Class: diag.Error, Format: "invalid target attribute: %v"}
	errInlineTarget    = &diag.Message{Class: diag.Error, Format: "always_inline function '%s' requires target feature '%v', but its caller is compiled without it"}
	errNotInlined      = &diag.Message{Class: diag.Error, Format: "cannot inline always_inline function '%s': %s"}
	errPackNotInlined  = &diag.Message{Class: diag.Error, Format: "invalid use of '%s' outside an inlined always_inline function"}
	errPackMisplaced   = &diag.Message{Class: diag.Error, Format: "'__builtin_va_arg_pack' must be the last argument of a call"}
	errIntrinsicTarget = &diag.Message{Class: diag.Error, Format: "'%s' requires target feature '%v'; compile with -m%[2]v, or add a target attribute to the function"}
	errImmediate       = &diag.Message{Class: diag.Error, Format: "argument %d of '%s' must be %s"}
	errCallAttribute   = &diag.Message{Class: diag.Error, Format: "call to '%s' declared with attribute error: %s"}
	warnCallAttribute  = &diag.Message{Class: diag.Warning, Flag: diag.WAttributeWarning, InSystemHeaders: true, Format: "call to '%s' declared with attribute warning: %s"}

	errRegisterName     = &diag.Message{Class: diag.Error, Format: "unknown register name '%s'"}
	errGlobalRegister   = &diag.Message{Class: diag.Error, Format: "global register variable '%s' must be an integer or pointer in a general register"}
	errAsmConstraint    = &diag.Message{Class: diag.Error, Format: "constraint letter '%c' is not supported in 'asm'"}
	errAsmImpossible    = &diag.Message{Class: diag.Error, Format: "impossible constraint \"%s\" for this operand of 'asm'"}
	errAsmClobbered     = &diag.Message{Class: diag.Error, Format: "register of variable '%s' conflicts with the 'asm' clobber list"}
	errAsmTie           = &diag.Message{Class: diag.Error, Format: "matching constraint does not refer to a compatible output operand"}
	errAsmOperandNumber = &diag.Message{Class: diag.Error, Format: "invalid operand number or name after '%%' in 'asm' template"}
)
