package warn

import "zcc/diag"

// Statements and control flow.
var (
	warnEmptyBody          = &diag.Message{Class: diag.Warning, Flag: diag.WEmptyBody, Format: "'%s' statement has an empty body"}
	noteEmptyBody          = &diag.Message{Class: diag.Note, Format: "use braces to silence this warning"}
	warnDanglingElse       = &diag.Message{Class: diag.Warning, Flag: diag.WDanglingElse, Format: "dangling 'else' is ambiguous; it does not belong to this 'if'"}
	noteDanglingElse       = &diag.Message{Class: diag.Note, Format: "the 'else' belongs to this 'if'; add braces to make that explicit"}
	warnIndentation        = &diag.Message{Class: diag.Warning, Flag: diag.WMisleadingIndentation, Format: "misleading indentation; this statement is not guarded by the preceding '%s'"}
	noteGuardedBody        = &diag.Message{Class: diag.Note, Format: "the '%s' guards only this statement"}
	warnReturnsLocal       = &diag.Message{Class: diag.Warning, Flag: diag.WReturnLocalAddr, Format: "function returns the address of local %s '%s'"}
	warnReturnsTemporary   = &diag.Message{Class: diag.Warning, Flag: diag.WReturnLocalAddr, Format: "function returns the address of %s, which has automatic storage duration"}
	warnMissingReturn      = &diag.Message{Class: diag.Warning, Flag: diag.WReturnType, Format: "control reaches the end of non-void function '%s', which must return %s"}
	warnNoReturnReturns    = &diag.Message{Class: diag.Warning, Format: "function '%s' is declared 'noreturn' but can return"}
	warnInfiniteRecursion  = &diag.Message{Class: diag.Warning, Flag: diag.WInfiniteRecursion, Format: "infinite recursion: all paths through '%s' call itself"}
	noteRecursiveCall      = &diag.Message{Class: diag.Note, Format: "recursive call is here"}
	warnFallthrough        = &diag.Message{Class: diag.Warning, Flag: diag.WImplicitFallthrough, Format: "control falls through to this label"}
	noteFallthroughSource  = &diag.Message{Class: diag.Note, Format: "from here; is a 'break' missing?"}
	noteFallthrough        = &diag.Message{Class: diag.Note, Format: "insert '__attribute__((fallthrough));' before the label to silence this warning"}
	warnUninitialized      = &diag.Message{Class: diag.Warning, Flag: diag.WUninitialized, Format: "'%s' is used uninitialized"}
	warnMaybeUninitialized = &diag.Message{Class: diag.Warning, Flag: diag.WMaybeUninitialized, Format: "'%s' may be used uninitialized"}
	noteUninitializedWhen  = &diag.Message{Class: diag.Note, Format: "the variable is uninitialized when %s"}
	noteDeclaredHere       = &diag.Message{Class: diag.Note, Format: "'%s' is declared here"}
)

// Switch statements.
var (
	warnNoDefault        = &diag.Message{Class: diag.Warning, Flag: diag.WSwitchDefault, Format: "switch has no 'default' label"}
	warnSwitchBool       = &diag.Message{Class: diag.Warning, Flag: diag.WSwitchBool, Format: "switch on a boolean value"}
	warnCaseOutsideType  = &diag.Message{Class: diag.Warning, Flag: diag.WSwitchOutsideRange, Format: "case value %s is outside the range of %s"}
	warnBeforeFirstCase  = &diag.Message{Class: diag.Warning, Flag: diag.WSwitchUnreachable, Format: "statement before the first label of a switch will never be executed"}
	warnMissingCases     = &diag.Message{Class: diag.Warning, Flag: diag.WSwitch, Format: "switch on %s does not handle %s"}
	warnMissingEnumCases = &diag.Message{Class: diag.Warning, Flag: diag.WSwitchEnum, Format: "switch on %s has no case for %s"}
	warnCaseOutsideEnum  = &diag.Message{Class: diag.Warning, Flag: diag.WSwitch, Format: "case value %s is not in enumerated type %s"}
)

