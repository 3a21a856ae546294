package sema

import "zcc/diag"

type message = diag.Message

// Messages of asm.go.
var (
	errAsmOutputConstraint = &message{Format: "the constraint of an output operand needs '=' or '+'"}
	errAsmInputConstraint  = &message{Format: "the constraint of an input operand cannot have '=', '+' or '&'"}
	errAsmBitField         = &message{Format: "a bit-field cannot be a memory operand"}
	errAsmMemoryInput      = &message{Format: "a memory operand must be an lvalue"}
	errAsmOperands         = &message{Format: "more than %d operands in an asm statement"}
	errAsmAlternatives     = &message{Format: "the constraints of an asm statement differ in their number of alternatives"}
	errAsmName             = &message{Format: "duplicate asm operand name '%s'"}
	errAsmMatching         = &message{Format: "matching constraint '%s' does not refer to an output operand"}
)

// Messages of assign.go.
var (
	noteParameter                = &message{Class: diag.Note, Format: "the parameter is declared here"}
	pedPointerFromInteger        = &message{Class: diag.Pedwarn, Flag: diag.WIntConversion, InSystemMacros: true, Format: "%s makes a pointer from an integer without a cast"}
	pedIntegerFromPointer        = &message{Class: diag.Pedwarn, Flag: diag.WIntConversion, InSystemMacros: true, Format: "%s makes an integer from a pointer without a cast"}
	errIncompatibleAssignment    = &message{Format: "incompatible types when %s"}
	extFunctionVoidPointer       = &message{Class: diag.Pedantic, Format: "%s converts between a function pointer and 'void *', which ISO C forbids"}
	pedPointerSign               = &message{Class: diag.Pedwarn, Flag: diag.WPointerSign, Format: "%s mixes pointers to types of different signedness"}
	pedIncompatiblePointers      = &message{Class: diag.Pedwarn, Flag: diag.WIncompatiblePointerTypes, Format: "incompatible pointer types when %s"}
	warnDiscardedArrayQualifiers = &message{Class: diag.Warning, Flag: diag.WDiscardedArrayQualifiers, Format: "%s discards the '%s' qualifier"}
	pedDiscardedQualifiers       = &message{Class: diag.Pedwarn, Flag: diag.WDiscardedQualifiers, Format: "%s discards the '%s' qualifier"}
	warnValueChanged             = &message{Class: diag.Warning, Flag: diag.WOverflow, Format: "conversion from %s to %s changes the value from %s to %s"}
	errModifyArray               = &message{Format: "cannot %s an array (of type %s)"}
	errNotLvalue                 = &message{Format: "cannot %s an expression that is not an lvalue"}
	errModifyIncomplete          = &message{Format: "cannot %s an object of incomplete type %s"}
	errModifyConstMember         = &message{Format: "cannot %s an object of type %s, which has a read-only member"}
	errModifyConstName           = &message{Format: "cannot %s read-only %s %s, of type %s"}
	errModifyInConst             = &message{Format: "cannot %s member %s of a read-only object"}
	errModifyConst               = &message{Format: "cannot %s a read-only location of type %s"}
)

