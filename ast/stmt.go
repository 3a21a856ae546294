package ast

import (
	"zcc/symtab"
	"zcc/types"
)

// A Stmt is a statement, a label, or a declaration in a block.
//
// Labels are entries of a Block's list, before the statements that they label.
// Where the grammar has one labeled statement, the tree has an Implicit Block.
type Stmt interface {
	Node
	markStmt()
}

// StmtHeader holds the fields that every statement embeds.
type StmtHeader struct{ Loc }

func (*StmtHeader) markStmt() {}

// A Block is a compound statement.
type Block struct {
	StmtHeader
	Stmts    []Stmt
	Implicit bool // it has no braces, and is not a scope
	// HasLabels is set if the block contains a label, case or default at any
	// depth.
	HasLabels bool
}

// A Decl declares one name. For an automatic object, Bounds are evaluated, a
// variable length array is allocated, Init is applied, and Guard becomes
// active until the end of the enclosing Block or For. For any other symbol
// only Bounds are evaluated.
type Decl struct {
	StmtHeader
	Sym    *symtab.Symbol
	Bounds []Bound
	Init   *Initializer // or nil
	Guard  *Guard       // or nil
}

// A TagDecl is the definition of a structure, union or enumeration. It is in
// the tree only if sema.Options.KeepTree is set.
type TagDecl struct {
	StmtHeader
	Tag *types.Tag
}

// A StaticAssert is a _Static_assert declaration.
type StaticAssert struct {
	StmtHeader
	Cond    Expr
	Message string
}

// An ExprStmt evaluates X and discards its value.
type ExprStmt struct {
	StmtHeader
	X Expr
}

// An Empty is a null statement.
type Empty struct {
	StmtHeader
	Fallthrough bool // it has the fallthrough attribute
}

// An If is an if statement. Here and in loops, Cond is any scalar.
type If struct {
	StmtHeader
	Cond       Expr
	Then, Else Stmt // Else may be nil
}

// LoopPragmas are the "#pragma GCC" directives before a loop.
type LoopPragmas struct {
	IgnoresDependences bool // ivdep
	NoVector           bool
	UnrollCount        uint16 // 0 without the pragma; 1 prevents unrolling
}

// A While is a while loop.
type While struct {
	StmtHeader
	Pragmas LoopPragmas
	Cond    Expr
	Body    Stmt
}

// A DoWhile is a do loop.
type DoWhile struct {
	StmtHeader
	Pragmas LoopPragmas
	Body    Stmt
	Cond    Expr
}

// A For is a for loop.
type For struct {
	StmtHeader
	Pragmas    LoopPragmas
	Init       []Stmt // declarations, or one ExprStmt
	Cond, Post Expr   // either may be nil
	Body       Stmt
}

// A Switch is a switch statement.
type Switch struct {
	StmtHeader
	Tag  Expr // promoted
	Body Stmt
	// Cases are sorted by value and disjoint. Default is not among them.
	Cases   []*Case
	Default *Case
}

// A Case is a case or default label.
type Case struct {
	StmtHeader
	// Low and High have the type of the Switch's Tag. They are the same node
	// unless the case is a range, and nil for default.
	Low, High *IntConst
	// Index is the index in the Switch's Cases, or len(Cases) for default. It
	// is -1 for a label that no value matches, such as an empty range.
	Index int
}

// A LabelStmt defines a label.
type LabelStmt struct {
	StmtHeader
	Label *Label
}

// A Goto jumps to Label or, if that is nil, to the address Target.
type Goto struct {
	StmtHeader
	Label      *Label
	Target     Expr
	StartsLine bool // as in Break
}

// A Break leaves the innermost loop or switch.
type Break struct {
	StmtHeader
	// StartsLine is set if the statement is the first on its line, so that it
	// may need its own instruction as a breakpoint location.
	StartsLine bool
}

// A Continue ends the body of the innermost loop.
type Continue struct {
	StmtHeader
	StartsLine bool // as in Break
}

// A Return leaves the function.
type Return struct {
	StmtHeader
	// X has the function's result type, which may be void. It may be nil
	// for any result type.
	X Expr
	// MustTail is set if X is a Call that must reuse the caller's stack frame.
	MustTail bool
}

// An Asm is an asm statement, or asm text outside functions.
type Asm struct {
	StmtHeader
	Template        string
	Outputs, Inputs []AsmOperand
	Clobbers        []string
	Labels          []*Label
	Basic           bool // it has no colons, so "%" is not special
	Volatile        bool // as written, or implied by goto or by having no outputs
	Inline          bool
}

// An AsmOperand is an operand of an extended asm statement. An output is an
// lvalue. An input is not promoted, and an array decays unless the constraint
// allows only memory.
type AsmOperand struct {
	Name       string // from "[name]", or ""
	Constraint string
	X          Expr
	// Address is the value of an input that is an address constant, for "i".
	Address *Address
}