// Unused values and declarations.
var (
	warnNoEffect              = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedValue, Format: "statement has no effect"}
	warnCommaNoEffect         = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedValue, Format: "the left operand of the comma has no effect"}
	warnUnusedValue           = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedValue, Format: "the value computed is not used"}
	warnUnusedPureResult      = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedValue, Format: "the result of '%s' is not used, and the call has no side effects"}
	noteSuggestAssignment     = &diag.Message{Class: diag.Note, Format: "use '=' to assign"}
	noteSuggestCall           = &diag.Message{Class: diag.Note, Format: "did you mean to call '%s'?"}
	warnUnusedResult          = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedResult, Format: "ignoring the result of %s, which is declared '%s'%s"}
	warnUnusedTypedResult     = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedResult, Format: "ignoring a result of type %s, which is declared 'nodiscard'"}
	warnUnusedLabel           = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedLabel, Format: "unused label '%s'"}
	warnUnusedParameter       = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedParameter, Format: "unused parameter '%s'"}
	warnUnusedButSetParameter = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedButSetParameter, Format: "parameter '%s' is set but not used"}
	warnUnusedVariable        = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedVariable, Format: "unused variable '%s'"}
	warnUnusedButSetVariable  = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedButSetVariable, Format: "variable '%s' is set but not used"}
	warnUnusedConstant        = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedConstVariable, Format: "unused constant '%s'"}
	warnUnusedTypedef         = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedLocalTypedefs, Format: "unused typedef '%s'"}
	warnUnusedFunction        = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedFunction, Format: "unused function '%s'"}
	warnMissingAttribute      = &diag.Message{Class: diag.Warning, Flag: diag.WMissingAttributes, Format: "alias '%s' lacks the attribute '%s' of its target '%s'"}
	warnUndefinedFunction     = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedFunction, Format: "static function '%s' is declared but never defined"}
)

// Operators.
var (
	warnPrecedence            = &diag.Message{Class: diag.Warning, Flag: diag.WParentheses, Format: "operator '%s' has higher precedence than '%s'"}
	warnChainedComparison     = &diag.Message{Class: diag.Warning, Flag: diag.WParentheses, Format: "chained comparison: the boolean result of '%s' is an operand of '%s'"}
	noteParenthesize          = &diag.Message{Class: diag.Note, Format: "place parentheses around the '%s' expression to silence this warning"}
	warnNotOperand            = &diag.Message{Class: diag.Warning, Flag: diag.WParentheses, Format: "'!' applies only to the left operand of '%s'"}
	warnNotCompared           = &diag.Message{Class: diag.Warning, Flag: diag.WLogicalNotParentheses, Format: "'!' applies only to the left operand of '%s'"}
	noteParenthesizeNegation  = &diag.Message{Class: diag.Note, Format: "add parentheses to apply '!' to the whole expression"}
	warnAssignmentAsCondition = &diag.Message{Class: diag.Warning, Flag: diag.WParentheses, Format: "assignment used as a condition"}
	noteSuggestComparison     = &diag.Message{Class: diag.Note, Format: "use '==' to compare"}
	warnIntInBoolContext      = &diag.Message{Class: diag.Warning, Flag: diag.WIntInBoolContext, Format: "the result of '%s' is used as a condition; did you mean '%s'?"}
	warnConditionalAlwaysTrue = &diag.Message{Class: diag.Warning, Flag: diag.WIntInBoolContext, Format: "both results of '?:' are nonzero, so this condition is always true"}
	warnBoolComplement        = &diag.Message{Class: diag.Warning, Flag: diag.WBoolOperation, Format: "'~' on a boolean expression is always nonzero"}
	noteSuggestLogicalNot     = &diag.Message{Class: diag.Note, Format: "use '!' to negate it"}
	warnBoolIncrement         = &diag.Message{Class: diag.Warning, Flag: diag.WBoolOperation, Format: "'%s' on a boolean value"}
	warnShiftNegative         = &diag.Message{Class: diag.Warning, Flag: diag.WShiftNegativeValue, Format: "left shift of a negative value"}
	warnCharSubscript         = &diag.Message{Class: diag.Warning, Flag: diag.WCharSubscripts, Format: "array subscript has type 'char', and may be negative"}
	warnIndexBelow            = &diag.Message{Class: diag.Warning, Flag: diag.WArrayBounds, Format: "array subscript %s is below the bounds of %s"}
	warnIndexAbove            = &diag.Message{Class: diag.Warning, Flag: diag.WArrayBounds, Format: "array subscript %s is above the bounds of %s"}
	warnZeroLengthIndex       = &diag.Message{Class: diag.Warning, Flag: diag.WZeroLengthBounds, Format: "subscript of the interior zero-length array '%s' overlaps other members"}
	warnLoopOverrun           = &diag.Message{Class: diag.Warning, Flag: diag.WAggressiveLoopOptimizations, Format: "the loop runs until '%s' is %d, which is above the bounds of %s"}
	warnSizeofDivision        = &diag.Message{Class: diag.Warning, Flag: diag.WSizeofPointerDiv, Format: "dividing the size of a pointer (%s) does not compute the number of array elements"}
	warnSizeofElement         = &diag.Message{Class: diag.Warning, Flag: diag.WSizeofArrayDiv, Format: "division does not compute the number of array elements: the element type is %s, not %s"}
	warnEnumConversion        = &diag.Message{Class: diag.Warning, Flag: diag.WEnumConversion, Format: "implicit conversion from %s to %s"}
	warnFunctionCast          = &diag.Message{Class: diag.Warning, Flag: diag.WCastFunctionType, Format: "cast between incompatible function types, from %s to %s"}
	warnModifiedTwice         = &diag.Message{Class: diag.Warning, Flag: diag.WSequencePoint, Format: "multiple unsequenced modifications of '%s' are undefined behavior"}
	warnModifiedAndRead       = &diag.Message{Class: diag.Warning, Flag: diag.WSequencePoint, Format: "unsequenced modification and access of '%s' is undefined behavior"}
)