// Messages of attribute.go.
var (
	warnUnknownAttribute      = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "unknown attribute %s ignored"}
	errUnsupportedAttribute   = &message{Format: "attribute %s is not supported"}
	errAttributeArguments     = &message{Format: "wrong number of arguments for attribute %s"}
	errAttributeIdentifier    = &message{Format: "the first argument of attribute %s must be an identifier"}
	pedMisplacedAttribute     = &message{Class: diag.Pedwarn, Flag: diag.WAttributes, Format: "attribute %s does not apply to %s"}
	warnMisplacedAttribute    = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "attribute %s does not apply to %s, and is ignored"}
	errWeakLinkage            = &message{Format: "weak declaration of %s must have external linkage"}
	errWeakRefLinkage         = &message{Format: "weakref %s must be static"}
	errSectionAutomatic       = &message{Format: "section attribute cannot be specified for local variable %s"}
	errSectionConflict        = &message{Format: "the section of %s conflicts with its previous declaration, '%s'"}
	errVisibility             = &message{Format: "visibility must be \"default\", \"hidden\", \"protected\" or \"internal\""}
	warnVisibilityConflict    = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "%s is redeclared with a different visibility; the previous visibility is kept"}
	errAttributeString        = &message{Format: "the argument of attribute %s must be a string literal"}
	errAttributeRange         = &message{Format: "the argument of attribute %s must be from 0 to 65535"}
	warnAttributeParameter    = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "the argument of attribute %s does not refer to a parameter"}
	warnFormatKind            = &message{Class: diag.Warning, Flag: diag.WFormat, Format: "%s is an unrecognized format function type"}
	errFormatParameter        = &message{Format: "the format parameter is not a string"}
	errFormatResult           = &message{Format: "a function with attribute 'format_arg' must return a string"}
	errResultNotPointer       = &message{Format: "attribute %s needs a function that returns a pointer, not %s"}
	warnResultNotPointer      = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "attribute %s is ignored on a function that returns %s, which is not a pointer"}
	errNonNullPrototype       = &message{Format: "attribute 'nonnull' without arguments needs a prototype"}
	warnNonNullNotPointer     = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "attribute 'nonnull' refers to a parameter of type %s, which is not a pointer"}
	errAlignedParameter       = &message{Format: "alignment may not be specified for a parameter"}
	errDesignatedInit         = &message{Format: "attribute 'designated_init' applies only to a structure"}
	errConflictingConventions = &message{Format: "attributes 'ms_abi' and 'sysv_abi' are not compatible"}
	errFormatArguments        = &message{Format: "the first argument to be formatted is not '...'"}
	errCleanupFunction        = &message{Format: "the argument of attribute 'cleanup', %s, is not a function"}
	errNoDefaultClone         = &message{Format: "attribute 'target_clones' must list \"default\""}
	errMicrosoftVaStart       = &message{Format: "'va_start' cannot be used in a function with attribute 'ms_abi'"}
	errTLSModel               = &message{Format: "unknown TLS model '%s'"}
	errTarget                 = &message{Format: "%v"}
	warnOptimizeOption        = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "%v '%s' ignored in 'optimize'"}
	errOptimizeOption         = &message{Format: "optimization option '%s' is not supported for a single function"}
	errTypedefOrder           = &message{Format: "attribute 'scalar_storage_order' is supported only on the definition of a structure or union"}
	errAliasDefined           = &message{Format: "%s is defined both normally and as an alias"}
	errAliasEmpty             = &message{Format: "the target of attribute %s is an empty name"}
	errAccessMode             = &message{Format: "the mode of attribute 'access' must be read_only, read_write, write_only or none, not %s"}
	errAccessParameter        = &message{Format: "this argument of attribute 'access' must be the number of a parameter that is %s"}

	errDeallocator        = &message{Format: "the first argument of attribute 'malloc' must name a function"}
	errDeallocatorPointer = &message{Format: "deallocator %s must take a pointer as its first argument"}
)

// Messages of attribute_type.go.
var (
	errVectorElement = &message{Format: "a vector cannot have elements of type %s"}
	errVectorSize    = &message{Format: "the size of a vector must be that of its element, %s, times a power of two"}
	errUnknownMode   = &message{Format: "unknown machine mode %s"}
	errModeType      = &message{Format: "machine mode %s is not valid for type %s"}
	errHasAttribute  = &message{Format: "'__builtin_has_attribute' cannot test attribute %s"}
	errStorageOrder  = &message{Format: "the storage order must be \"big-endian\" or \"little-endian\""}
)

// Messages of binary.go.
var (
	errOperands              = &message{Format: "invalid operands to binary '%s': %s and %s"}
	warnDivisionByZero       = &message{Class: diag.Warning, Flag: diag.WDivByZero, Format: "division by zero"}
	warnNegativeShift        = &message{Class: diag.Warning, Flag: diag.WShiftCountNegative, Format: "shift count is negative"}
	warnWideShift            = &message{Class: diag.Warning, Flag: diag.WShiftCountOverflow, Format: "shift count %s is not less than the %d bits of type %s"}
	pedVoidArithmetic        = &message{Class: diag.Pedwarn, Flag: diag.WPointerArith, Format: "arithmetic on a pointer of type %s is a GNU extension"}
	errEmptyDifference       = &message{Format: "subtracting pointers to %s, whose size is zero"}
	errIncompleteArithmetic  = &message{Format: "arithmetic on a pointer to incomplete type %s"}
	warnPointerCompare       = &message{Class: diag.Warning, Flag: diag.WPointerCompare, Format: "comparison of a pointer with a null character constant"}
	notePointerCompare       = &message{Class: diag.Note, Format: "did you mean to dereference the pointer?"}
	pedComparePointerInteger = &message{Class: diag.Pedwarn, Format: "comparison between a pointer and an integer: %s and %s"}
	pedCompareDistinct       = &message{Class: diag.Pedwarn, Format: "comparison of distinct pointer types lacks a cast: %s and %s"}
	pedConditionalInteger    = &message{Class: diag.Pedwarn, Format: "pointer/integer type mismatch in conditional expression: %s and %s"}
	errConditionalTypes      = &message{Format: "type mismatch in conditional expression: %s and %s"}
	pedConditionalPointers   = &message{Class: diag.Pedwarn, Format: "pointer type mismatch in conditional expression: %s and %s"}
)

