package cpp

import "zcc/diag"

// Directives.
var (
	errInvalidDirective     = &diag.Message{Class: diag.Error, Format: "invalid preprocessing directive #%s"}
	errMisspelledDirective  = &diag.Message{Class: diag.Error, Format: "invalid preprocessing directive #%s; did you mean #%s?"}
	errUser                 = &diag.Message{Class: diag.Error, Format: "#error %s"}
	errIdentOperand         = &diag.Message{Class: diag.Error, Format: "#%s expects a string literal"}
	errLineNumber           = &diag.Message{Class: diag.Error, Format: "expected a line number, found %s"}
	errLineFile             = &diag.Message{Class: diag.Error, Format: "expected a file name in quotes, found %s"}
	errLineFlag             = &diag.Message{Class: diag.Error, Format: `invalid flag "%s" in line marker`}
	errAssertionPredicate   = &diag.Message{Class: diag.Error, Format: "the predicate of an assertion must be an identifier"}
	errAssertionAnswer      = &diag.Message{Class: diag.Error, Format: "expected a parenthesized answer after the predicate"}
	warnUser                = &diag.Message{Class: diag.Warning, Flag: diag.WCPP, InSystemHeaders: true, Format: "#warning %s"}
	warnLineRange           = &diag.Message{Class: diag.Pedwarn, Format: "line number out of range"}
	warnExtraTokens         = &diag.Message{Class: diag.Pedwarn, Format: "extra tokens at end of #%s directive"}
	warnEndifLabel          = &diag.Message{Class: diag.Pedwarn, Flag: diag.WEndifLabels, Format: "extra tokens at end of #%s directive"}
	pedanticDirective       = &diag.Message{Class: diag.Pedantic, Format: "#%s is a GCC extension"}
	pedanticC23Directive    = &diag.Message{Class: diag.Pedantic, Format: "#%s before C23 is a GCC extension"}
	pedanticDirectiveInCall = &diag.Message{Class: diag.Pedantic, Format: "embedding a directive within macro arguments is not portable"}
	pedanticLineRange       = &diag.Message{Class: diag.Pedantic, Format: "line number out of range"}
	pedanticLineMarker      = &diag.Message{Class: diag.Pedantic, Format: "style of line directive is a GCC extension"}
	pedanticAssertion       = &diag.Message{Class: diag.Pedantic, Format: "assertions are a GCC extension"}
)

// Conditionals.
var (
	errWithoutIf               = &diag.Message{Class: diag.Error, Format: "#%s without #if"}
	errAfterElse               = &diag.Message{Class: diag.Error, Format: "#%s after #else"}
	errUnterminatedConditional = &diag.Message{Class: diag.Error, Format: "unterminated #%s"}
	errNoExpression            = &diag.Message{Class: diag.Error, Format: "#%s with no expression"}
	errMissingParen            = &diag.Message{Class: diag.Error, Format: "missing '%c' in expression"}
	errUnpaired                = &diag.Message{Class: diag.Error, Format: "'%c' without '%c'"}
	errMissingOperator         = &diag.Message{Class: diag.Error, Format: "missing binary operator before %s"}
	errMissingOperand          = &diag.Message{Class: diag.Error, Format: "expected a value before %s"}
	errInvalidInExpression     = &diag.Message{Class: diag.Error, Format: "%s is not valid in preprocessor expressions"}
	errNotAnInteger            = &diag.Message{Class: diag.Error, Format: "floating or imaginary constant in preprocessor expression"}
	errDefinedOperand          = &diag.Message{Class: diag.Error, Format: `operator "defined" requires an identifier`}
	errDivisionByZero          = &diag.Message{Class: diag.Error, Format: "division by zero in #if"}
	errExpressionTooDeep       = &diag.Message{Class: diag.Error, Format: "preprocessor expression nesting depth exceeds the limit of %d"}
	warnImplicitlyUnsigned     = &diag.Message{Class: diag.Pedwarn, Format: "integer constant is so large that it is unsigned"}
	warnOverflow               = &diag.Message{Class: diag.Pedwarn, Format: "integer overflow in preprocessor expression"}
	warnUndefined              = &diag.Message{Class: diag.Warning, Flag: diag.WUndef, Format: `"%s" is not defined, evaluates to 0`}
	warnExpansionToDefined     = &diag.Message{Class: diag.Pedwarn, Flag: diag.WExpansionToDefined, Format: `this use of "defined" may not be portable`}
	pedanticComma              = &diag.Message{Class: diag.Pedantic, Format: "comma operator in operand of #if"}
	noteConditionalStart       = &diag.Message{Class: diag.Note, Format: "the conditional began here"}
)

