package dump

import (
	"fmt"

	"zcc/ast"
	"zcc/symtab"
	"zcc/types"
)

// describeTree yields an item for each external declaration that the options
// select.
func (p *printer) describeTree(unit *ast.Unit) items {
	return func(yield func(*item) bool) {
		for _, decl := range unit.Decls {
			if p.isSelected(getDeclaredName(decl), decl.Pos()) && !yield(p.describeNode(decl)) {
				return
			}
		}
	}
}

func getDeclaredName(n ast.Node) string {
	switch n := n.(type) {
	case *ast.FuncDef:
		return n.Sym.Name()
	case *ast.Decl:
		return n.Sym.Name()
	case *ast.TagDecl:
		return n.Tag.Name()
	}
	return ""
}

// describeNode returns the item for the subtree at n.
func (p *printer) describeNode(n ast.Node) (it *item) {
	switch n := n.(type) {
	case *ast.Initializer:
		return p.describeInitializer(n)
	case *ast.FuncDef:
		it = p.describeDecl("FuncDef", n.Sym)
		for _, param := range n.Params {
			it.addChild(p.describeDecl("Param", param))
		}
	case ast.Expr:
		it = p.describeExpr(n)
		it.typ = n.Type()
		it.addFlag("lvalue", ast.IsLvalue(n))
		it.addFlag("implicit", n.Header().Is(ast.Implicit))
	case ast.Stmt:
		it = p.describeStmt(n)
	}
	it.pos, it.span = n.Pos(), n.Range()
	ast.EachChild(n, func(child ast.Node) { it.addChild(p.describeNode(child)).role = getChildRole(n, child) })
	if asm, ok := n.(*ast.Asm); ok {
		p.addAsmOperands(it, asm)
	}
	return it
}

// describeExpr returns the item for x, without its children.
func (p *printer) describeExpr(x ast.Expr) *item {
	switch x := x.(type) {
	case *ast.BadExpr:
		return &item{kind: "BadExpr"}
	case *ast.IntConst:
		return &item{kind: "IntConst", value: x.Value.Text(x.Typ.IsSigned())}
	case *ast.FloatConst:
		return &item{kind: "FloatConst", value: x.Value.String()}
	case *ast.ComplexConst:
		return &item{kind: "ComplexConst", value: p.describeExpr(x.Re).value + " + " + p.describeExpr(x.Im).value + "i"}
	case *ast.StringLit:
		size := int(x.Typ.Elem.Size())
		return &item{kind: "StringLit", value: quoteCString(x.Data[:max(0, len(x.Data)-size)], size)}
	case *ast.Ref:
		return &item{kind: "Ref", name: x.Sym.Name(), ref: p.getSymbolID(x.Sym), declaredAt: x.Sym.Pos}
	case *ast.Unary:
		it := &item{kind: "Unary", op: x.Op.String()}
		it.addFlag("postfix", x.Op == ast.PostInc || x.Op == ast.PostDec)
		return it
	case *ast.Binary:
		return &item{kind: "Binary", op: x.Op.String()}
	case *ast.Assign:
		return &item{kind: "Assign", op: x.Op.String() + "="}
	case *ast.Conditional:
		return &item{kind: "Conditional"}
	case *ast.Convert:
		return &item{kind: "Convert", op: x.Kind.String()}
	case *ast.Call:
		return &item{kind: "Call"}
	case *ast.BuiltinCall:
		return &item{kind: "BuiltinCall", name: x.Name}
	case *ast.Member:
		it := &item{kind: "Member", op: ".", name: x.Field.Name(), ref: p.getID(x.Field), declaredAt: x.Field.Pos}
		if x.Arrow {
			it.op = "->"
		}
		return it
	case *ast.Index:
		return &item{kind: "Index"}
	case *ast.CompoundLit:
		return &item{kind: "CompoundLit", storage: getStorageClass(x.Sym)}
	case *ast.StmtExpr:
		return &item{kind: "StmtExpr"}
	case *ast.LabelAddr:
		return p.describeLabelUse("LabelAddr", x.Label)
	case *ast.WithBounds:
		return &item{kind: "WithBounds"}
	case *ast.TypeQuery:
		return &item{kind: "TypeQuery", op: x.Query.String(), value: "(" + x.Of.String() + ")"}
	}
	panic(fmt.Sprintf("dump: unknown expression %T", x))
}