// Messages of builtin.go.
var (
	errBuiltinArgument   = &message{Format: "argument %d of '%s' must be %s, not %s"}
	errBuiltinConstant   = &message{Format: "argument %d of '%s' must be an integer constant from %d to %d"}
	errVaStartFixed      = &message{Format: "'va_start' is used in a function with a fixed number of arguments"}
	warnVaStartParameter = &message{Class: diag.Warning, Flag: diag.WVarargs, InSystemMacros: true, Format: "the second argument of 'va_start' is not the last named parameter"}
	errVaArgType         = &message{Format: "'va_arg' cannot read a value of type %s"}
	warnVaArgPromoted    = &message{Class: diag.Warning, Flag: diag.WVarargs, InSystemMacros: true, Format: "%s is promoted to %s when passed through '...'"}
	errVaArgPack         = &message{Format: "'%s' is allowed only in a variadic inline function"}
	errProbability       = &message{Format: "a probability must be a constant from 0.0 to 1.0"}
)

// Messages of builtin_math.go.
var (
	errBuiltinArguments = &message{Format: "'%s' takes %d arguments"}
	errNoTgmathOverload = &message{Format: "no matching function for type-generic call"}
)

// Messages of cast.go.
var (
	errCastIncomplete    = &message{Format: "cannot cast to incomplete type %s"}
	errCast              = &message{Format: "cannot cast %s to %s"}
	warnCastQualifiers   = &message{Class: diag.Warning, Flag: diag.WCastQual, Format: "cast discards the '%s' qualifier from the pointer's target"}
	warnPointerToInteger = &message{Class: diag.Warning, Flag: diag.WPointerToIntCast, Format: "cast from pointer to %s, an integer of different size"}
	warnIntegerToPointer = &message{Class: diag.Warning, Flag: diag.WIntToPointerCast, Format: "cast to pointer from %s, an integer of different size"}
)

// Messages of checker.go.
var (
	noteDeclaredHere = &message{Class: diag.Note, Format: "%s is declared here"}
	extEdition       = &message{Class: diag.Pedantic, Format: "ISO C does not support %s before %s"}
	extGNU           = &message{Class: diag.Pedantic, Format: "ISO C forbids %s"}
)

// Messages of convert.go.
var (
	errIncompleteValue = &message{Format: "use of a value of incomplete type %s"}
	errRegisterAddress = &message{Format: "cannot take the address of register variable %s"}
	errNotScalar       = &message{Format: "a scalar is required here, not a value of type %s"}
	errVoidValue       = &message{Format: "an expression of type 'void' cannot be used as a value"}
)

// Messages of declarator.go.
var (
	errSelfReferentialInference = &message{Format: "%s is declared with an inferred type and cannot appear in its own initializer"}
	errInferredTypeNotAllowed   = &message{Format: "a type can be inferred only for a plain identifier with an initializer"}
	pedImplicitIntUnnamed       = &message{Class: diag.Pedwarn, Flag: diag.WImplicitInt, Format: "type specifier missing; it defaults to 'int'"}
	pedImplicitInt              = &message{Class: diag.Pedwarn, Flag: diag.WImplicitInt, Format: "type specifier missing; the type of %s defaults to 'int'"}
	errArrayQualifiers          = &message{Format: "'static' and qualifiers in '[]' are allowed only in the outermost array of a parameter"}
	errArrayElement             = &message{Format: "an array cannot have elements of %s type %s"}
	errArrayAlignment           = &message{Format: "the size of array element type %s is not a multiple of its alignment"}
	errStarOutsidePrototype     = &message{Format: "'[*]' is allowed only in a function prototype"}
	warnVLA                     = &message{Class: diag.Warning, Flag: diag.WVLA, Format: "variable length array used"}
	errArrayNegative            = &message{Format: "the size of array '%s' is negative"}
	errArrayTooLarge            = &message{Format: "array '%s' is larger than the limit of %d bytes"}
	pedFoldedArray              = &message{Class: diag.Pedwarn, Format: "the size of array '%s' is not an integer constant expression"}
	errResultKind               = &message{Format: "a function cannot return the %s type %s"}
	pedQualifiedVoidResult      = &message{Class: diag.Pedwarn, Format: "a function definition cannot return qualified 'void'"}
	warnResultQualifiers        = &message{Class: diag.Warning, Flag: diag.WIgnoredQualifiers, Format: "'%s' on a return type has no effect"}
	pedIdentifierList           = &message{Class: diag.Pedwarn, Format: "parameter names without types are allowed only in a function definition"}
	warnNotPrototype            = &message{Class: diag.Warning, Flag: diag.WStrictPrototypes, Format: "function declaration is not a prototype"}
	errDuplicateParameter       = &message{Format: "redefinition of parameter %s"}
	warnTagInParameters         = &message{Class: diag.Warning, Format: "%s is declared inside a parameter list, and will not be visible outside it"}
	warnVoidParameter           = &message{Class: diag.Warning, Format: "parameter %s has type 'void'"}
	errVoidWithOtherParameters  = &message{Format: "'void' must be the only parameter"}
	errVoidQualified            = &message{Format: "'void' as the only parameter cannot be qualified"}
	pedNoSpecifiers             = &message{Class: diag.Pedwarn, Format: "declaration of %s has no type or storage class; it defaults to 'int'"}
)

