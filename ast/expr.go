package ast

import (
	"zcc/constant"
	"zcc/symtab"
	"zcc/types"
)

// An Expr is an expression.
type Expr interface {
	Node
	// Type is qualified only for an lvalue.
	Type() *types.Type
	Header() *ExprHeader
}

// ExprHeader holds the fields that every expression embeds.
type ExprHeader struct {
	Typ *types.Type
	Loc
	Flags ExprFlags
}

func (h *ExprHeader) Type() *types.Type   { return h.Typ }
func (h *ExprHeader) Header() *ExprHeader { return h }

// Is reports whether the expression has any of the flags.
func (h *ExprHeader) Is(flags ExprFlags) bool { return h.Flags&flags != 0 }

// ExprFlags are the boolean properties of an expression.
type ExprFlags uint8

const (
	Lvalue ExprFlags = 1 << iota
	// Parenthesized marks an expression in parentheses, which its Range includes.
	Parenthesized
	// Implicit marks a compiler-generated node with no source text.
	Implicit
	// SideEffects marks an expression with possible side effects: a call, a store
	// or a volatile access, at any depth.
	SideEffects
	// ExtensionConstant marks a constant that GNU C folds but that is not a standard
	// constant expression.
	ExtensionConstant
	// Overflowed marks a constant whose computation exceeded the range of its type.
	Overflowed
	// NonInteger marks a constant that may initialize a static object, but is
	// not an integer constant expression (C17 6.6p6).
	NonInteger
)

// IsLvalue reports whether x designates an object (C17 6.3.2.1p1).
func IsLvalue(x Expr) bool { return x.Header().Is(Lvalue) }

// HasSideEffects reports whether evaluating x may have side effects.
func HasSideEffects(x Expr) bool { return x.Header().Is(SideEffects) }

// A BadExpr is the placeholder for an erroneous expression.
type BadExpr struct{ ExprHeader }

// An IntConst is a constant of integer, pointer or nullptr_t type.
type IntConst struct {
	ExprHeader
	Value constant.Int // extended according to the type
	// From is the expression that was folded, or nil for a literal. Code
	// generation ignores it.
	From Expr
}

// A FloatConst is a constant of real floating type.
type FloatConst struct {
	ExprHeader
	Value constant.Float
	From  Expr // as in IntConst
	// Excess is the value of a _Float16 literal in the precision of float, which
	// it keeps as an operand (C23 5.2.5.3.3, FLT_EVAL_METHOD 0). It is otherwise nil.
	Excess *FloatConst
}

// A ComplexConst is a constant of complex type.
type ComplexConst struct {
	ExprHeader
	Re, Im Expr // both *FloatConst or both *IntConst, of the part type
	From   Expr // as in IntConst
}

// A StringLit is a string literal: an lvalue of array type.
type StringLit struct {
	ExprHeader
	// Data is the array's bytes as the target stores them, terminator included.
	Data string
}

// A Ref names an object or function. One that names an enumeration constant is
// found only as the From of an IntConst.
type Ref struct {
	ExprHeader
	Sym *symtab.Symbol
}

// A Unary applies a prefix or postfix operator.
//
// For Plus, Neg and BitNot (the conjugate, if complex) X has the result's type.
// For Not it is any scalar. Real and Imag take a complex X, and are lvalues if
// it is. Increments take an lvalue of scalar or vector type, and behave as
// "X += 1" does.
type Unary struct {
	ExprHeader
	Op Op
	X  Expr
}

// A Binary applies an operator that does not assign.
//
// The operands have the same type, ignoring qualifiers, except that:
//   - a scalar shift's count has any promoted integer type;
//   - a pointer plus or minus an integer has the pointer in X and a long in Y;
//   - with a complex floating operand of + - * /, the other may have the
//     part type;
//   - pointers that are compared or subtracted may point to different types;
//   - LogAnd and LogOr take any scalars, and Comma anything.
//
// A comparison of vectors gives a vector of 0 and -1.
type Binary struct {
	ExprHeader
	Op   Op
	X, Y Expr
}

// An Assign is a simple or compound assignment to the lvalue X.
type Assign struct {
	ExprHeader
	// Op is NoOp for "=", and Y then has X's type. Otherwise X's value is
	// converted to OpType and combined with Y as by a Binary of that type, and
	// the result is converted back.
	Op     Op
	X, Y   Expr
	OpType *types.Type
}

// A Conditional is "Cond ? Then : Else". Both arms have the result's type.
type Conditional struct {
	ExprHeader
	Cond Expr
	// Then is nil in "Cond ?: Else", where Cond's value is converted instead.
	Then, Else Expr
}

// A Convert is a cast or, if flagged Implicit, a conversion that C implies.
type Convert struct {
	ExprHeader
	Kind ConvertKind
	X    Expr
}

// A ConvertKind is the kind of conversion that a Convert performs.
type ConvertKind uint8

const (
	// ByValue converts among scalar types according to the two types. Between
	// other types that are compatible it only makes an rvalue.
	ByValue     ConvertKind = iota
	Decay                   // the address of an array (perhaps not an lvalue) or function
	Discard                 // to void
	Reinterpret             // the same bits, from or to a vector
	Splat                   // a vector with X, of the element type, in every lane
	ToUnion                 // a union with X at its start
)

func (k ConvertKind) String() string {
	return [...]string{"value", "decay", "discard", "reinterpret", "splat", "union"}[k]
}

