package warn

import (
	"math/bits"
	"slices"

	"zcc/ast"
	"zcc/diag"
	"zcc/internal/grow"
	"zcc/symtab"
)

// This file implements definite assignment analysis (-Wuninitialized and
// -Wmaybe-uninitialized) on the dataflow pass of flow.go.
//
// A read is reported if no path to it initializes the variable, or if a branch
// that leaves it uninitialized always reaches the read. A variable that is
// written and read under the same condition is therefore not reported. Taking a
// variable's address or storing to a subobject counts as initialization. A read
// in a loop stays pending until the loop ends, and is dropped if a store can
// reach it through the back edge.

// A varSet is a bit set of tracked variables. A variable owns a bit while it is
// in scope; if none is free, it is assumed to be initialized. This keeps each
// transfer function constant-time.
type varSet uint64

// variableTracker is the part of a flowAnalysis that tracks local variables.
type variableTracker struct {
	variableBits     []varSet   // indexed by Symbol.Index
	causingBranches  [64]branch // the branch that left each maybeUninitialized variable uninitialized
	liveVariables    varSet     // the bits in use
	storedVariables  varSet     // stored since the innermost conditional region or loop began
	loopCarried      varSet     // stored in a loop, which a goto may exit in a later iteration
	pendingVariables varSet     // variables with an entry in pendingReads
	pendingReads     []uninitializedRead
}

// An uninitializedRead is a read of a possibly uninitialized variable.
type uninitializedRead struct {
	ref           *ast.Ref
	bit           varSet
	causingBranch branch // zero if no path initializes the variable
	branchCount   int    // flowAnalysis.branchCount at the read
}

func (f *flowAnalysis) resetVariables() {
	f.variableBits = grow.Zeroed(f.variableBits, len(f.c.def.Locals))
	f.liveVariables, f.storedVariables, f.loopCarried, f.pendingVariables, f.pendingReads = 0, 0, 0, 0, f.pendingReads[:0]
}

func (f *flowAnalysis) visitDecl(s *ast.Decl) {
	f.visitBounds(s.Bounds)
	sym := s.Sym
	if sym.Storage != symtab.Automatic {
		return
	}
	f.scopeStack = append(f.scopeStack, sym)
	var bit varSet
	if !sym.Type.IsVolatile() && !sym.Type.IsVLA() && sym.Type.Size() > 0 && sym.Attrs().AsmName == "" {
		bit = ^f.liveVariables & (f.liveVariables + 1)
	}
	f.variableBits[sym.Index] = bit
	f.uninitialized, f.liveVariables = f.uninitialized|bit, f.liveVariables|bit
	f.maybeUninitialized, f.pendingVariables, f.loopCarried = f.maybeUninitialized&^bit, f.pendingVariables&^bit, f.loopCarried&^bit
	if s.Init == nil {
		return
	}
	if s.Init.Value == nil {
		f.markInitialized(bit) // an element's initializer may read an earlier element
	}
	// "int x = x;" is the idiom that suppresses this warning.
	if f.lastStmt = s; getReferencedSymbol(s.Init.Value) != sym || f.c.isAnyEnabled(diag.WInitSelf) {
		f.visitInitializer(s.Init)
	}
	f.storePointer(sym, s.Init.Value)
	f.variableBits[sym.Index] = 0
	f.retainVariables(f.liveVariables &^ bit)
}

// retainVariables stops tracking the variables that are not in live.
func (f *flowAnalysis) retainVariables(live varSet) {
	f.liveVariables, f.uninitialized, f.maybeUninitialized = live, f.uninitialized&live, f.maybeUninitialized&live
}

// visitLvalue analyzes the address computation of x and returns its base
// variable, or nil.
func (f *flowAnalysis) visitLvalue(x ast.Expr) *ast.Ref {
	for {
		outer := getEnclosingObject(x)
		switch n := x.(type) {
		case *ast.Ref:
			return n
		case *ast.Member:
			if outer == nil {
				f.visitExpr(n.X)
			}
		case *ast.Index:
			if outer == nil {
				f.visitExpr(n.X)
			}
			f.visitExpr(n.Index)
		default:
			if pointer, ok := x.(*ast.Unary); ok && pointer.Op == ast.Deref {
				f.visitExpr(pointer.X)
			} else if outer == nil {
				f.visitExpr(x)
			}
		}
		if x = outer; x == nil {
			return nil
		}
	}
}

func (f *flowAnalysis) getVariableBit(ref *ast.Ref) varSet {
	if ref == nil || ref.Sym.Storage != symtab.Automatic {
		return 0
	}
	return f.variableBits[ref.Sym.Index]
}

func (f *flowAnalysis) recordRead(ref *ast.Ref) {
	bit := f.getVariableBit(ref) &^ f.pendingVariables
	if !f.isReachable || bit&(f.uninitialized|f.maybeUninitialized) == 0 {
		return
	}
	s := uninitializedRead{ref: ref, bit: bit, branchCount: f.branchCount}
	if bit&f.uninitialized == 0 {
		if !ref.Typ.IsScalar() {
			return
		}
		s.causingBranch = f.causingBranches[bits.TrailingZeros64(uint64(bit))]
	}
	f.pendingReads, f.pendingVariables = append(f.pendingReads, s), f.pendingVariables|bit
}