// Conversions.
var (
	warnNarrowed        = &diag.Message{Class: diag.Warning, Flag: diag.WConversion, Format: "conversion from %s to %s may change the value"}
	warnFloatNarrowed   = &diag.Message{Class: diag.Warning, Flag: diag.WFloatConversion, Format: "conversion from %s to %s may change the value"}
	warnSignChanged     = &diag.Message{Class: diag.Warning, Flag: diag.WSignConversion, Format: "conversion from %s to %s may change the sign"}
	warnDoublePromotion = &diag.Message{Class: diag.Warning, Flag: diag.WDoublePromotion, Format: "implicit conversion from 'float' to 'double'"}
)

// Comparisons.
var (
	warnSignCompare       = &diag.Message{Class: diag.Warning, Flag: diag.WSignCompare, Format: "comparison of integers of different signedness: %s and %s"}
	warnConditionalSign   = &diag.Message{Class: diag.Warning, Flag: diag.WSignCompare, Format: "this operand of '?:' changes signedness, from %s to %s"}
	warnEnumCompare       = &diag.Message{Class: diag.Warning, Flag: diag.WEnumCompare, Format: "comparison of different enumerations: %s and %s"}
	warnFloatEqual        = &diag.Message{Class: diag.Warning, Flag: diag.WFloatEqual, Format: "comparing floating-point values with '%s' is unsafe"}
	warnSelfComparison    = &diag.Message{Class: diag.Warning, Flag: diag.WTautologicalCompare, Format: "self-comparison always evaluates to %t"}
	warnBitwiseComparison = &diag.Message{Class: diag.Warning, Flag: diag.WTautologicalCompare, Format: "bitwise comparison always evaluates to %t"}
	warnBoolCompare       = &diag.Message{Class: diag.Warning, Flag: diag.WBoolCompare, Format: "this comparison of a boolean value with %s is always %t"}
	warnUnsignedSign      = &diag.Message{Class: diag.Warning, Flag: diag.WTypeLimits, Format: "a value of type %s is never negative, so the comparison is always %t"}
	warnLimitedRange      = &diag.Message{Class: diag.Warning, Flag: diag.WTypeLimits, Format: "type %s has the range %s to %s, so the comparison is always %t"}
	warnNeverNull         = &diag.Message{Class: diag.Warning, Flag: diag.WAddress, Format: "the address of '%s' is never null, so this test is always %t"}
	warnStringCompare     = &diag.Message{Class: diag.Warning, Flag: diag.WAddress, Format: "comparison with a string literal compares addresses; use 'strcmp'"}
	warnArrayCompare      = &diag.Message{Class: diag.Warning, Flag: diag.WArrayCompare, Format: "comparison between two arrays compares their addresses, not their elements"}
)

