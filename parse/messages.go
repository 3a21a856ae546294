package parse

import "zcc/diag"

type message = diag.Message

// Messages of asm.go.
var (
	errAsmQualifier = &message{Format: "duplicate asm qualifier '%s'"}
)

// Messages of declaration.go.
var (
	errInferredList   = &message{Format: "a declaration with an inferred type can declare only one name"}
	errNestedFunction = &message{Format: "function %s is defined inside another; nested functions are not supported"}
)

// Messages of declarator.go.
var (
	errEllipsisWithoutParameter = &message{Format: "'...' needs a named parameter before it until C23"}
	errParameterSemicolon       = &message{Format: "parameters are separated by ','; forward declarations of parameters are not supported"}
)

// Messages of looppragma.go.
var (
	errLoopPragmaWithoutCondition = &message{Format: "missing loop condition in a loop with '#pragma GCC ivdep' or '#pragma GCC unroll'"}
	errMisplacedLoopPragma        = &message{Format: "for, while or do statement expected after '#pragma GCC %s'"}
)

// Messages of parser.go.
var (
	fatalTreeHeight = &message{Class: diag.Fatal, Format: "operator or 'else if' chain length exceeds the maximum of %d"}
	fatalNesting    = &message{Class: diag.Fatal, Format: "nesting depth exceeds the maximum of %d levels"}
	errExtraBrace   = &message{Format: "extraneous closing brace"}
)

// Messages of recover.go.
var (
	errExpected       = &message{Format: "expected %s before %s"}
	noteOpening       = &message{Class: diag.Note, Format: "to match this '%s'"}
	noteEndsFunction  = &message{Class: diag.Note, Format: "indentation suggests that this '}' closes the function prematurely"}
	noteUnclosed      = &message{Class: diag.Note, Format: "indentation suggests that this '{' is unmatched"}
	errStrayBlock     = &message{Format: "a block must be the body of a function; is there a stray ';' before it?"}
	errStrayStatement = &message{Format: "'%s' statement outside a function"}
)

// Messages of specifiers.go.
var (
	pedMemberSemicolon   = &message{Class: diag.Pedwarn, Format: "no semicolon at the end of a structure or union"}
	errMemberInitializer = &message{Format: "a member cannot have an initializer in C"}
)

// Messages of stmt.go.
var (
	warnLateDeclaration       = &message{Class: diag.Warning, Flag: diag.WDeclarationAfterStatement, Format: "declaration after a statement"}
	errDeclarationAsStatement = &message{Format: "a declaration is not a statement; put it in braces"}
	noteEmptyThen             = &message{Class: diag.Note, Format: "this ';' ends the 'if'"}
	errCommasInFor            = &message{Format: "the clauses of 'for' are separated by ';', not ','"}
	errLoopName               = &message{Format: "%s does not name an enclosing %s"}
	errSelectionDeclaration   = &message{Format: "a declaration that is a controlling expression must declare one object, with an initializer"}
	errStrayElse              = &message{Format: "'else' without a previous 'if'"}
)
