// Package ast is the typed abstract syntax tree of a C translation unit.
//
// The tree is type-checked. Every conversion is a [Convert] node, except
// lvalue-to-rvalue conversion, which is implied wherever an lvalue is used as
// a value. Arithmetic on constants is folded into [IntConst], [FloatConst] and
// [ComplexConst] nodes, which keep the original expression. Parentheses are a
// flag. An erroneous construct is a [BadExpr] or is omitted.
package ast

import (
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// A Node is an expression, a statement or a declaration.
type Node interface {
	// Pos is the position for diagnostics about the node: the operator of an
	// expression, the keyword of a statement, the name in a declaration.
	Pos() source.Pos
	// Range runs from the node's first token to its last.
	Range() source.Range
}

// Loc is the source location that every node embeds.
type Loc struct {
	At         source.Pos
	Start, End source.Pos // End is just past the last token
}

func (l *Loc) Pos() source.Pos     { return l.At }
func (l *Loc) Range() source.Range { return source.Range{Start: l.Start, End: l.End} }

// A Unit is a whole translation unit.
type Unit struct {
	// Decls lists the external declarations, if sema.Options.KeepTree is set.
	// Each is a *Decl, *TagDecl, *FuncDef, *StaticAssert or *Asm.
	Decls []Node
	// Objects lists the objects defined outside functions, compound literals
	// among them, in order of first definition. Aliases are not among them: they
	// are the Symbols.Globals with an Alias attribute.
	Objects []*Object
	// Asm lists the asm statements that follow the last function; the others
	// are in FuncDef.LeadingAsm.
	Asm     []*Asm
	Symbols *symtab.Table
}

// An Object is the definition of an object of static or thread storage.
type Object struct {
	Sym  *symtab.Symbol
	Data *Data // nil without an initializer
}

// A FuncDef is a function definition. Its Loc points at the name.
type FuncDef struct {
	Loc
	Sym *symtab.Symbol
	// Type is the type that this definition gives. The caller passes parameter
	// i as Type.Signature.Params[i].Type, which for an old-style definition can
	// differ from the type of Params[i], and must then be converted.
	Type   *types.Type
	Params []*symtab.Symbol
	// Bounds are evaluated on entry, once the parameters have their values.
	Bounds []Bound
	Body   *Block
	// Locals lists the parameters and all automatic objects, by Symbol.Index.
	Locals []*symtab.Symbol
	// Labels lists the labels, by Label.Index.
	Labels []*Label
	// Statics lists the objects of static or thread storage defined in the
	// body. Their Data may refer to Labels. They are never recycled.
	Statics []*Object
	// LeadingAsm lists the asm statements between the previous function and this.
	LeadingAsm []*Asm
	// RegisterGlobals lists the global register variables declared so far.
	RegisterGlobals []*symtab.Symbol
	// Symbols is the unit's table, in which lowering finds the asm names of library functions.
	Symbols *symtab.Table

	// ReturnsZero is set if falling off the end returns 0, as in main. For
	// "void main()" in a .zc file, every return statement also returns 0.
	ReturnsZero       bool
	CallsReturnsTwice bool // it calls a returns_twice function, such as setjmp
	Unwinds           bool // it has cleanups that an exception must run
	AccessesFloatEnv  bool // it is under FENV_ACCESS or -frounding-math
	HasLabelAddress   bool
	HasDynamicStack   bool // it has a variable length array or calls alloca
	UsesVaArgPack     bool // it can only be inlined
	// HasPendingInlineCallee is set if an always_inline function has been called, here
	// or earlier, and is not yet defined. The nodes of such a definition are
	// retained.
	HasPendingInlineCallee bool
	HasErrors              bool
}

// A Bound computes the length of one variable length array type.
type Bound struct {
	Var *symtab.Symbol // the types.Bound.Var; nil to evaluate Len for its effects
	Len Expr           // of type size_t if Var is set
}

// A Label is a statement label. Labels are never recycled.
type Label struct {
	Name string
	Pos  source.Pos // of the definition
	// Guard is the innermost active guard at the label. A goto exits each of
	// its own active guards that is neither this guard nor one that encloses
	// it.
	Guard        *Guard
	Index        int32
	Defined      bool
	Referenced   bool
	AddressTaken bool
	MaybeUnused  bool
}

// A Guard is a local that needs cleanup at scope exit: a variable length
// array, whose stack space is released, or a variable with a cleanup
// attribute.
type Guard struct {
	Outer *Guard
	Depth int // 1 if Outer is nil
	Var   *symtab.Symbol
	// Cleanup is the call to make, or nil. Lowering evaluates it more than once.
	Cleanup Expr
}