// Calls.
var (
	warnNullArgument       = &diag.Message{Class: diag.Warning, Flag: diag.WNonnull, Format: "argument %d of %s must not be null"}
	warnMissingSentinel    = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "missing sentinel in call to '%s'; expected a null pointer"}
	warnMemsetTransposed   = &diag.Message{Class: diag.Warning, Flag: diag.WMemsetTransposedArgs, Format: "'memset' with a length of 0; are its last two arguments swapped?"}
	warnSizeofPointer      = &diag.Message{Class: diag.Warning, Flag: diag.WSizeofPointerMemaccess, Format: "size argument of '%s' is the size of the pointer (%s), not of the object it points to"}
	noteSuggestDereference = &diag.Message{Class: diag.Note, Format: "did you mean to dereference it?"}
	warnAbsoluteNarrows    = &diag.Message{Class: diag.Warning, Flag: diag.WAbsoluteValue, Format: "'%s' has a parameter of type %s, which may truncate an argument of type %s"}
	warnAbsoluteUnsigned   = &diag.Message{Class: diag.Warning, Flag: diag.WAbsoluteValue, Format: "taking the absolute value of unsigned type %s has no effect"}
	warnFrameAddress       = &diag.Message{Class: diag.Warning, Flag: diag.WFrameAddress, Format: "calling '%s' with a nonzero level is unsafe"}
	warnMemoryOrder        = &diag.Message{Class: diag.Warning, Flag: diag.WInvalidMemoryModel, InSystemMacros: true, Format: "'memory_order_%s' is invalid for %s"}
	warnAllocationTooLarge = &diag.Message{Class: diag.Warning, Flag: diag.WAllocSizeLargerThan, Format: "the size requested from '%s' exceeds the limit of %d bytes"}
	warnFreeNonHeap        = &diag.Message{Class: diag.Warning, Flag: diag.WFreeNonheapObject, Format: "'free' is called on %s, which is not a heap object"}
)

// Format strings.
var (
	warnFormatType         = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "format '%s' expects type '%s', but argument %d has type %s"}
	warnFormatStar         = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "the '*' in format '%s' expects type 'int', but argument %d has type %s"}
	warnFormatMissing      = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "format '%s' expects a matching argument of type '%s'"}
	warnFormatConst        = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "format '%s' writes through argument %d, which has type %s"}
	warnFormatNull         = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "format '%s' is given a null pointer as argument %d"}
	warnFormatIncomplete   = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "the format ends in the incomplete conversion %q"}
	warnFormatUnknown      = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "unknown conversion %q in the format; a percent sign is written \"%%%%\""}
	warnFormatLength       = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "length modifier '%s' does not apply to conversion '%c'"}
	warnFormatFlag         = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "%s does not apply to conversion '%c'"}
	warnFormatRepeatedFlag = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "repeated '%c' flag in the format"}
	warnFormatIgnoredFlag  = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "the '%c' flag is ignored with %s"}
	warnFormatMixed        = &diag.Message{Class: diag.Warning, Flag: diag.WFormat, Format: "the format mixes numbered and unnumbered arguments"}
	warnFormatNul          = &diag.Message{Class: diag.Warning, Flag: diag.WFormatContainsNul, Format: "embedded null character in the format string"}
	warnFormatExtra        = &diag.Message{Class: diag.Warning, Flag: diag.WFormatExtraArgs, Format: "the format does not use argument %d"}
	warnFormatEmpty        = &diag.Message{Class: diag.Warning, Flag: diag.WFormatZeroLength, Format: "zero-length format string"}
	warnFormatSecurity     = &diag.Message{Class: diag.Warning, Flag: diag.WFormatSecurity, Format: "the format is not a string literal, and there are no arguments for it"}
	noteFormatSecurity     = &diag.Message{Class: diag.Note, Format: "pass the string as an argument, since it may contain '%%'"}
	warnFormatNonliteral   = &diag.Message{Class: diag.Warning, Flag: diag.WFormatNonliteral, Format: "the format is not a string literal, so the arguments are not checked"}
)

// Pointer lifetimes.
var (
	warnUseAfterFree        = &diag.Message{Class: diag.Warning, Flag: diag.WUseAfterFree, Format: "pointer '%s' %s used after '%s'"}
	warnDanglingPointer     = &diag.Message{Class: diag.Warning, Flag: diag.WDanglingPointer, Format: "dangling pointer: '%s' %s the address of %s, whose lifetime has ended"}
	warnReturnsLocalPointer = &diag.Message{Class: diag.Warning, Flag: diag.WReturnLocalAddr, Format: "function returns '%s', which %s the address of %s"}
	warnNullDereference     = &diag.Message{Class: diag.Warning, Flag: diag.WNullDereference, Format: "dereference of '%s', which %s a null pointer"}
	warnMismatchedDealloc   = &diag.Message{Class: diag.Warning, Flag: diag.WMismatchedDealloc, Format: "'%s' is not a deallocator for the result of '%s'"}
	noteDeallocated         = &diag.Message{Class: diag.Note, Format: "the pointer is deallocated here"}
	noteAllocated           = &diag.Message{Class: diag.Note, Format: "the pointer is allocated here"}
	notePointerAssigned     = &diag.Message{Class: diag.Note, Format: "the pointer is assigned this value"}
	notePointerTested       = &diag.Message{Class: diag.Note, Format: "this test finds the pointer null"}
	warnClobbered           = &diag.Message{Class: diag.Warning, Flag: diag.WClobbered, Format: "'%s' may be clobbered by 'longjmp' or 'vfork'; declare it 'volatile'"}
)