// Messages of declare.go.
var (
	errVariableAtFileScope    = &message{Format: "%s has a variably modified type at file scope"}
	noteImplicitDeclaration   = &message{Class: diag.Note, Format: "%s was declared implicitly by this call"}
	notePreviousType          = &message{Class: diag.Note, Format: "the previous declaration is here, with type %s"}
	noteForwardDeclaration    = &message{Class: diag.Note, Format: "%s is declared here, and not yet defined"}
	errRedefinition           = &message{Format: "redefinition of %s"}
	errRedefinitionType       = &message{Format: "redefinition of %s with a different type, %s"}
	errDifferentKind          = &message{Format: "%s is redeclared as a different kind of symbol"}
	warnShadow                = &message{Class: diag.Warning, Flag: diag.WShadow, Format: "declaration of %s shadows a %s"}
	errTypedefConflict        = &message{Format: "typedef %s is redefined with a different type, %s"}
	errTypedefVariable        = &message{Format: "redefinition of typedef %s, which has a variably modified type"}
	errConstexprType          = &message{Format: "a 'constexpr' object cannot have type %s"}
	errConstexprUninitialized = &message{Format: "'constexpr' object %s needs an initializer"}
	warnLibraryMismatch       = &message{Class: diag.Warning, Flag: diag.WBuiltinDeclarationMismatch, Format: "conflicting types for library function %s, which has type %s"}
	errAsmLabelText           = &message{Format: "asm label %q is not a valid assembler symbol name"}
	warnAsmLabelIgnored       = &message{Class: diag.Warning, Format: "ignoring the asm label of %s, which is neither static nor a register variable"}
	warnAsmLabelConflict      = &message{Class: diag.Warning, Flag: diag.WPragmas, Format: "ignoring the asm label of %s, which is already named '%s'"}
	errThreadLocalBlock       = &message{Format: "thread-local %s in a block must also be 'static' or 'extern'"}
	errStaticVLA              = &message{Format: "static array %s cannot have a variable length"}
	errInitializeKind         = &message{Format: "%s %s cannot be initialized like a variable"}
	errInitializeExtern       = &message{Format: "'extern' variable %s cannot have an initializer in a block"}
	errIncompleteObject       = &message{Format: "variable %s has incomplete type %s"}
	errLocalTooLarge          = &message{Format: "local variable %s is larger than the limit of %d bytes"}
	errEmptySpecifier         = &message{Format: "this specifier is not allowed in a declaration that declares no name"}
	pedEmptyDeclaration       = &message{Class: diag.Pedwarn, Format: "declaration does not declare anything"}
	warnIgnoredSpecifier      = &message{Class: diag.Warning, Format: "a storage class, qualifier or alignment has no effect in a declaration that declares no name"}
	errLiteralType            = &message{Format: "a compound literal cannot have type %s"}
)

// Messages of enum.go.
var (
	errUnderlyingType     = &message{Format: "%s cannot be the underlying type of an enumeration"}
	errFixedMismatch      = &message{Format: "%s is redeclared with a different underlying type"}
	errEnumeratorOverflow = &message{Format: "the value of enumerator %s overflows"}
	errEnumeratorRange    = &message{Format: "the value of enumerator %s is outside the range of %s"}
	pedEnumRange          = &message{Class: diag.Pedwarn, Format: "the values of %s exceed the range of every integer type"}
	errEnumMode           = &message{Format: "machine mode %s is too small for the values of %s"}
)

// Messages of evaluate.go.
var (
	errNotInteger         = &message{Format: "%s must have an integer type, not %s"}
	errNotIntegerConstant = &message{Format: "%s must be an integer constant expression"}
	extNotIntegerConstant = &message{Class: diag.Pedantic, Format: "%s is not an integer constant expression in ISO C"}
	extConstantOverflow   = &message{Class: diag.Pedantic, Flag: diag.WOverflow, Format: "overflow in a constant expression"}
)

