package sema

import (
	"math"
	"strconv"

	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
)

// Label resolution and jump scope checking, with preorder intervals for scope
// containment.

// labelState is the state of a function's labels. An identifier's Label slot holds
// the index, plus one, of the label that it names.
type labelState struct {
	targets        []jumpTarget // by Label.Index
	shadowedLabels []shadowedLabel
	gotos          []pendingGoto
	scope          *jumpScope
	scopeCount     int
	guard          *ast.Guard
}

type jumpTarget struct {
	ident    *lex.Ident
	scope    *jumpScope
	firstUse source.Pos
}

// A shadowedLabel is the binding that a __label__ declaration shadows.
type shadowedLabel struct {
	ident        *lex.Ident
	outerBinding uint32
}

type pendingGoto struct {
	label *ast.Label
	scope *jumpScope
	pos   source.Pos
}

// A jumpScope is a region that no jump may enter (C17 6.8.6.1p1).
type jumpScope struct {
	outer *jumpScope
	// Scopes are numbered in preorder: those nested in this one have the
	// numbers after number, up to last.
	preorderIndex, lastDescendantIndex int
	kind                               jumpScopeKind
	name                               Name
}

type jumpScopeKind uint8

const (
	variablyModifiedScope jumpScopeKind = iota
	stmtExprScope
)

func (c *Checker) enterJumpScope(kind jumpScopeKind, name Name) {
	c.function.scopeCount++
	c.function.scope = &jumpScope{outer: c.function.scope, preorderIndex: c.function.scopeCount, lastDescendantIndex: math.MaxInt, kind: kind, name: name}
}

// leaveJumpScopes closes the scopes inside outer.
func (c *Checker) leaveJumpScopes(outer *jumpScope) {
	for ; c.function.scope != outer; c.function.scope = c.function.scope.outer {
		c.function.scope.lastDescendantIndex = c.function.scopeCount
	}
}

// checkJump reports a jump from one scope into another that does not enclose it.
func (c *Checker) checkJump(pos source.Pos, from, to *jumpScope) {
	switch {
	case to == nil, from != nil && to.preorderIndex <= from.preorderIndex && from.preorderIndex <= to.lastDescendantIndex:
	case to.kind == stmtExprScope:
		c.Report(errJumpIntoStmtExpr, pos).AddNote(noteStmtExpr, to.name.Pos)
	default:
		c.Report(errJumpIntoScope, pos, to.name.Ident).
			AddNote(noteDeclaredHere, to.name.Pos, quoteIdent(to.name.Ident))
	}
}

// enterGuard makes the guard for a variable length array or a cleanup.
func (c *Checker) enterGuard(sym *symtab.Symbol, name Name) *ast.Guard {
	g := &ast.Guard{Outer: c.function.guard, Depth: 1, Var: sym}
	if g.Outer != nil {
		g.Depth += g.Outer.Depth
	}
	if sym.Type.IsVLA() && c.function.def != nil {
		c.function.def.HasDynamicStack = true
	}
	if cleanup := sym.Attrs().Cleanup; cleanup != nil {
		if c.opts.Exceptions && c.function.def != nil {
			c.function.def.Unwinds = true
		}
		loc := name.getLoc()
		object := c.newRef(sym, loc)
		object.Flags = getLvalueFlags(sym.Type)
		c.markReferenced(cleanup, Name{cleanup.Ident, name.Pos})
		sym.Flags |= symtab.Referenced
		g.Cleanup = c.CheckCall(loc, c.newRef(cleanup, loc), []ast.Expr{c.checkAddressOf(loc, object)})
	}
	c.function.guard = g
	return g
}

func (c *Checker) newLabel(name Name) *ast.Label {
	def, l := c.function.def, c.labels.New()
	l.Name, l.Pos, l.Index = name.Ident.Text, name.Pos, int32(len(def.Labels))
	def.Labels = append(def.Labels, l)
	c.function.targets = append(c.function.targets, jumpTarget{ident: name.Ident})
	name.Ident.Label = uint32(len(def.Labels))
	return l
}

func (c *Checker) findLabel(name Name) *ast.Label {
	if n := name.Ident.Label; n != 0 {
		return c.function.def.Labels[n-1]
	}
	return c.newLabel(name)
}

func (c *Checker) useLabel(name Name) *ast.Label {
	l := c.findLabel(name)
	if !l.Referenced {
		l.Referenced, c.function.targets[l.Index].firstUse = true, name.Pos
	}
	return l
}