// Buffer sizes.
var (
	warnBufferOverflow     = &diag.Message{Class: diag.Warning, Flag: diag.WStringopOverflow, Format: "'%s' writing %d bytes overflows %s, which has size %d from that address"}
	warnBufferBound        = &diag.Message{Class: diag.Warning, Flag: diag.WStringopOverflow, Format: "'%s' may write %d bytes to %s, which has size %d from that address"}
	warnBufferOverread     = &diag.Message{Class: diag.Warning, Flag: diag.WStringopOverread, Format: "'%s' reading %d bytes overruns %s, which has size %d from that address"}
	warnUnterminatedCopy   = &diag.Message{Class: diag.Warning, Flag: diag.WStringopTruncation, Format: "the bound of '%s' is the length of the source, so no terminator is copied to '%s'"}
	warnBoundEqualsSize    = &diag.Message{Class: diag.Warning, Flag: diag.WStringopTruncation, Format: "the bound of '%s' equals the size of '%s', which may be left without a terminator"}
	warnStringNeverEqual   = &diag.Message{Class: diag.Warning, Flag: diag.WStringCompare, Format: "'%s' never returns 0: a string of %d bytes does not fit in %s, which has size %d"}
	warnMemsetElementCount = &diag.Message{Class: diag.Warning, Flag: diag.WMemsetEltSize, Format: "the size argument of 'memset' is the number of elements of %s, not its size in bytes"}
	warnFormatOverflow     = &diag.Message{Class: diag.Warning, Flag: diag.WFormatOverflow, Format: "'%s' writing at least %d bytes overflows %s, which has size %d from that address"}
	warnFormatTruncation   = &diag.Message{Class: diag.Warning, Flag: diag.WFormatTruncation, Format: "'%s' output of at least %d bytes is always truncated to %d"}
)

// Aliasing and alignment.
var (
	warnRestrict        = &diag.Message{Class: diag.Warning, Flag: diag.WRestrict, Format: "argument %d of %s is 'restrict'-qualified but aliases argument %d"}
	warnCopyOverlap     = &diag.Message{Class: diag.Warning, Flag: diag.WRestrict, Format: "the source and destination of %s overlap; use 'memmove'"}
	warnTypePunning     = &diag.Message{Class: diag.Warning, Flag: diag.WStrictAliasing, Format: "accessing an object of type %s as %s breaks the strict aliasing rules; use 'memcpy' or a union"}
	warnCastAlignment   = &diag.Message{Class: diag.Warning, Flag: diag.WCastAlign, Format: "cast from %s to %s increases the required alignment from %d to %d"}
	warnPackedAddress   = &diag.Message{Class: diag.Warning, Flag: diag.WAddressOfPackedMember, Format: "the address of a packed member of %s may be misaligned for %s"}
	warnNonNullCompared = &diag.Message{Class: diag.Warning, Flag: diag.WNonnullCompare, Format: "parameter '%s' is declared 'nonnull' but is compared with null"}
)

// Repeated code.
var (
	warnDuplicatedCondition  = &diag.Message{Class: diag.Warning, Flag: diag.WDuplicatedCond, Format: "duplicated 'if' condition"}
	notePreviousCondition    = &diag.Message{Class: diag.Note, Format: "the same condition is tested here"}
	warnDuplicatedBranches   = &diag.Message{Class: diag.Warning, Flag: diag.WDuplicatedBranches, Format: "both branches of this '%s' are identical"}
	warnLogicalConstant      = &diag.Message{Class: diag.Warning, Flag: diag.WLogicalOp, Format: "'%s' with a constant operand that is not boolean; did you mean a bitwise operator?"}
	warnLogicalEqualOperands = &diag.Message{Class: diag.Warning, Flag: diag.WLogicalOp, Format: "both operands of '%s' are identical"}
	warnLogicalTautology     = &diag.Message{Class: diag.Warning, Flag: diag.WLogicalOp, Format: "'%s' of these comparisons is always %t"}
)

// Source text.
var (
	warnMultistatementMacro = &diag.Message{Class: diag.Warning, Flag: diag.WMultistatementMacros, Format: "macro expands to multiple statements, and the '%s' guards only the first"}
	noteGuardHere           = &diag.Message{Class: diag.Note, Format: "the guarding statement starts here"}
	warnUnpairedBidi        = &diag.Message{Class: diag.Warning, Flag: diag.WBidiChars, Format: "unpaired bidirectional control character %U may reorder the displayed text"}
)