// Messages of fold.go.
var (
	warnOverflow      = &message{Class: diag.Warning, Flag: diag.WOverflow, Format: "integer overflow in an expression of type %s gives %s"}
	warnShiftOverflow = &message{Class: diag.Warning, Flag: diag.WShiftOverflow, Format: "the result of this shift needs %d bits, but %s has only %d"}
)

// Messages of function.go.
var (
	errIncompleteDefinition    = &message{Format: "function %s has incomplete return type %s"}
	errNoSuchParameter         = &message{Format: "declaration for parameter %s, which is not in the parameter list"}
	errIncompleteParameterType = &message{Format: "parameter %s has incomplete type %s"}
	pedMainResult              = &message{Class: diag.Pedwarn, Flag: diag.WMain, Format: "the return type of 'main' is not 'int'"}
	pedMainParameter           = &message{Class: diag.Pedwarn, Flag: diag.WMain, Format: "the first parameter of 'main' should be 'int'"}
	pedOldStyle                = &message{Class: diag.Pedwarn, Format: "old-style function definitions are not part of C23"}
	warnOldStyle               = &message{Class: diag.Warning, Flag: diag.WOldStyleDefinition, Format: "old-style function definition"}
	errPrototypeCount          = &message{Format: "%s is defined with %d parameters, but its prototype has %d"}
	errPrototypeMismatch       = &message{Format: "parameter %s does not match its type in the prototype, %s"}
)

// Messages of initializer.go.
var (
	errExcessString      = &message{Format: "excess elements after the string that initializes %s"}
	pedExcessElements    = &message{Class: diag.Pedwarn, Format: "excess elements in the initializer of %s"}
	errFlexibleAutomatic = &message{Format: "a flexible array member can be initialized only in a static object"}
	errFlexibleNested    = &message{Format: "a flexible array member cannot be initialized inside another aggregate"}
	warnScalarBraces     = &message{Class: diag.Warning, Format: "braces around a scalar initializer"}
	errInitializeVLA     = &message{Format: "a variable length array can be initialized only with '{}'"}
	errMemberDesignator  = &message{Format: "member designator in the initializer of %s, which is not a structure or union"}
	errIndexDesignator   = &message{Format: "array designator in the initializer of %s, which is not an array"}
	errEmptyDesignator   = &message{Format: "empty index range in an initializer"}
	errDesignatorRange   = &message{Format: "array index %s is outside the bounds of %s"}
)

// Messages of intrinsic.go.
var (
	errIntrinsicAddress = &message{Format: "intrinsic function %s has no address: it can only be called"}
	errProcessorString  = &message{Format: "the argument of '%s' must be a string literal"}
	errProcessorName    = &message{Format: "'%s' does not support the CPU model or feature \"%s\""}
)

// Messages of label.go.
var (
	errJumpIntoStmtExpr     = &message{Format: "jump into a statement expression"}
	noteStmtExpr            = &message{Class: diag.Note, Format: "the statement expression begins here"}
	errJumpIntoScope        = &message{Format: "jump into the scope of %s, which has a variably modified type"}
	errDuplicateLabel       = &message{Format: "duplicate label %s"}
	errGotoOperand          = &message{Format: "a computed 'goto' needs a pointer, not %s"}
	errLabelOutsideFunction = &message{Format: "label %s is referenced outside of any function"}
	errUndefinedLabel       = &message{Format: "label %s is used but not defined%s"}
)

// Messages of linkage.go.
var (
	errImplicitConflicts     = &message{Format: "the implicit declaration of %s conflicts with one in another block, where it returns %s"}
	errLinkageAfterNone      = &message{Format: "'extern' declaration of %s follows one without linkage"}
	warnConflictingTypes     = &message{Class: diag.Warning, Format: "conflicting types for %s: %s"}
	errConflictingTypes      = &message{Format: "conflicting types for %s: %s"}
	errExternAfterStatic     = &message{Format: "non-static declaration of %s follows a static one"}
	errStaticAfterExtern     = &message{Format: "static declaration of %s follows a non-static one"}
	errGlobalRegister        = &message{Format: "a global register variable must be an integer or pointer without an initializer"}
	errVariableLinkage       = &message{Format: "%s has a variably modified type, and so cannot have linkage"}
	errThreadMismatch        = &message{Format: "the declarations of %s disagree on whether it is thread-local"}
	warnExternInitialized    = &message{Class: diag.Warning, Format: "%s is declared 'extern' and also initialized"}
	warnNestedExtern         = &message{Class: diag.Warning, Flag: diag.WNestedExterns, Format: "nested extern declaration of %s"}
	pedMainSpecifier         = &message{Class: diag.Pedwarn, Format: "'main' cannot be declared 'inline' or '_Noreturn'"}
	warnMissingPrototype     = &message{Class: diag.Warning, Flag: diag.WMissingPrototypes, Format: "no previous prototype for %s"}
	warnMissingDeclaration   = &message{Class: diag.Warning, Flag: diag.WMissingDeclarations, Format: "no previous declaration for %s"}
	warnRedundantDeclaration = &message{Class: diag.Warning, Flag: diag.WRedundantDecls, Format: "redundant redeclaration of %s"}
)