// visitWrite analyzes a store to x, or any other use that may initialize it.
func (f *flowAnalysis) visitWrite(x ast.Expr) { f.markInitialized(f.getVariableBit(f.visitLvalue(x))) }

func (f *flowAnalysis) markInitialized(bit varSet) {
	f.uninitialized, f.maybeUninitialized, f.storedVariables = f.uninitialized&^bit, f.maybeUninitialized&^bit, f.storedVariables|bit
}

func (f *flowAnalysis) visitAssign(x *ast.Assign) {
	pendingBefore := f.pendingVariables
	f.visitExpr(x.Y)
	if ref := f.visitLvalue(x.X); x.Op == ast.NoOp || ast.GetBitField(x.X) != nil {
		// A value computed from an uninitialized read is itself uninitialized.
		f.markInitialized(f.getVariableBit(ref) &^ (f.pendingVariables &^ pendingBefore))
	} else {
		f.recordRead(ref)
	}
	f.checkAccess(x.X)
	if x.Op == ast.NoOp {
		f.storePointer(getReferencedSymbol(x.X), x.Y)
	} else {
		f.storePointer(getReferencedSymbol(x.X), nil)
	}
}

// markMaybeUninitialized records that b leaves the variables in set
// uninitialized while another path initializes them. It returns the variables
// marked.
func (f *flowAnalysis) markMaybeUninitialized(set varSet, b branch) varSet {
	if b.kind == 0 {
		return 0
	}
	for rest := set; rest != 0; rest &= rest - 1 {
		f.causingBranches[bits.TrailingZeros64(uint64(rest))] = b
	}
	return set
}

// A conditionalRegion saves the state before branches that may all rejoin.
type conditionalRegion struct {
	maybeUninitialized, stored varSet
	jumpCount                  int
}

func (f *flowAnalysis) beginConditional() conditionalRegion {
	d := conditionalRegion{f.maybeUninitialized, f.storedVariables, f.jumpCount}
	f.storedVariables = 0
	return d
}

// endConditional restores the maybeUninitialized variables that the region did
// not store, unless it contains a jump.
func (f *flowAnalysis) endConditional(d conditionalRegion) {
	if f.jumpCount == d.jumpCount {
		f.maybeUninitialized |= d.maybeUninitialized &^ f.storedVariables
	}
	f.storedVariables |= d.stored
}

// A loopEntry is the state before a loop.
type loopEntry struct {
	live, stored                                   varSet
	pendingReadCount, branchCount, gotoTargetCount int
}

func (f *flowAnalysis) beginLoop() loopEntry {
	e := loopEntry{f.liveVariables, f.storedVariables, len(f.pendingReads), f.branchCount, f.gotoTargetCount}
	f.storedVariables = 0
	return e
}

// maySkipBody reports whether some argument value makes the loop s execute zero
// times: it counts up to a parameter that no earlier branch or call constrains.
func (f *flowAnalysis) maySkipBody(s ast.Stmt) bool {
	loop, ok := matchCountedLoop(s)
	if !ok || loop.isInclusive || f.lastBarrierTime > f.entryTime || f.c.def.Sym.Linkage != symtab.External {
		return false
	}
	limit := getReferencedSymbol(ast.GetSourceExpr(loop.limit))
	return limit != nil && limit.Kind == symtab.Parameter && !limit.Is(symtab.Modified|symtab.AddressTaken)
}

// endLoop accounts for the back edge: the stores of one iteration may precede
// the reads and exits of the next.
func (f *flowAnalysis) endLoop(e loopEntry, hasBackEdge bool) {
	if carried := f.storedVariables & e.live; hasBackEdge {
		kept := slices.DeleteFunc(f.pendingReads[e.pendingReadCount:], func(s uninitializedRead) bool {
			// A branch, or a goto into the loop, may skip the read in the first iteration.
			return s.bit&carried != 0 && (s.branchCount != e.branchCount || f.gotoTargetCount != e.gotoTargetCount)
		})
		f.pendingReads = f.pendingReads[:e.pendingReadCount+len(kept)]
		f.markInitialized(carried)
		f.loopCarried |= carried
	}
	f.storedVariables |= e.stored
}

func (f *flowAnalysis) reportUninitialized() {
	if f.c.def.CallsReturnsTwice {
		return
	}
	for _, s := range f.pendingReads {
		sym := s.ref.Sym
		if s.causingBranch.kind == 0 {
			addDeclarationNote(f.c.reportAt(warnUninitialized, s.ref, sym.Name()), sym)
			continue
		}
		d := f.c.reportAt(warnMaybeUninitialized, s.ref, sym.Name())
		d.AddNote(noteUninitializedWhen, s.causingBranch.pos, s.causingBranch.kind)
		addDeclarationNote(d, sym)
	}
}
