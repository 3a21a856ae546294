package ast

// Inspect calls visit for n and, if that returns true, inspects each child of n
// in source order. It enters the From of a folded constant and the operand of
// sizeof, which are not evaluated; return false at an *IntConst to skip them.
func Inspect(n Node, visit func(Node) bool) {
	var inspect func(Node)
	inspect = func(n Node) {
		if visit(n) {
			EachChild(n, inspect)
		}
	}
	inspect(n)
}

// EachChild calls visit for each direct child of n, in source order.
func EachChild(n Node, visit func(Node)) {
	w := walker(visit)
	switch n := n.(type) {
	case *FuncDef:
		w.visitBounds(n.Bounds)
		visit(n.Body)
	case *Initializer:
		w.visitExprs(n.Value)
		for i := range n.Entries {
			w.visitExprs(n.Entries[i].Value)
		}
	case Expr:
		w.visitExprChildren(n)
	case Stmt:
		w.visitStmtChildren(n)
	}
}

type walker func(Node)

func (w walker) visitExprs(list ...Expr) {
	for _, x := range list {
		if x != nil {
			w(x)
		}
	}
}

func (w walker) visitStmts(list ...Stmt) {
	for _, s := range list {
		if s != nil {
			w(s)
		}
	}
}

func (w walker) visitBounds(list []Bound) {
	for _, b := range list {
		w(b.Len)
	}
}

func (w walker) visitExprChildren(x Expr) {
	switch x := x.(type) {
	case *IntConst:
		w.visitExprs(x.From)
	case *FloatConst:
		w.visitExprs(x.From)
	case *ComplexConst:
		w.visitExprs(x.From)
	case *Unary:
		w(x.X)
	case *Binary:
		w.visitExprs(x.X, x.Y)
	case *Assign:
		w.visitExprs(x.X, x.Y)
	case *Conditional:
		w.visitExprs(x.Cond, x.Then, x.Else)
	case *Convert:
		w(x.X)
	case *Call:
		w(x.Fun)
		w.visitExprs(x.Args...)
	case *BuiltinCall:
		w.visitExprs(x.Args...)
	case *Member:
		w(x.X)
	case *Index:
		w.visitExprs(x.X, x.Index)
	case *CompoundLit:
		w(x.Init)
	case *StmtExpr:
		w(x.Body)
		w.visitExprs(x.Result)
	case *WithBounds:
		w.visitBounds(x.Bounds)
		w(x.X)
	case *TypeQuery:
		w.visitExprs(x.X)
	}
}

func (w walker) visitStmtChildren(s Stmt) {
	switch s := s.(type) {
	case *Block:
		w.visitStmts(s.Stmts...)
	case *Decl:
		w.visitBounds(s.Bounds)
		if s.Init != nil {
			w(s.Init)
		}
	case *StaticAssert:
		w(s.Cond)
	case *ExprStmt:
		w(s.X)
	case *If:
		w(s.Cond)
		w.visitStmts(s.Then, s.Else)
	case *While:
		w(s.Cond)
		w(s.Body)
	case *DoWhile:
		w(s.Body)
		w(s.Cond)
	case *For:
		w.visitStmts(s.Init...)
		w.visitExprs(s.Cond, s.Post)
		w(s.Body)
	case *Switch:
		w(s.Tag)
		w(s.Body)
	case *Case:
		if s.Low != nil {
			w(s.Low)
		}
		if s.High != s.Low {
			w(s.High)
		}
	case *Goto:
		w.visitExprs(s.Target)
	case *Return:
		w.visitExprs(s.X)
	case *Asm:
		for _, operands := range [...][]AsmOperand{s.Outputs, s.Inputs} {
			for i := range operands {
				w(operands[i].X)
			}
		}
	}
}