// Messages of postfix.go.
var (
	errSubscripted         = &message{Format: "cannot subscript a value of type %s, which is not an array, pointer or vector"}
	errSubscript           = &message{Format: "an array subscript must be an integer, not %s"}
	errSubscriptFunction   = &message{Format: "cannot subscript a pointer to a function"}
	errMemberOfIncomplete  = &message{Format: "cannot access member %s of incomplete type %s"}
	warnAtomicMember       = &message{Class: diag.Warning, Format: "accessing member %s of an atomic structure or union"}
	errArrowOnRecord       = &message{Format: "%s is not a pointer; did you mean to use '.'?"}
	errDotOnPointer        = &message{Format: "%s is a pointer; did you mean to use '->'?"}
	errArrowOperand        = &message{Format: "request for member %s in %s, which is not a pointer to a structure or union"}
	errDotOperand          = &message{Format: "request for member %s in %s, which is not a structure or union"}
	errNoMember            = &message{Format: "%s has no member named %s%s"}
	errNotCallable         = &message{Format: "called object of type %s is not a function or function pointer"}
	errIncompleteResult    = &message{Format: "calling a function with incomplete return type %s"}
	errIncompleteParameter = &message{Format: "the parameter for this argument has incomplete type %s"}
	errTooFewArguments     = &message{Format: "too few arguments to %s: expected %s%d, have %d"}
	errTooManyArguments    = &message{Format: "too many arguments to %s: expected %d, have %d"}
)

// Messages of pragma.go and looppragma.go.
var (
	errUnrollCount       = &message{Format: "the count of '#pragma GCC unroll' must be from 0 to %d"}
	errUnsupportedPragma = &message{Format: "'#pragma STDC %s %s' is not supported"}
	warnMalformedPragma  = &message{Class: diag.Warning, Flag: diag.WPragmas, Format: "ignoring a malformed '#pragma %s'"}
)

// Messages of primary.go.
var (
	errTypeAsValue             = &message{Format: "expected an expression, but %s names a type"}
	errUnavailable             = &message{Format: "%s is unavailable%s"}
	warnDeprecated             = &message{Class: diag.Warning, Flag: diag.WDeprecatedDeclarations, Format: "%s is deprecated%s"}
	errConstantTooWide         = &message{Format: "integer constant is too large for any '_BitInt' type"}
	pedConstantUnsigned        = &message{Class: diag.Pedwarn, Format: "integer constant is too large for 'long long'"}
	errFloatSyntax             = &message{Format: "%v"}
	warnFloatRange             = &message{Class: diag.Warning, Flag: diag.WOverflow, Format: "%v (%s)"}
	errWideString              = &message{Format: "a wide string is not allowed here"}
	pedFunctionNameAtFileScope = &message{Class: diag.Pedwarn, Format: "%s is not defined outside a function"}
	errCountofOperand          = &message{Format: "'_Countof' requires a complete array type, not %s"}
	errCountofElement          = &message{Format: "'_Countof' is not supported for %s, a variable length array whose element size is variable or zero"}
	errMustTail                = &message{Format: "cannot make a 'musttail' call: %s"}
	errGenericDefaults         = &message{Format: "duplicate 'default' in '_Generic'"}
	notePrevious               = &message{Class: diag.Note, Format: "the previous occurrence is here"}
	errGenericType             = &message{Format: "a '_Generic' association needs a complete object type of fixed size, not %s"}
	errGenericUnmatched        = &message{Format: "'_Generic' selector of type %s is not compatible with any association"}
	errGenericLimit            = &message{Format: "'_Generic' has more than the limit of %d associations"}
	errGenericDuplicate        = &message{Format: "'_Generic' has two associations compatible with %s"}
)