// A Call calls a function.
type Call struct {
	ExprHeader
	// Fun is a pointer to a function; see Callee.
	Fun Expr
	// Args are converted to the parameters' types, or promoted beyond them.
	// Without a prototype, and in a .zc file, they may outnumber the parameters
	// of a function that is not variadic.
	Args []Expr
}

// Callee returns the function that c calls by name, or nil.
func (c *Call) Callee() *symtab.Symbol {
	if decay, ok := c.Fun.(*Convert); ok && decay.Kind == Decay {
		if ref, ok := decay.X.(*Ref); ok {
			return ref.Sym
		}
	}
	return nil
}

// A BuiltinCall applies an operation that the compiler provides.
type BuiltinCall struct {
	ExprHeader
	Op   Builtin
	Name string // as the program spelled it
	Args []Expr
	// Intrinsic is the number of the machine operation, if Op is Intrinsic.
	Intrinsic uint16
}

// A Member is "X.Field", or "X->Field" if Arrow is set. Field is a direct
// member: access through anonymous members is represented by Implicit nodes.
// The type of a bit-field is its declared type.
type Member struct {
	ExprHeader
	X     Expr
	Field *types.Field
	Arrow bool
}

// An Index is "X[Index]", where X is a pointer or vector and Index a long,
// regardless of their order in the source. A vector with a non-constant index
// has its address taken.
type Index struct {
	ExprHeader
	X, Index Expr
}

// A CompoundLit is a compound literal: the unnamed object Sym. An automatic one
// is initialized each time that it is evaluated. A static one is among the
// Objects of the unit, or the Statics of the function.
type CompoundLit struct {
	ExprHeader
	Sym  *symtab.Symbol
	Init *Initializer
}

// A StmtExpr is a GNU statement expression.
type StmtExpr struct {
	ExprHeader
	Body *Block
	// Result is the last expression statement, removed from Body, or nil. It
	// is evaluated at the end of Body, before Body's cleanups run.
	Result Expr
}

// A LabelAddr is "&&Label".
type LabelAddr struct {
	ExprHeader
	Label *Label
}

// A WithBounds evaluates the array lengths of a type name, and then X.
type WithBounds struct {
	ExprHeader
	Bounds []Bound
	X      Expr
}

// A TypeQuery is sizeof, _Alignof or offsetof. It is the From of an IntConst,
// unless it is the size of a variable length array; then X, if any, is
// evaluated for its effects and the size is computed from Of.
type TypeQuery struct {
	ExprHeader
	Query Query
	Of    *types.Type
	X     Expr // nil if the operand is a type name
}

// A Query is the operator of a TypeQuery.
type Query uint8

const (
	Sizeof Query = iota
	Alignof
	Offsetof
)

func (q Query) String() string { return [...]string{"sizeof", "_Alignof", "offsetof"}[q] }

// An Op is an operator.
type Op uint8

const (
	NoOp Op = iota

	Mul
	Div
	Rem
	Add
	Sub
	Shl
	Shr
	BitAnd
	BitXor
	BitOr
	Less
	Greater
	LessEq
	GreaterEq
	Equal
	NotEqual
	LogAnd
	LogOr
	Comma

	Plus
	Neg
	BitNot
	Not
	Deref
	AddrOf
	Real
	Imag
	PreInc
	PreDec
	PostInc
	PostDec
)

var opSpellings = [...]string{
	Mul: "*", Div: "/", Rem: "%", Add: "+", Sub: "-", Shl: "<<", Shr: ">>",
	BitAnd: "&", BitXor: "^", BitOr: "|", Less: "<", Greater: ">", LessEq: "<=", GreaterEq: ">=",
	Equal: "==", NotEqual: "!=", LogAnd: "&&", LogOr: "||", Comma: ",",
	Plus: "+", Neg: "-", BitNot: "~", Not: "!", Deref: "*", AddrOf: "&",
	Real: "__real__", Imag: "__imag__", PreInc: "++", PreDec: "--", PostInc: "++", PostDec: "--",
}

func (op Op) String() string { return opSpellings[op] }

// IsArithmetic reports whether op is a binary operator that has a compound assignment.
func (op Op) IsArithmetic() bool { return Mul <= op && op <= BitOr }

// IsComparison reports whether op is a relational or equality operator.
func (op Op) IsComparison() bool { return Less <= op && op <= NotEqual }

// EvaluateComparison reports whether the comparison op is true of operands whose order is
// negative, zero or positive.
func (op Op) EvaluateComparison(order int) bool {
	switch op {
	case Less:
		return order < 0
	case Greater:
		return order > 0
	case LessEq:
		return order <= 0
	case GreaterEq:
		return order >= 0
	}
	return (order == 0) == (op == Equal)
}

// IsIncrement reports whether op is ++ or --.
func (op Op) IsIncrement() bool { return op >= PreInc }

// GetBitField returns the bit-field that x designates, or nil.
func GetBitField(x Expr) *types.Field {
	if m, ok := x.(*Member); ok && m.Field.IsBitField {
		return m.Field
	}
	return nil
}

// GetSourceExpr returns x as written in the source, without top-level implicit
// conversions and constant folding.
func GetSourceExpr(x Expr) Expr {
	for {
		var inner Expr
		switch x := x.(type) {
		case *Convert:
			if x.Is(Implicit) {
				inner = x.X
			}
		case *IntConst:
			inner = x.From
		case *FloatConst:
			inner = x.From
		case *ComplexConst:
			inner = x.From
		}
		if inner == nil {
			return x
		}
		x = inner
	}
}
