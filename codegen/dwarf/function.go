// Subprogram DIEs: the lexical scope tree of a function, with its inlined subroutines, address ranges and
// variables.

package dwarf

import (
	"cmp"
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A Func is the debug information of a compiled function. Its code positions are obj.Location marks.
type Func struct {
	Start, End      int32
	ScopeRuns       []ScopeRun       // in code order
	Locations       []Location       // initial location of each of ir.Func.Locals
	LocationChanges []LocationChange // in code order
	Calls           []CallSite       // in code order

	global *ir.Global
	locals []ir.Local
	scopes []scope
}

// A ScopeRun is contiguous code in one scope, from Start to the next run. Code before the first run belongs to
// the outermost scope.
type ScopeRun struct {
	Start int32
	Scope ir.ScopeID
}

type scope struct {
	inlined *ir.Global
	parent  ir.ScopeID
	call    ir.DebugLoc
}

// NewFunc copies the scopes and locals of f. It retains no reference to f.
func NewFunc(f *ir.Func, level codegen.DebugLevel) *Func {
	d := &Func{global: f.Global, scopes: make([]scope, len(f.Scopes))}
	for i, s := range f.Scopes {
		d.scopes[i] = scope{s.Inlined, s.Parent, f.DebugLocs[s.CallLoc]}
	}
	if level == codegen.DebugFull {
		d.locals = slices.Clone(f.Locals)
		d.Locations = make([]Location, len(f.Locals))
	}
	return d
}

// A scopeNode holds the heads of a scope's linked lists. Each link is an index plus 1; 0 ends a list.
type scopeNode struct {
	firstChild, nextSibling int32 // index in writer.scopeTree
	firstVariable           int32 // index in Func.locals; the list continues in writer.nextVariable
	firstRange              int32 // index in writer.scopeRanges
}

// A scopeRange is an address range covered by a scope or its descendants.
type scopeRange struct {
	start, end int32
	next       int32
}

func (w *writer) writeSubprogram(f *Func) {
	d := w.definitions[cmp.Or(f.global.Origin, f.global).Index]
	if d == nil {
		return // compiler-generated function
	}
	w.fn, w.isDescribed[d.Global] = f, true
	slices.SortStableFunc(f.LocationChanges, func(a, b LocationChange) int { return cmp.Compare(a.Local, b.Local) })
	w.buildScopeTree()
	w.computeScopeRanges()

	e := &w.info
	e.beginDIE(tagSubprogram)
	w.addSubprogramAttributes(d)
	w.addPCRange(f.Start, f.End)
	w.addFrameBase()
	e.endDIE(withChildren)
	w.writeParameters(0)
	if w.Debug == codegen.DebugFull && d.Type.Signature.Variadic {
		w.writeUnspecifiedParameters()
	}
	w.writeScopeContents(0)
	w.writeCallSites()
	e.endChildren()
}

// addSubprogramAttributes adds the name, declaration coordinates, linkage and return type of d.
func (w *writer) addSubprogramAttributes(d *ir.Definition) {
	w.addDeclAttributes(&d.Decl)
	w.addExternalFlag(d.Global)
	if w.Debug == codegen.DebugFull {
		w.addReturnType(d.Type)
	}
}

// writeAbstractSubprogram writes the abstract instance to which the inlined copies of g refer.
func (w *writer) writeAbstractSubprogram(g *ir.Global) {
	const inlined = 1
	e := &w.info
	e.beginDIE(tagSubprogram)
	if d := w.definitions[g.Index]; d != nil {
		w.addSubprogramAttributes(d)
	} else {
		e.addName(g.Name)
	}
	e.addAttribute(atInline).appendULEB(inlined)
	e.endDIE(noChildren)
}

func (w *writer) addCodeAddress(a attribute, mark int32) {
	w.appendCodeAddress(w.info.addAttribute(a), mark)
}

func (w *writer) addPCRange(start, end int32) {
	w.addCodeAddress(atLowPC, start)
	w.info.addAttribute(atHighPC).appendCodeLength(w.fn.global, start, end)
}

// buildScopeTree links each scope to its children and its variables.
func (w *writer) buildScopeTree() {
	f := w.fn
	w.scopeTree = grow.Zeroed(w.scopeTree, len(f.scopes))
	for i := len(f.scopes) - 1; i > 0; i-- {
		parent := &w.scopeTree[f.scopes[i].parent]
		w.scopeTree[i].nextSibling, parent.firstChild = parent.firstChild, int32(i+1)
	}
	w.nextVariable = grow.Zeroed(w.nextVariable, len(f.locals))
	for i := len(f.locals) - 1; i >= 0; i-- {
		s := &w.scopeTree[f.locals[i].Scope]
		w.nextVariable[i], s.firstVariable = s.firstVariable, int32(i+1)
	}
}

// computeScopeRanges builds the address range list of each nested scope. It visits the runs in reverse, so
// that prepending yields code order.
func (w *writer) computeScopeRanges() {
	f := w.fn
	w.scopeRanges = w.scopeRanges[:0]
	current, boundary := ir.ScopeID(0), f.End
	for i := len(f.ScopeRuns); i >= 0; i-- {
		var run ScopeRun
		if i > 0 {
			run = f.ScopeRuns[i-1]
		}
		// A parent has a lower ID than its children, so the higher of two IDs is not their common ancestor.
		for left, entered := current, run.Scope; left != entered; {
			if left > entered {
				w.scopeRanges[w.scopeTree[left].firstRange-1].start = boundary
				left = f.scopes[left].parent
			} else {
				w.scopeRanges = append(w.scopeRanges, scopeRange{end: boundary, next: w.scopeTree[entered].firstRange})
				w.scopeTree[entered].firstRange = int32(len(w.scopeRanges))
				entered = f.scopes[entered].parent
			}
		}
		current, boundary = run.Scope, run.Start
	}
}

// writeScopeContents writes the non-parameter variables and the nested scopes of scope id.
func (w *writer) writeScopeContents(id int32) {
	w.writeVariables(id, false)
	for link := w.scopeTree[id].firstChild; link != 0; link = w.scopeTree[link-1].nextSibling {
		// An inlined call without code is needed only to list the variables of a function that has no other DIE.
		if inlined := w.fn.scopes[link-1].inlined; w.scopeTree[link-1].firstRange != 0 || !w.isDescribed[inlined] && w.Debug == codegen.DebugFull {
			w.writeNestedScope(link - 1)
		}
	}
}

func (w *writer) writeNestedScope(id int32) {
	e, s := &w.info, &w.fn.scopes[id]
	switch {
	case s.inlined != nil:
		w.isDescribed[s.inlined] = true
		e.beginDIE(tagInlinedSubroutine)
		w.addReference(atAbstractOrigin, w.internAbstractSubprogram(s.inlined))
		e.addAttribute(atCallFile).appendULEB(uint64(s.call.File))
		e.addAttribute(atCallLine).appendULEB(uint64(max(s.call.Line, 0)))
		e.addAttribute(atCallColumn).appendULEB(uint64(s.call.Column))
	case w.scopeTree[id].firstVariable != 0:
		e.beginDIE(tagLexicalBlock)
	default:
		w.writeScopeContents(id)
		return
	}
	if link := w.scopeTree[id].firstRange; link == 0 {
		// gdb ignores a block with an empty range, but adds the variables of one without a range to its parent.
		w.addPCRange(w.fn.Start, w.fn.Start)
	} else if first := w.scopeRanges[link-1]; first.next == 0 {
		w.addPCRange(first.start, first.end)
	} else {
		w.addRangeList(w.scopeTree[id].firstRange)
	}
	e.endDIE(withChildren)
	w.writeParameters(id)
	w.writeScopeContents(id)
	e.endChildren()
}

// addRangeList adds the list of scope ranges that starts at link.
func (w *writer) addRangeList(link int32) {
	w.beginList(atRanges, &w.ranges, rangesSection)
	w.appendBaseAddress(&w.ranges, rangeBaseAddress)
	for ; link != 0; link = w.scopeRanges[link-1].next {
		p := w.scopeRanges[link-1]
		w.appendOffsetPair(&w.ranges, LocationChange{At: p.start}, LocationChange{At: p.end})
	}
	w.endList(&w.ranges)
}

// writeVariables writes the parameters of scope id if params is set, and its other variables otherwise.
func (w *writer) writeVariables(id int32, params bool) {
	for link := w.scopeTree[id].firstVariable; link != 0; link = w.nextVariable[link-1] {
		if l := &w.fn.locals[link-1]; l.Bound == nil && l.Param == params {
			w.writeVariable(link - 1)
		}
	}
}

// writeParameters writes the parameters of scope id. It first records the locations of the scope's VLA bounds,
// on which the type of any of its variables may depend.
func (w *writer) writeParameters(id int32) {
	for link := w.scopeTree[id].firstVariable; link != 0; link = w.nextVariable[link-1] {
		if bound := w.fn.locals[link-1].Bound; bound != nil {
			w.bounds[bound] = w.fn.Locations[link-1]
		}
	}
	w.writeVariables(id, true)
}

func (w *writer) writeVariable(local int32) {
	l, location := &w.fn.locals[local], w.fn.Locations[local]
	if l.Param {
		w.info.beginDIE(tagFormalParameter)
	} else {
		w.info.beginDIE(tagVariable)
	}
	w.addDeclAttributes(&l.Decl)
	w.addTypeAttribute(l.Type)
	switch changes := w.fn.findLocationChanges(local); {
	case l.Storage == ir.InGlobal:
		w.addStaticLocation(l.Global)
	case l.Storage == ir.ConstantValue:
		w.info.addAttribute(atConstValueSigned).appendSLEB(l.Value)
	case len(changes) > 0:
		w.addLocationList(local, changes)
	case location.Kind != NoLocation:
		w.addExpression(atLocation, location, l.Indirect)
	}
	w.info.endDIE(noChildren)
}
