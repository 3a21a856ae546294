package diag

// Flag is a -W option, under gcc's name.
type Flag uint8

// The warnings and their groups.
const (
	NoFlag Flag = iota
	WAll
	WExtra
	WAbsoluteValue
	WAddress
	WAddressOfPackedMember
	WAggressiveLoopOptimizations
	WAlloca
	WAllocaLargerThan
	WAllocSizeLargerThan
	WArrayBounds
	WArrayCompare
	WArrayParameter
	WAttributeWarning
	WAttributes
	WBidiChars
	WBoolCompare
	WBoolOperation
	WBuiltinDeclarationMismatch
	WBuiltinMacroRedefined
	WCastAlign
	WCastFunctionType
	WCastQual
	WCharSubscripts
	WClobbered
	WComment
	WConversion
	WCoverageMismatch
	WCPP
	WDanglingElse
	WDanglingPointer
	WDateTime
	WDeclarationAfterStatement
	WDeprecatedDeclarations
	WDesignatedInit
	WDiscardedArrayQualifiers
	WDiscardedQualifiers
	WDivByZero
	WDoublePromotion
	WDuplicatedBranches
	WDuplicatedCond
	WDuplicateDeclSpecifier
	WEmptyBody
	WEndifLabels
	WEnumCompare
	WEnumConversion
	WExpansionToDefined
	WFloatConversion
	WFloatEqual
	WFormat
	WFormatContainsNul
	WFormatExtraArgs
	WFormatNonliteral
	WFormatOverflow
	WFormatSecurity
	WFormatTruncation
	WFormatZeroLength
	WFrameAddress
	WFrameLargerThan
	WFreeNonheapObject
	WIgnoredQualifiers
	WImplicit
	WImplicitFallthrough
	WImplicitFunctionDeclaration
	WImplicitInt
	WIncompatiblePointerTypes
	WInfiniteRecursion
	WInitSelf
	WIntConversion
	WIntInBoolContext
	WIntToPointerCast
	WInvalidMemoryModel
	WLargerThan
	WLogicalNotParentheses
	WLogicalOp
	WLongLong
	WMain
	WMaybeUninitialized
	WMemsetEltSize
	WMemsetTransposedArgs
	WMisleadingIndentation
	WMismatchedDealloc
	WMissingAttributes
	WMissingBraces
	WMissingDeclarations
	WMissingFieldInitializers
	WMissingParameterType
	WMissingProfile
	WMissingPrototypes
	WMultichar
	WMultistatementMacros
	WNestedExterns
	WNonnull
	WNonnullCompare
	WNullDereference
	WOldStyleDeclaration
	WOldStyleDefinition
	WOverflow
	WOverrideInit
	WOverrideInitSideEffects
	WPackedNotAligned
	WParentheses
	WPedantic
	WPointerArith
	WPointerCompare
	WPointerSign
	WPointerToIntCast
	WPragmas
	WPrioCtorDtor
	WRedundantDecls
	WRestrict
	WReturnLocalAddr
	WReturnType
	WSequencePoint
	WShadow
	WShiftCountNegative
	WShiftCountOverflow
	WShiftNegativeValue
	WShiftOverflow
	WSignCompare
	WSignConversion
	WSizeofArrayArgument
	WSizeofArrayDiv
	WSizeofPointerDiv
	WSizeofPointerMemaccess
	WStackUsage
	WStrictAliasing
	WStrictPrototypes
	WStringCompare
	WStringopOverflow
	WStringopOverread
	WStringopTruncation
	WSwitch
	WSwitchBool
	WSwitchDefault
	WSwitchEnum
	WSwitchOutsideRange
	WSwitchUnreachable
	WSystemHeaders
	WTautologicalCompare
	WTrigraphs
	WTypeLimits
	WUndef
	WUninitialized
	WUnknownPragmas
	WUnused
	WUnusedButSetParameter
	WUnusedButSetVariable
	WUnusedConstVariable
	WUnusedFunction
	WUnusedLabel
	WUnusedLocalTypedefs
	WUnusedMacros
	WUnusedParameter
	WUnusedResult
	WUnusedValue
	WUnusedVariable
	WUseAfterFree
	WVarargs
	WVariadicMacros
	WVLA
	WVLALargerThan
	WVLAParameter
	WVolatileRegisterVar
	WWriteStrings
	WZeroLengthBounds
	flagCount
)