// DeclareLocalLabel handles a name in a __label__ declaration of the block m.
func (c *Checker) DeclareLocalLabel(m BlockMark, name Name) {
	for _, h := range c.function.shadowedLabels[m.localLabels:] {
		if h.ident == name.Ident {
			c.reportAtName(errDuplicateLabel, name, name.Ident)
			return
		}
	}
	c.function.shadowedLabels = append(c.function.shadowedLabels, shadowedLabel{name.Ident, name.Ident.Label})
	c.newLabel(name)
}

func (c *Checker) closeLocalLabels(mark int) {
	for _, h := range c.function.shadowedLabels[mark:] {
		h.ident.Label = h.outerBinding
	}
	c.function.shadowedLabels = c.function.shadowedLabels[:mark]
}

// DefineLabel adds the definition of a label, whose colon ends at end.
func (c *Checker) DefineLabel(name Name, attrs *Attributes, end source.Pos) {
	l := c.findLabel(name)
	if l.Defined {
		c.reportAtName(errDuplicateLabel, name, name.Ident).AddNote(notePrevious, l.Pos)
		return
	}
	l.Defined, l.Pos, l.Guard = true, name.Pos, c.function.guard
	c.function.targets[l.Index].scope = c.function.scope
	c.function.labelCount++
	for a := range attrs.iterateUnapplied {
		if a.spec.targets&onLabel == 0 {
			c.reportMisplacedAttribute(a, "a label")
		}
		l.MaybeUnused = l.MaybeUnused || a.spec.flag == symtab.Unused
	}
	c.AddStmt(&ast.LabelStmt{StmtHeader: ast.StmtHeader{Loc: ast.Loc{At: name.Pos, Start: name.Pos, End: end}}, Label: l})
}

// recordJump returns the label that a goto or asm goto at pos names.
func (c *Checker) recordJump(pos source.Pos, name Name) *ast.Label {
	l := c.useLabel(name)
	c.function.gotos = append(c.function.gotos, pendingGoto{l, c.function.scope, pos})
	return l
}

// CheckGoto adds a goto statement.
func (c *Checker) CheckGoto(loc ast.Loc, name Name, startsLine bool) {
	c.AddStmt(&ast.Goto{StmtHeader: ast.StmtHeader{Loc: loc}, Label: c.recordJump(loc.At, name), StartsLine: startsLine})
}

// CheckNamedJump adds "break name" or "continue name" as a goto to *target, which it generates if that is nil.
func (c *Checker) CheckNamedJump(loc ast.Loc, name Name, target **lex.Ident) {
	c.useLabel(name)
	if *target == nil {
		*target = c.internIdent(name.Ident.Text + "." + strconv.Itoa(len(c.function.def.Labels)))
	}
	c.CheckGoto(loc, Name{*target, name.Pos}, false)
}

// CheckComputedGoto adds "goto *x".
func (c *Checker) CheckComputedGoto(loc ast.Loc, x ast.Expr) {
	c.ReportExtension(loc.At, "computed 'goto'")
	if x = c.convertToValue(x); !x.Type().IsPointer() && !isNullPointerConstant(x) {
		c.rejectOperand(errGotoOperand, x)
		return
	}
	c.AddStmt(&ast.Goto{StmtHeader: ast.StmtHeader{Loc: loc}, Target: c.convertScalar(x, c.types.Pointer(getVoidType()))})
}

// CheckLabelAddress checks "&&name".
func (c *Checker) CheckLabelAddress(loc ast.Loc, name Name) ast.Expr {
	if c.function.def == nil {
		c.reportAtName(errLabelOutsideFunction, name, name.Ident)
		return c.NewBadExpr(loc)
	}
	c.ReportExtension(loc.At, "taking the address of a label")
	l := c.useLabel(name)
	l.AddressTaken, c.function.def.HasLabelAddress = true, true
	return &ast.LabelAddr{ExprHeader: ast.ExprHeader{Typ: c.types.Pointer(getVoidType()), Loc: loc}, Label: l}
}

// finishLabels checks the function's jumps, now that all its labels are known.
func (c *Checker) finishLabels() {
	for _, g := range c.function.gotos {
		if g.label.Defined {
			c.checkJump(g.pos, g.scope, c.function.targets[g.label.Index].scope)
		}
	}
	for i, l := range c.function.def.Labels {
		t := c.function.targets[i]
		if t.ident.Label = 0; l.Referenced && !l.Defined {
			c.reportUndefinedLabel(Name{t.ident, t.firstUse})
		}
	}
}

func (c *Checker) reportUndefinedLabel(name Name) {
	c.reportWithTypoCorrection(errUndefinedLabel, name, func(yield func(string) bool) {
		for _, l := range c.function.def.Labels {
			if l.Defined && !yield(l.Name) {
				return
			}
		}
	})
}