// Macro definitions.
var (
	errNoMacroName         = &diag.Message{Class: diag.Error, Format: "no macro name given in #%s directive"}
	errMacroName           = &diag.Message{Class: diag.Error, Format: "macro names must be identifiers"}
	errReservedMacroName   = &diag.Message{Class: diag.Error, Format: `"%s" cannot be used as a macro name`}
	errParameterName       = &diag.Message{Class: diag.Error, Format: "expected parameter name, found %s"}
	errAfterParameter      = &diag.Message{Class: diag.Error, Format: "expected %s after macro parameter, found %s"}
	errDuplicateParameter  = &diag.Message{Class: diag.Error, Format: `duplicate macro parameter "%s"`}
	errTooManyParameters   = &diag.Message{Class: diag.Error, Format: "macro parameter count exceeds the limit of %d"}
	errPasteAtEnd          = &diag.Message{Class: diag.Error, Format: "'##' cannot appear at either end of a macro expansion"}
	errStringifyOperand    = &diag.Message{Class: diag.Error, Format: "'#' is not followed by a macro parameter"}
	errVAOptSyntax         = &diag.Message{Class: diag.Error, Format: "__VA_OPT__ requires balanced parentheses and cannot be nested"}
	errPoisoned            = &diag.Message{Class: diag.Error, Format: `attempt to use poisoned "%s"`}
	warnRedefined          = &diag.Message{Class: diag.Pedwarn, Format: `"%s" redefined`}
	warnBuiltinRedefined   = &diag.Message{Class: diag.Pedwarn, Flag: diag.WBuiltinMacroRedefined, Format: `"%s" redefined`}
	warnBuiltinUndefined   = &diag.Message{Class: diag.Warning, Flag: diag.WBuiltinMacroRedefined, Format: `undefining "%s"`}
	warnNoSpaceAfterName   = &diag.Message{Class: diag.Pedwarn, Format: "ISO C99 requires whitespace after the macro name"}
	warnMisplacedVariadic  = &diag.Message{Class: diag.Pedwarn, Format: "%s can only appear in the expansion of a variadic macro"}
	warnUnusedMacro        = &diag.Message{Class: diag.Warning, Flag: diag.WUnusedMacros, Format: `macro "%s" is not used`}
	pedanticVariadic       = &diag.Message{Class: diag.Pedantic, Flag: diag.WVariadicMacros, Format: "anonymous variadic macros were introduced in C99"}
	pedanticNamedVariadic  = &diag.Message{Class: diag.Pedantic, Flag: diag.WVariadicMacros, Format: "ISO C does not permit named variadic macros"}
	pedanticVAOpt          = &diag.Message{Class: diag.Pedantic, Format: "__VA_OPT__ is not available until C23"}
	notePreviousDefinition = &diag.Message{Class: diag.Note, Format: "this is the location of the previous definition"}
)