// Messages of type_query.go.
var (
	errQueryBitField    = &message{Format: "cannot apply '%s' to a bit-field"}
	pedQueryVoid        = &message{Class: diag.Pedwarn, Flag: diag.WPointerArith, Format: "applying '%s' to type %s is a GNU extension"}
	errQueryIncomplete  = &message{Format: "cannot apply '%s' to incomplete type %s"}
	warnSizeofParameter = &message{Class: diag.Warning, Flag: diag.WSizeofArrayArgument, Format: "'sizeof' on array parameter %s gives the size of %s"}
	errStaticAssert     = &message{Format: "static assertion failed%s"}
	noteComparison      = &message{Class: diag.Note, Format: "the comparison is %s %s %s"}
)

// Messages of specifiers.go.
var (
	errSpecifierCombination   = &message{Format: "cannot combine '%s' with the type specifiers before it"}
	extLongLong               = &message{Class: diag.Pedantic, Flag: diag.WLongLong, Format: "ISO C does not support 'long long' before C99"}
	errUnsupportedType        = &message{Format: "'%s' is not supported"}
	warnStorageClassNotFirst  = &message{Class: diag.Warning, Flag: diag.WOldStyleDeclaration, Format: "'%s' is not at the beginning of the declaration"}
	errDuplicateSpecifier     = &message{Format: "duplicate '%s'"}
	errStorageClasses         = &message{Format: "cannot combine the storage classes '%s' and '%s'"}
	warnDuplicateQualifier    = &message{Class: diag.Warning, Flag: diag.WDuplicateDeclSpecifier, Format: "duplicate '%s'"}
	errAtomicQualified        = &message{Format: "'_Atomic' cannot be applied to the qualified type %s"}
	errBitIntWidth            = &message{Format: "the width of a '_BitInt' must be from 1 to %d"}
	errAlignmentPower         = &message{Format: "alignment %s is not a positive power of two"}
	errAlignmentLimit         = &message{Format: "alignment %s exceeds the limit of %d"}
	errRestrict               = &message{Format: "'restrict' needs a pointer to an object, not %s"}
	errAtomicKind             = &message{Format: "'_Atomic' cannot be applied to the %s type %s"}
	errBitIntSign             = &message{Format: "a signed '_BitInt' needs at least 2 bits"}
	pedFunctionSpecifier      = &message{Class: diag.Pedwarn, Format: "only a function can be declared '%s'"}
	errAlignasNotAllowed      = &message{Format: "'_Alignas' cannot be applied to %s"}
	errAlignasReduces         = &message{Format: "'_Alignas' cannot reduce the alignment of %s below %d"}
	errStorageClassNotAllowed = &message{Format: "%s cannot be declared '%s'"}
)

// Messages of stmt.go.
var (
	errFallthroughOutsideSwitch = &message{Format: "attribute 'fallthrough' is not inside a switch statement"}
	errForDeclaration           = &message{Format: "a declaration in a 'for' statement needs C99 or later"}
	errForNonLocal              = &message{Format: "a 'for' statement may declare only automatic variables, not %s"}
	errBreakOutsideLoop         = &message{Format: "'break' is not inside a loop or switch statement"}
	errContinueOutsideLoop      = &message{Format: "'continue' is not inside a loop"}
	pedReturnNoValue            = &message{Class: diag.Pedwarn, Format: "'return' without a value in %s, which returns %s"}
	pedReturnValue              = &message{Class: diag.Pedwarn, Format: "'return' with a value in %s, which returns 'void'"}
	warnNoReturnReturns         = &message{Class: diag.Warning, Format: "function %s is declared 'noreturn' but has a 'return' statement"}
	errStmtExprOutsideFunction  = &message{Format: "a statement expression is allowed only inside a function"}
)

// Messages of initializer_store.go.
var (
	errRepeatLimit      = &message{Format: "a range designator in %s fills more than the limit of %d MiB"}
	errStringArray      = &message{Format: "cannot initialize an array of %s from a string literal of %s"}
	pedStringTooLong    = &message{Class: diag.Pedwarn, Format: "a string of %d characters is too long for %s"}
	errArrayInitializer = &message{Format: "an array must be initialized with an initializer list or a string literal"}
	errConstexprValue   = &message{Format: "the value of a 'constexpr' initializer is not representable in %s"}
	errConstexprPointer = &message{Format: "a 'constexpr' pointer must be null"}
	errNotConstant      = &message{Format: "initializer element is not a compile-time constant"}
	extNotConstant      = &message{Class: diag.Pedantic, Format: "initializer element is not a constant expression in ISO C"}
)

// Messages of typo_correction.go.
var (
	errBuiltinNotCalled  = &message{Format: "built-in function %s must be called directly"}
	errUnknownBuiltin    = &message{Format: "unknown built-in function %s"}
	errUndeclared        = &message{Format: "use of undeclared identifier %s%s"}
	pedImplicitFunction  = &message{Class: diag.Pedwarn, Flag: diag.WImplicitFunctionDeclaration, Format: "implicit declaration of function %s%s"}
	errMissingTagKeyword = &message{Format: "unknown type name %s; use '%s' to refer to the type"}
	errUnknownType       = &message{Format: "unknown type name %s%s"}
	noteParameterType    = &message{Format: "if %s is the name of a parameter, it requires a type specifier"}
)