// describeStmt returns the item for s, without the children that ast.EachChild
// visits.
func (p *printer) describeStmt(s ast.Stmt) *item {
	switch s := s.(type) {
	case *ast.Block:
		it := &item{kind: "Block"}
		it.addFlag("implicit", s.Implicit)
		return it
	case *ast.Decl:
		return p.describeDecl(declKinds[s.Sym.Kind], s.Sym)
	case *ast.TagDecl:
		return p.describeTagDecl(s.Tag)
	case *ast.StaticAssert:
		return &item{kind: "StaticAssert", value: quoteCString(s.Message, 1)}
	case *ast.ExprStmt:
		return &item{kind: "ExprStmt"}
	case *ast.Empty:
		it := &item{kind: "Empty"}
		it.addFlag("fallthrough", s.Fallthrough)
		return it
	case *ast.If:
		return &item{kind: "If"}
	case *ast.While:
		return &item{kind: "While"}
	case *ast.DoWhile:
		return &item{kind: "DoWhile"}
	case *ast.For:
		return &item{kind: "For"}
	case *ast.Switch:
		return &item{kind: "Switch"}
	case *ast.Case:
		if s.Low == nil {
			return &item{kind: "Default"}
		}
		return &item{kind: "Case"}
	case *ast.LabelStmt:
		return &item{kind: "Label", name: s.Label.Name, id: p.getID(s.Label)}
	case *ast.Goto:
		if s.Label == nil {
			return &item{kind: "Goto"}
		}
		return p.describeLabelUse("Goto", s.Label)
	case *ast.Break:
		return &item{kind: "Break"}
	case *ast.Continue:
		return &item{kind: "Continue"}
	case *ast.Return:
		return &item{kind: "Return"}
	case *ast.Asm:
		it := &item{kind: "Asm", value: quoteCString(s.Template, 1)}
		it.addFlag("volatile", s.Volatile)
		return it
	}
	panic(fmt.Sprintf("dump: unknown statement %T", s))
}

var declKinds = [...]string{
	symtab.Object: "VarDecl", symtab.Parameter: "Param", symtab.Function: "FuncDecl",
	symtab.Typedef: "TypedefDecl", symtab.Enumerator: "Enumerator",
}

func (p *printer) describeLabelUse(kind string, label *ast.Label) *item {
	return &item{kind: kind, name: label.Name, ref: p.getID(label), declaredAt: label.Pos}
}

func (p *printer) describeTagDecl(tag *types.Tag) *item {
	it := &item{kind: "TagDecl", name: tag.Name(), typ: tag.Type, id: p.getID(tag)}
	for i := range tag.Fields {
		it.addChild(p.describeField("Field", &tag.Fields[i]))
	}
	for i := range tag.Enumerators {
		it.addChild(p.describeEnumerator("Enumerator", tag, &tag.Enumerators[i]))
	}
	return it
}

// describeInitializer returns the item for a single value, or for a list with
// the offset of each entry.
func (p *printer) describeInitializer(init *ast.Initializer) *item {
	if init.Value != nil {
		return p.describeNode(init.Value)
	}
	list := &item{kind: "InitList", pos: init.Pos(), span: init.Range()}
	for _, e := range init.Entries {
		entry := list.addChild(&item{kind: "InitEntry", typ: e.Type})
		entry.addNumber("offset", e.Offset)
		if e.Field != nil {
			entry.name = e.Field.Name()
		}
		if e.Copies > 0 {
			entry.addNumber("copies", e.Copies)
			entry.addNumber("stride", e.Stride)
		}
		if e.Value != nil {
			entry.pos = entry.addChild(p.describeNode(e.Value)).pos
		}
	}
	return list
}

// addAsmOperands wraps each operand of it in an item with its constraint, and
// adds the clobbers and labels.
func (p *printer) addAsmOperands(it *item, asm *ast.Asm) {
	next := 0
	wrapOperands := func(role string, operands []ast.AsmOperand) {
		for _, o := range operands {
			x := it.children[next]
			it.children[next] = &item{kind: "AsmOperand", role: role, name: o.Name, value: quoteCString(o.Constraint, 1), pos: x.pos, children: []*item{x}}
			next++
		}
	}
	wrapOperands("output", asm.Outputs)
	wrapOperands("input", asm.Inputs)
	for _, c := range asm.Clobbers {
		it.addChild(&item{kind: "AsmOperand", role: "clobber", value: quoteCString(c, 1)})
	}
	for _, label := range asm.Labels {
		it.addChild(p.describeLabelUse("AsmOperand", label)).role = "label"
	}
}

// getChildRole returns the role of child in parent, or "" if its position implies
// the role.
func getChildRole(parent, child ast.Node) string {
	selectRole := func(defaultRole string, roles map[ast.Node]string) string {
		if r, ok := roles[child]; ok {
			return r
		}
		return defaultRole
	}
	switch n := parent.(type) {
	case *ast.If:
		return selectRole("else", map[ast.Node]string{n.Cond: "cond", n.Then: "then"})
	case *ast.Conditional:
		return selectRole("else", map[ast.Node]string{n.Cond: "cond", n.Then: "then"})
	case *ast.While:
		return selectRole("body", map[ast.Node]string{n.Cond: "cond"})
	case *ast.DoWhile:
		return selectRole("body", map[ast.Node]string{n.Cond: "cond"})
	case *ast.Switch:
		return selectRole("body", map[ast.Node]string{n.Tag: "cond"})
	case *ast.For:
		return selectRole("init", map[ast.Node]string{n.Cond: "cond", n.Post: "post", n.Body: "body"})
	case *ast.FuncDef:
		return selectRole("bound", map[ast.Node]string{n.Body: "body"})
	case *ast.Decl:
		return selectRole("bound", map[ast.Node]string{n.Init: "init"})
	case *ast.WithBounds:
		return selectRole("bound", map[ast.Node]string{n.X: ""})
	case *ast.StmtExpr:
		return selectRole("result", map[ast.Node]string{n.Body: "body"})
	case *ast.Call:
		return selectRole("arg", map[ast.Node]string{n.Fun: "callee"})
	case *ast.IntConst, *ast.FloatConst, *ast.ComplexConst:
		return "from"
	}
	return ""
}