// flagInfo determines whether a warning is enabled when no option names it.
type flagInfo struct {
	name               string
	isEnabledByDefault bool // enabled by default
	group              Flag // enables it; disabling the group also disables it
	enabledBy          Flag // also enables it
	requires           Flag // must be enabled in addition to group
}

var flags = [flagCount]flagInfo{
	NoFlag:                       {isEnabledByDefault: true},
	WAll:                         {name: "all"},
	WExtra:                       {name: "extra"},
	WAbsoluteValue:               {name: "absolute-value", group: WExtra},
	WAddress:                     {name: "address", group: WAll},
	WAddressOfPackedMember:       {name: "address-of-packed-member", group: WAll},
	WAggressiveLoopOptimizations: {name: "aggressive-loop-optimizations", group: WAll},
	WAlloca:                      {name: "alloca"},
	WAllocaLargerThan:            {name: "alloca-larger-than"},
	WAllocSizeLargerThan:         {name: "alloc-size-larger-than", group: WAll},
	WArrayBounds:                 {name: "array-bounds", group: WAll},
	WArrayCompare:                {name: "array-compare", group: WAll},
	WArrayParameter:              {name: "array-parameter", group: WAll},
	WAttributeWarning:            {name: "attribute-warning", isEnabledByDefault: true},
	WAttributes:                  {name: "attributes", isEnabledByDefault: true},
	WBidiChars:                   {name: "bidi-chars", isEnabledByDefault: true},
	WBoolCompare:                 {name: "bool-compare", group: WAll},
	WBoolOperation:               {name: "bool-operation", group: WAll},
	WBuiltinDeclarationMismatch:  {name: "builtin-declaration-mismatch", isEnabledByDefault: true},
	WBuiltinMacroRedefined:       {name: "builtin-macro-redefined", isEnabledByDefault: true},
	WCastAlign:                   {name: "cast-align"},
	WCastFunctionType:            {name: "cast-function-type", group: WExtra},
	WCastQual:                    {name: "cast-qual"},
	WCharSubscripts:              {name: "char-subscripts", group: WAll},
	WClobbered:                   {name: "clobbered"},
	WComment:                     {name: "comment", group: WAll},
	WConversion:                  {name: "conversion"},
	WCoverageMismatch:            {name: "coverage-mismatch", isEnabledByDefault: true},
	WCPP:                         {name: "cpp", isEnabledByDefault: true},
	WDanglingElse:                {name: "dangling-else", group: WParentheses},
	WDanglingPointer:             {name: "dangling-pointer", group: WAll},
	WDateTime:                    {name: "date-time"},
	WDeclarationAfterStatement:   {name: "declaration-after-statement"},
	WDeprecatedDeclarations:      {name: "deprecated-declarations", isEnabledByDefault: true},
	WDesignatedInit:              {name: "designated-init", isEnabledByDefault: true},
	WDiscardedArrayQualifiers:    {name: "discarded-array-qualifiers", isEnabledByDefault: true},
	WDiscardedQualifiers:         {name: "discarded-qualifiers", isEnabledByDefault: true},
	WDivByZero:                   {name: "div-by-zero", isEnabledByDefault: true},
	WDoublePromotion:             {name: "double-promotion"},
	WDuplicatedBranches:          {name: "duplicated-branches"},
	WDuplicatedCond:              {name: "duplicated-cond"},
	WDuplicateDeclSpecifier:      {name: "duplicate-decl-specifier", group: WAll},
	WEmptyBody:                   {name: "empty-body", group: WExtra},
	WEndifLabels:                 {name: "endif-labels", isEnabledByDefault: true},
	WEnumCompare:                 {name: "enum-compare", group: WAll},
	WEnumConversion:              {name: "enum-conversion", group: WExtra},
	WExpansionToDefined:          {name: "expansion-to-defined", group: WExtra, enabledBy: WPedantic},
	WFloatConversion:             {name: "float-conversion", group: WConversion},
	WFloatEqual:                  {name: "float-equal"},
	WFormat:                      {name: "format", group: WAll},
	WFormatContainsNul:           {name: "format-contains-nul", group: WFormat},
	WFormatExtraArgs:             {name: "format-extra-args", group: WFormat},
	WFormatNonliteral:            {name: "format-nonliteral"},
	WFormatOverflow:              {name: "format-overflow", group: WFormat},
	WFormatSecurity:              {name: "format-security"},
	WFormatTruncation:            {name: "format-truncation", group: WFormat},
	WFormatZeroLength:            {name: "format-zero-length", group: WFormat},
	WFrameAddress:                {name: "frame-address", group: WAll},
	WFrameLargerThan:             {name: "frame-larger-than"},
	WFreeNonheapObject:           {name: "free-nonheap-object", isEnabledByDefault: true},
	WIgnoredQualifiers:           {name: "ignored-qualifiers", group: WExtra},
	WImplicit:                    {name: "implicit", group: WAll},
	WImplicitFallthrough:         {name: "implicit-fallthrough", group: WExtra},
	WImplicitFunctionDeclaration: {name: "implicit-function-declaration", isEnabledByDefault: true, group: WImplicit},
	WImplicitInt:                 {name: "implicit-int", isEnabledByDefault: true, group: WImplicit},
	WIncompatiblePointerTypes:    {name: "incompatible-pointer-types", isEnabledByDefault: true},
	WInfiniteRecursion:           {name: "infinite-recursion", group: WAll},
	WInitSelf:                    {name: "init-self"},
	WIntConversion:               {name: "int-conversion", isEnabledByDefault: true},
	WIntInBoolContext:            {name: "int-in-bool-context", group: WAll},
	WIntToPointerCast:            {name: "int-to-pointer-cast", isEnabledByDefault: true},
	WInvalidMemoryModel:          {name: "invalid-memory-model", group: WAll},
	WLargerThan:                  {name: "larger-than"},
	WLogicalNotParentheses:       {name: "logical-not-parentheses", group: WAll},
	WLogicalOp:                   {name: "logical-op"},
	WLongLong:                    {name: "long-long", isEnabledByDefault: true},
	WMain:                        {name: "main", group: WAll, enabledBy: WPedantic},
	WMaybeUninitialized:          {name: "maybe-uninitialized", group: WUninitialized},
	WMemsetEltSize:               {name: "memset-elt-size", group: WAll},
	WMemsetTransposedArgs:        {name: "memset-transposed-args", group: WAll},
	WMisleadingIndentation:       {name: "misleading-indentation", group: WAll},
	WMismatchedDealloc:           {name: "mismatched-dealloc", group: WAll},
	WMissingAttributes:           {name: "missing-attributes", group: WAll},
	WMissingBraces:               {name: "missing-braces", group: WAll},
	WMissingDeclarations:         {name: "missing-declarations"},
	WMissingFieldInitializers:    {name: "missing-field-initializers", group: WExtra},
	WMissingParameterType:        {name: "missing-parameter-type", group: WExtra},
	WMissingProfile:              {name: "missing-profile", isEnabledByDefault: true},
	WMissingPrototypes:           {name: "missing-prototypes"},
	WMultichar:                   {name: "multichar", isEnabledByDefault: true},
	WMultistatementMacros:        {name: "multistatement-macros", group: WAll},
	WNestedExterns:               {name: "nested-externs"},
	WNonnull:                     {name: "nonnull", group: WFormat},
	WNonnullCompare:              {name: "nonnull-compare", group: WAll},
	WNullDereference:             {name: "null-dereference"},
	WOldStyleDeclaration:         {name: "old-style-declaration", group: WExtra},
	WOldStyleDefinition:          {name: "old-style-definition"},
	WOverflow:                    {name: "overflow", isEnabledByDefault: true},
	WOverrideInit:                {name: "override-init", group: WExtra},
	WOverrideInitSideEffects:     {name: "override-init-side-effects", isEnabledByDefault: true},
	WPackedNotAligned:            {name: "packed-not-aligned", group: WAll},
	WParentheses:                 {name: "parentheses", group: WAll},
	WPedantic:                    {name: "pedantic"},
	WPointerArith:                {name: "pointer-arith", group: WPedantic},
	WPointerCompare:              {name: "pointer-compare", isEnabledByDefault: true},
	WPointerSign:                 {name: "pointer-sign", group: WAll, enabledBy: WPedantic},
	WPointerToIntCast:            {name: "pointer-to-int-cast", isEnabledByDefault: true},
	WPragmas:                     {name: "pragmas", isEnabledByDefault: true},
	WPrioCtorDtor:                {name: "prio-ctor-dtor", isEnabledByDefault: true},
	WRedundantDecls:              {name: "redundant-decls"},
	WRestrict:                    {name: "restrict", group: WAll},
	WReturnLocalAddr:             {name: "return-local-addr", isEnabledByDefault: true},
	WReturnType:                  {name: "return-type", group: WAll},
	WSequencePoint:               {name: "sequence-point", group: WAll},
	WShadow:                      {name: "shadow"},
	WShiftCountNegative:          {name: "shift-count-negative", isEnabledByDefault: true},
	WShiftCountOverflow:          {name: "shift-count-overflow", isEnabledByDefault: true},
	WShiftNegativeValue:          {name: "shift-negative-value", group: WExtra},
	WShiftOverflow:               {name: "shift-overflow", isEnabledByDefault: true},
	WSignCompare:                 {name: "sign-compare", group: WExtra},
	WSignConversion:              {name: "sign-conversion", group: WConversion},
	WSizeofArrayArgument:         {name: "sizeof-array-argument", isEnabledByDefault: true},
	WSizeofArrayDiv:              {name: "sizeof-array-div", group: WAll},
	WSizeofPointerDiv:            {name: "sizeof-pointer-div", group: WAll},
	WSizeofPointerMemaccess:      {name: "sizeof-pointer-memaccess", group: WAll},
	WStackUsage:                  {name: "stack-usage"},
	WStrictAliasing:              {name: "strict-aliasing", group: WAll},
	WStrictPrototypes:            {name: "strict-prototypes"},
	WStringCompare:               {name: "string-compare", group: WExtra},
	WStringopOverflow:            {name: "stringop-overflow", group: WAll},
	WStringopOverread:            {name: "stringop-overread", group: WAll},
	WStringopTruncation:          {name: "stringop-truncation", group: WAll},
	WSwitch:                      {name: "switch", group: WAll},
	WSwitchBool:                  {name: "switch-bool", isEnabledByDefault: true},
	WSwitchDefault:               {name: "switch-default"},
	WSwitchEnum:                  {name: "switch-enum"},
	WSwitchOutsideRange:          {name: "switch-outside-range", isEnabledByDefault: true},
	WSwitchUnreachable:           {name: "switch-unreachable", isEnabledByDefault: true},
	WSystemHeaders:               {name: "system-headers"},
	WTautologicalCompare:         {name: "tautological-compare", group: WAll},
	WTrigraphs:                   {name: "trigraphs", isEnabledByDefault: true},
	WTypeLimits:                  {name: "type-limits", group: WExtra},
	WUndef:                       {name: "undef"},
	WUninitialized:               {name: "uninitialized", group: WAll, enabledBy: WExtra},
	WUnknownPragmas:              {name: "unknown-pragmas", group: WAll},
	WUnused:                      {name: "unused", group: WAll},
	WUnusedButSetParameter:       {name: "unused-but-set-parameter", group: WExtra, requires: WUnused},
	WUnusedButSetVariable:        {name: "unused-but-set-variable", group: WUnused},
	WUnusedConstVariable:         {name: "unused-const-variable", group: WUnusedVariable},
	WUnusedFunction:              {name: "unused-function", group: WUnused},
	WUnusedLabel:                 {name: "unused-label", group: WUnused},
	WUnusedLocalTypedefs:         {name: "unused-local-typedefs", group: WUnused},
	WUnusedMacros:                {name: "unused-macros"},
	WUnusedParameter:             {name: "unused-parameter", group: WExtra, requires: WUnused},
	WUnusedResult:                {name: "unused-result", isEnabledByDefault: true},
	WUnusedValue:                 {name: "unused-value", group: WUnused},
	WUnusedVariable:              {name: "unused-variable", group: WUnused},
	WUseAfterFree:                {name: "use-after-free", group: WAll},
	WVarargs:                     {name: "varargs", isEnabledByDefault: true},
	WVariadicMacros:              {name: "variadic-macros", isEnabledByDefault: true},
	WVLA:                         {name: "vla"},
	WVLALargerThan:               {name: "vla-larger-than"},
	WVLAParameter:                {name: "vla-parameter", group: WAll},
	WVolatileRegisterVar:         {name: "volatile-register-var", group: WAll},
	WWriteStrings:                {name: "write-strings"},
	WZeroLengthBounds:            {name: "zero-length-bounds", group: WArrayBounds},
}