// Macro invocations.
var (
	fatalCallsTooDeep          = &diag.Message{Class: diag.Fatal, Format: "macro invocation nesting depth exceeds the limit of %d"}
	fatalExpansionTooLarge     = &diag.Message{Class: diag.Fatal, Format: "macro expansion size exceeds the limit of %d tokens"}
	fatalExpansionTooLong      = &diag.Message{Class: diag.Fatal, Format: "macro expansion, with its intermediate results, exceeds the limit of %d tokens"}
	fatalSpellingTooLong       = &diag.Message{Class: diag.Fatal, Format: "token produced by macro expansion exceeds the limit of %d bytes"}
	errUnterminatedCall        = &diag.Message{Class: diag.Error, Format: `unterminated argument list invoking macro "%s"`}
	errTooFewArguments         = &diag.Message{Class: diag.Error, Format: `macro "%[1]s" requires %[3]d arguments, but only %[2]d given`}
	errTooManyArguments        = &diag.Message{Class: diag.Error, Format: `macro "%s" passed %d arguments, but takes just %d`}
	errInvalidPaste            = &diag.Message{Class: diag.Error, Format: `pasting "%s" and "%s" does not give a valid preprocessing token`}
	errOperatorParen           = &diag.Message{Class: diag.Error, Format: "missing '%c' around the operand of %s"}
	errOutsideDirective        = &diag.Message{Class: diag.Error, Format: "%s used outside of a preprocessing directive"}
	errQueryOperand            = &diag.Message{Class: diag.Error, Format: "%s requires an identifier"}
	warnFinalBackslash         = &diag.Message{Class: diag.Warning, Format: `invalid string literal, ignoring final '\'`}
	warnDateTime               = &diag.Message{Class: diag.Warning, Flag: diag.WDateTime, Format: `macro "%s" might prevent reproducible builds`}
	pedanticEmptyArgument      = &diag.Message{Class: diag.Pedantic, Format: "argument %d of macro %s is empty, which ISO C90 leaves undefined"}
	pedanticNoVariadicArgument = &diag.Message{Class: diag.Pedantic, Format: `ISO C99 requires at least one argument for the "..." in a variadic macro`}
	noteInvocationStart        = &diag.Message{Class: diag.Note, Format: "the macro invocation starts here"}
	noteDefinedHere            = &diag.Message{Class: diag.Note, Format: `macro "%s" defined here`}
)

// Files.
var (
	fatalNoSuchFile           = &diag.Message{Class: diag.Fatal, Format: "%s: No such file or directory"}
	fatalCannotRead           = &diag.Message{Class: diag.Fatal, Format: "%s: %v"}
	fatalIncludeDepth         = &diag.Message{Class: diag.Fatal, Format: "#include nesting depth exceeds the limit of %d"}
	fatalTooManyInclusions    = &diag.Message{Class: diag.Fatal, Format: "number of included files exceeds the limit of %d"}
	errHeaderName             = &diag.Message{Class: diag.Error, Format: `%s expects "FILENAME" or <FILENAME>`}
	errEmptyHeaderName        = &diag.Message{Class: diag.Error, Format: "empty filename in %s"}
	errEmbedParameter         = &diag.Message{Class: diag.Error, Format: "malformed or repeated #embed parameter %s"}
	errUnknownEmbedParameter  = &diag.Message{Class: diag.Error, Format: "unknown #embed parameter '%s'"}
	errNegativeLimit          = &diag.Message{Class: diag.Error, Format: "the limit of #embed is negative"}
	warnIncludeNextInMainFile = &diag.Message{Class: diag.Warning, Format: "#include_next in primary source file"}
	noteUseQuotes             = &diag.Message{Class: diag.Note, Format: "'%s' is in the including file's directory; use quotes instead of angle brackets"}
)

// Pragmas.
var (
	errPragmaOperand     = &diag.Message{Class: diag.Error, Format: "_Pragma takes a parenthesized string literal"}
	errPragmaString      = &diag.Message{Class: diag.Error, Format: "#pragma %s expects a string literal"}
	errPragmaUser        = &diag.Message{Class: diag.Error, Format: "%s"}
	errPoisonOperand     = &diag.Message{Class: diag.Error, Format: "#pragma GCC poison expects identifiers"}
	warnPragmaUser       = &diag.Message{Class: diag.Warning, InSystemHeaders: true, Format: "%s"}
	warnPragmaString     = &diag.Message{Class: diag.Warning, Flag: diag.WPragmas, Format: "#pragma %s expects a string literal"}
	warnPragmaInMainFile = &diag.Message{Class: diag.Warning, Format: "#pragma %s in main file"}
	warnUnknownPragma    = &diag.Message{Class: diag.Warning, Flag: diag.WUnknownPragmas, Format: "ignoring '#pragma %s'"}
	warnPoisonedMacro    = &diag.Message{Class: diag.Warning, Format: `poisoning existing macro "%s"`}
	warnDiagnosticAction = &diag.Message{Class: diag.Warning, Flag: diag.WPragmas, Format: "expected error, warning, ignored, push or pop after '#pragma GCC diagnostic'"}
	warnDiagnosticOption = &diag.Message{Class: diag.Warning, Flag: diag.WPragmas, Format: `"%s" in '#pragma GCC diagnostic' is not an option that controls warnings`}
	warnStaleDependency  = &diag.Message{Class: diag.Warning, Format: "current file is older than %s"}
	notePragmaMessage    = &diag.Message{Class: diag.Note, Format: "#pragma message: %s"}
)
