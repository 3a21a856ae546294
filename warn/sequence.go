package warn

import (
	"math/bits"
	"slices"

	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file detects unsequenced modifications (-Wsequence-point), such as "a[i]
// = i++", by computing read and write sets bottom-up.

// An accessSet holds an expression's reads and writes, with one bit for each
// variable that the full expression modifies.
type accessSet struct {
	reads, writes uint64
	// pendingWrites holds the writes with no sequence point before the expression's
	// value computation.
	pendingWrites uint64
}

// A sequenceChecker finds unsequenced accesses (C17 6.5p2).
type sequenceChecker struct {
	c                 *Checker
	modifiedVariables []*symtab.Symbol
	reportedVariables uint64
}

func (c *Checker) recordModification(target ast.Expr) {
	if sym := getReferencedSymbol(target); sym != nil && c.deadCodeDepth == 0 && c.isAnyEnabled(diag.WSequencePoint) {
		c.modifiedVariables = append(c.modifiedVariables, sym)
	}
}

// checkSequencing checks the full expression x, which writes the variables in
// modified.
func (c *Checker) checkSequencing(x ast.Expr, modified []*symtab.Symbol) {
	if assign, ok := x.(*ast.Assign); len(modified) == 0 || ok && len(modified) == 1 && getReferencedSymbol(assign.X) != nil {
		return
	}
	s := sequenceChecker{c: c, modifiedVariables: modified[:min(len(modified), 64)]}
	s.visitExpr(x)
}

func (s *sequenceChecker) getVariableBit(x ast.Expr) uint64 {
	if i := slices.Index(s.modifiedVariables, getReferencedSymbol(x)); i >= 0 {
		return 1 << i
	}
	return 0
}

func (s *sequenceChecker) visitExpr(x ast.Expr) accessSet {
	switch x := x.(type) {
	case *ast.Ref:
		return accessSet{reads: s.getVariableBit(x)}
	case *ast.Convert:
		return s.visitExpr(x.X)
	case *ast.Member:
		return s.visitExpr(x.X)
	case *ast.Index:
		return s.mergeUnsequenced(x, s.visitExpr(x.X), s.visitExpr(x.Index))
	case *ast.Unary:
		if x.Op == ast.AddrOf && getReferencedSymbol(x.X) != nil {
			return accessSet{}
		}
		if x.Op.IsIncrement() {
			return s.addStore(x, x.X, s.visitExpr(x.X))
		}
		return s.visitExpr(x.X)
	case *ast.Binary:
		if x.Op >= ast.LogAnd {
			return mergeSequenced(s.visitExpr(x.X), s.visitExpr(x.Y))
		}
		return s.mergeUnsequenced(x, s.visitExpr(x.X), s.visitExpr(x.Y))
	case *ast.Assign:
		if x.Op == ast.NoOp && getReferencedSymbol(x.X) != nil {
			return s.addStore(x, x.X, s.visitExpr(x.Y))
		}
		return s.addStore(x, x.X, s.mergeUnsequenced(x, s.visitExpr(x.X), s.visitExpr(x.Y)))
	case *ast.Conditional:
		return mergeSequenced(s.visitExpr(x.Cond), s.visitExpr(x.Then).computeUnion(s.visitExpr(x.Else)))
	case *ast.Call:
		all := s.visitExpr(x.Fun)
		for _, arg := range x.Args {
			all = s.mergeUnsequenced(arg, all, s.visitExpr(arg))
		}
		return mergeSequenced(all, accessSet{})
	}
	return accessSet{}
}

func (a accessSet) computeUnion(b accessSet) accessSet {
	return accessSet{a.reads | b.reads, a.writes | b.writes, a.pendingWrites | b.pendingWrites}
}

// mergeSequenced combines accesses that a sequence point separates.
func mergeSequenced(a, b accessSet) accessSet {
	a.pendingWrites = 0
	return a.computeUnion(b)
}

// mergeUnsequenced combines unsequenced accesses and reports their conflicts.
func (s *sequenceChecker) mergeUnsequenced(at ast.Expr, a, b accessSet) accessSet {
	s.reportConflicts(warnModifiedTwice, at, a.writes&b.writes)
	s.reportConflicts(warnModifiedAndRead, at, a.writes&b.reads|a.reads&b.writes)
	return a.computeUnion(b)
}

// addStore adds a write to target, sequenced after the value computation of
// operands.
func (s *sequenceChecker) addStore(at, target ast.Expr, operands accessSet) accessSet {
	bit := s.getVariableBit(target)
	s.reportConflicts(warnModifiedTwice, at, operands.pendingWrites&bit)
	return operands.computeUnion(accessSet{writes: bit, pendingWrites: bit})
}

func (s *sequenceChecker) reportConflicts(m *diag.Message, at ast.Expr, conflicts uint64) {
	if conflicts &^= s.reportedVariables; conflicts != 0 {
		s.reportedVariables |= conflicts
		s.c.reportAt(m, at, s.modifiedVariables[bits.TrailingZeros64(conflicts)].Name())
	}
}