// Messages of switch.go.
var (
	errSwitchType           = &message{Format: "the expression of a 'switch' must be an integer, not %s"}
	errCaseOutsideSwitch    = &message{Format: "this label is not inside a switch statement"}
	errDuplicateDefault     = &message{Format: "more than one 'default' label in a switch statement"}
	warnEmptyRange          = &message{Class: diag.Warning, Format: "empty case range"}
	errDuplicateCase        = &message{Format: "duplicate case value %s"}
	errEqualCases           = &message{Format: "duplicate case value: %s and %s are both %s"}
	pedMisplacedFallthrough = &message{Class: diag.Pedwarn, Format: "attribute 'fallthrough' does not precede a case or default label"}
)

// Messages of tag.go.
var (
	errTagKind            = &message{Format: "%s is the tag of a different kind of type, %s"}
	errFixedReference     = &message{Format: "an enumeration's underlying type may be given only where it is defined or declared alone"}
	pedTagAttributes      = &message{Class: diag.Pedwarn, Format: "attributes of a tag are allowed only where it is defined or declared alone"}
	errNestedRedefinition = &message{Format: "nested redefinition of %s"}
	errTagMismatch        = &message{Format: "%s is redefined with different members"}
	errVariableMember     = &message{Format: "member %s cannot have a variably modified type"}
	pedVariableMember     = &message{Class: diag.Pedwarn, Format: "ISO C forbids a member of variably modified type"}
	errMemberType         = &message{Format: "member %s has %s type %s"}
	errBitFieldType       = &message{Format: "bit-field %s cannot have type %s"}
	errBitFieldNegative   = &message{Format: "bit-field %s has a negative width"}
	errBitFieldWide       = &message{Format: "the width of bit-field %s exceeds the %d bits of its type"}
	errBitFieldZero       = &message{Format: "named bit-field %s has zero width"}
	fatalTypeTooDeep      = &message{Class: diag.Fatal, Format: "type nesting depth exceeds the maximum of %d"}
	errTypeTooLarge       = &message{Format: "%s is larger than the limit of %d bytes"}
	errDuplicateMember    = &message{Format: "duplicate member %s"}
	errFlexibleNotLast    = &message{Format: "flexible array member %s is not at the end of the structure"}
	errFlexibleOnlyMember = &message{Format: "flexible array member %s in a structure with no other named member"}
	warnNotTransparent    = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "%s cannot be made a transparent union"}
)

// Messages of unary.go.
var (
	errUnaryOperand      = &message{Format: "invalid operand to unary '%s': %s"}
	errDereference       = &message{Format: "cannot dereference a value of type %s, which is not a pointer"}
	errAddressOfValue    = &message{Format: "cannot take the address of an expression that is not an lvalue"}
	errAddressOfBitField = &message{Format: "cannot take the address of bit-field %s"}
	pedAddressOfVoid     = &message{Class: diag.Pedwarn, Format: "taking the address of an expression of type 'void'"}
	errAddressOfReversed = &message{Format: "cannot take the address of a scalar with reversed storage order"}
)

// Messages of unit.go.
var (
	errAliasKind             = &message{Format: "%s is an alias of a different kind of symbol, the %s '%s'"}
	errAliasChain            = &message{Format: "the chain of aliases from %s is longer than the limit of %d"}
	errAliasCycle            = &message{Format: "%s is an alias of itself"}
	errAliasUndefined        = &message{Format: "%s is an alias of '%s', which this file does not define"}
	pedNeverDefined          = &message{Class: diag.Pedwarn, Format: "static function %s is used but never defined"}
	pedInlineNeverDefined    = &message{Class: diag.Pedwarn, Format: "inline function %s is declared but never defined"}
	warnTentativeArrayLength = &message{Class: diag.Warning, Format: "array %s is assumed to have one element"}
	pedInlineUsesStatic      = &message{Class: diag.Pedwarn, Format: "%s is static, but is used in inline function %s, which is not"}
	pedInlineDefinesStatic   = &message{Class: diag.Pedwarn, Format: "%s is a modifiable static object in inline function %s, which is not static"}
)

// Messages of vector.go.
var (
	errSplatTruncates = &message{Format: "converting %s to the vector type %s would truncate it"}
	errLaneCount      = &message{Format: "the number of lanes in a vector must be a power of two, not %d"}
)
