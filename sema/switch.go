package sema

import (
	"slices"

	"zcc/ast"
	"zcc/constant"
	"zcc/source"
	"zcc/types"
)

// switchState is the state of a switch statement whose body is being parsed.
type switchState struct {
	node  *ast.Switch
	scope *jumpScope
	// caseType is the promoted type of the controlling expression. For a bit-field
	// wider than int, it is narrower than the type of node.Tag.
	caseType       *types.Type
	hasFallthrough bool
}

// BeginSwitch follows the controlling expression of a switch statement.
func (c *Checker) BeginSwitch(pos source.Pos, tag ast.Expr) {
	if tag = c.convertToValue(tag); !tag.Type().IsInteger() {
		tag = c.rejectOperand(errSwitchType, tag)
	}
	n := &ast.Switch{Tag: c.promoteArgument(tag)}
	n.At, n.Start = pos, pos
	c.function.switches = append(c.function.switches, switchState{node: n, scope: c.function.scope, caseType: c.getPromotedType(tag)})
	c.function.breakableDepth++
}

// CheckCase adds a case label, or a default label if low is nil. high is nil except
// for a case range.
func (c *Checker) CheckCase(loc ast.Loc, low, high ast.Expr) {
	if len(c.function.switches) == 0 {
		c.Report(errCaseOutsideSwitch, loc.At)
		return
	}
	state := c.function.switches[len(c.function.switches)-1]
	c.checkJump(loc.At, state.scope, c.function.scope)
	n, sw := c.nodes.cases.New(), state.node
	n.Loc, n.Index = loc, -1
	c.function.labelCount++
	if low == nil {
		if sw.Default != nil {
			c.Report(errDuplicateDefault, loc.At).AddNote(notePrevious, sw.Default.At)
			return
		}
		sw.Default = n
		c.AddStmt(n)
		return
	}
	t := sw.Tag.Type().Unqualified()
	n.Low = c.convertCaseValue(low, state.caseType, t)
	if n.High = n.Low; high != nil {
		c.ReportExtension(loc.At, "case ranges")
		n.High = c.convertCaseValue(high, state.caseType, t)
	}
	if n.Low == nil || n.High == nil {
		return
	}
	if c.AddStmt(n); n.High.Value.Cmp(n.Low.Value, t.IsSigned()) < 0 {
		c.Report(warnEmptyRange, loc.At)
	} else {
		sw.Cases = append(sw.Cases, n)
	}
}

// convertCaseValue converts x to the type t (C17 6.8.4.2p5), and extends it to tagType.
func (c *Checker) convertCaseValue(x ast.Expr, t, tagType *types.Type) *ast.IntConst {
	k := c.requireIntegerConstant(x, "a case label")
	if k == nil || t.IsInvalid() {
		return nil
	}
	converted := c.convertScalar(k, t)
	c.checkConstantConversion(k, converted, t.Width())
	return c.convertScalar(converted, tagType).(*ast.IntConst)
}

// EndSwitch adds the switch statement, and reports cases that overlap
// (C17 6.8.4.2p3).
func (c *Checker) EndSwitch(body ast.Stmt, end source.Pos) {
	state := c.function.switches[len(c.function.switches)-1]
	n := state.node
	if state.hasFallthrough {
		c.checkFallthrough(body, false)
	}
	c.function.switches = c.function.switches[:len(c.function.switches)-1]
	c.function.breakableDepth--
	signed := n.Tag.Type().IsSigned()
	// Index holds the source order until the cases are sorted.
	for i, label := range n.Cases {
		label.Index = i
	}
	slices.SortFunc(n.Cases, func(a, b *ast.Case) int {
		if order := a.Low.Value.Cmp(b.Low.Value, signed); order != 0 {
			return order
		}
		return a.Index - b.Index
	})
	var widest *ast.Case
	for _, label := range n.Cases {
		if widest != nil && label.Low.Value.Cmp(widest.High.Value, signed) <= 0 {
			c.reportDuplicateCase(widest, label, label.Low.Value, signed)
		}
		if widest == nil || label.High.Value.Cmp(widest.High.Value, signed) > 0 {
			widest = label
		}
	}
	for i, label := range n.Cases {
		label.Index = i
	}
	if n.Default != nil {
		n.Default.Index = len(n.Cases)
	}
	n.Body, n.End = body, end
	c.AddStmt(n)
}

func (c *Checker) reportDuplicateCase(a, b *ast.Case, value constant.Int, signed bool) {
	if a.Index > b.Index {
		a, b = b, a
	}
	first, _ := ast.GetSourceExpr(a.Low).(*ast.Ref)
	second, _ := ast.GetSourceExpr(b.Low).(*ast.Ref)
	if first != nil && second != nil && first.Sym != second.Sym && a.Low.Value == b.Low.Value {
		c.reportAt(errEqualCases, b.Low, first.Sym, second.Sym, value.Text(signed)).AddNote(notePrevious, a.Low.At)
	} else {
		c.reportAt(errDuplicateCase, b.Low, value.Text(signed)).AddNote(notePrevious, a.Low.At)
	}
}

// checkFallthrough diagnoses each fallthrough attribute in s that no label
// follows (C23 6.7.12.5p1). labelFollows is set if a label follows s.
func (c *Checker) checkFallthrough(s ast.Stmt, labelFollows bool) (startsWithLabel bool) {
	switch s := s.(type) {
	case *ast.Case, *ast.LabelStmt:
		return true
	case *ast.Empty:
		if s.Fallthrough && !labelFollows {
			c.Report(pedMisplacedFallthrough, s.At)
		}
		return labelFollows
	case *ast.Block:
		for _, inner := range slices.Backward(s.Stmts) {
			labelFollows = c.checkFallthrough(inner, labelFollows)
		}
		return labelFollows
	case *ast.If:
		c.checkFallthrough(s.Then, labelFollows)
		c.checkFallthrough(s.Else, labelFollows)
	case *ast.DoWhile:
		return c.checkFallthrough(s.Body, labelFollows)
	case *ast.While:
		c.checkFallthrough(s.Body, false)
	case *ast.For:
		c.checkFallthrough(s.Body, false)
	case *ast.Decl:
		return labelFollows && s.Init == nil
	}
	return false
}
