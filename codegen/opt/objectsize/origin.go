// Package objectsize evaluates __builtin_object_size and __builtin_dynamic_object_size. It follows an
// address back through offsets, phis and selects to the objects that it may point into.
//
// An upper bound that is too small aborts a valid program under _FORTIFY_SOURCE, so every ambiguous case
// is "unknown".
package objectsize

import (
	"math"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/edit"
	"zcc/libc"
)

// maxSteps bounds the instructions that one query visits.
const maxSteps = 512

// A Query is an ObjectSize instruction in its function.
type Query struct {
	*edit.Editor
	Unit    *analysis.UnitInfo // nil before the unit has ended
	Kind    ir.SizeQuery
	Address ir.Value
}

type originKind uint8

const (
	unknownOrigin originKind = iota
	objectOrigin             // the start of an object or subobject, plus a constant offset
	offsetOrigin             // another address plus an offset
	mergeOrigin              // a Phi or Select
)

// variableOffset represents an offset that is not constant. It compares below every constant offset.
const variableOffset = math.MinInt64

// An origin describes the instruction that computes an address.
type origin struct {
	kind   originKind
	base   ir.Value // the start of the object, or the other address
	offset int64    // from base
	// The size of an object is the product of factors, of which the second may be None.
	factors [2]ir.Value
	// definition is the Bounded or the Call that gives an object its size, or None.
	definition ir.Value
	merged     []ir.Value
}

// findOrigin classifies the instruction v.
func (q *Query) findOrigin(v ir.Value) origin {
	switch in := q.Insts[v]; in.Op {
	case ir.SlotAddr:
		base, offset := q.SplitAddend(v)
		return q.newFixedObject(base, offset, q.Slots[in.Index()].Size)
	case ir.GlobalAddr:
		if g := q.Refs[in.Index()].Global; q.Unit.HasExactDefinition(g) {
			base, offset := q.SplitAddend(v)
			return q.newFixedObject(base, offset, g.Size)
		}
	case ir.ThreadAddr:
		if g := q.Refs[in.Index()].Global; q.Unit.HasExactDefinition(g) && in.Offset() == 0 {
			return q.newFixedObject(v, 0, g.Size)
		}
	case ir.Param:
		if piece := q.Sig.Params[in.Imm]; piece.ByValue {
			return q.newFixedObject(v, 0, piece.Size)
		}
	case ir.Alloca:
		return origin{kind: objectOrigin, base: v, factors: [2]ir.Value{in.Args[0]}}
	case ir.Bounded:
		return q.findAnnotatedOrigin(v)
	case ir.Result:
		return q.findCallOrigin(v)
	case ir.Add, ir.Sub:
		if n, ok := q.AsConst(q.Resolve(in.Args[1])); ok && int64(int32(n)) == n {
			if in.Op == ir.Sub {
				n = -n
			}
			return origin{kind: offsetOrigin, base: in.Args[0], offset: n}
		}
		if in.Flags&ir.InBounds != 0 {
			return origin{kind: offsetOrigin, base: in.Args[0], offset: variableOffset}
		}
	case ir.Phi:
		return origin{kind: mergeOrigin, merged: q.Operands(v)}
	case ir.Select:
		return origin{kind: mergeOrigin, merged: q.Operands(v)[1:]}
	}
	return origin{}
}

func (q *Query) newFixedObject(base ir.Value, offset, size int64) origin {
	return origin{kind: objectOrigin, base: base, offset: offset, factors: [2]ir.Value{q.Const(ir.I64, size)}}
}

// findAnnotatedOrigin classifies a Bounded. It is transparent to a query that it does not concern.
func (q *Query) findAnnotatedOrigin(v ir.Value) origin {
	in := &q.Insts[v]
	switch bound := ir.BoundKind(in.Aux); {
	case bound == ir.BoundObject:
	case bound == ir.BoundAccess && q.Kind&ir.SizeDynamic == 0, bound != ir.BoundAccess && q.Kind&ir.SizeOfSubobject == 0:
		return origin{kind: offsetOrigin, base: in.Args[0]}
	case bound == ir.BoundTrailingArray:
		return origin{definition: v}
	}
	return origin{kind: objectOrigin, base: v, factors: [2]ir.Value{in.Args[1]}, definition: v}
}

// findCallOrigin classifies a Result.
func (q *Query) findCallOrigin(v ir.Value) origin {
	call := q.Insts[v].Args[0]
	if q.Insts[call].Op != ir.Call {
		return origin{}
	}
	info, args := &q.Calls[q.Insts[call].Imm], q.Operands(call)
	if info.AllocSize[0] != 0 {
		o := origin{kind: objectOrigin, base: v, definition: call}
		for i, index := range info.AllocSize {
			if index != 0 {
				o.factors[i] = args[index]
			}
		}
		return o
	}
	g := q.AsGlobal(q.Resolve(args[0]))
	if g == nil || info.Traits&ir.CallLibrary == 0 || len(args) < 2 {
		return origin{}
	}
	switch callee, _ := libc.Lookup(g.Name); {
	case callee.Is(libc.ReturnsFirstArgument):
		return origin{kind: offsetOrigin, base: args[1]}
	case callee.Operation != libc.StringDuplicate || q.Kind&ir.SizeMinimum != 0:
	case len(args) > 2:
		if limit, ok := q.AsConst(q.Resolve(args[2])); ok && 0 <= limit && limit < math.MaxInt64 {
			return q.newFixedObject(v, 0, limit+1)
		}
	default:
		if source := q.AsGlobal(q.Resolve(args[1])); source != nil && q.Unit.HasExactDefinition(source) {
			return q.newFixedObject(v, 0, source.Size)
		}
	}
	return origin{}
}

// isAnnotated reports whether an origin comes from a Bounded.
func (q *Query) isAnnotated(o *origin) bool { return q.Insts[o.definition].Op == ir.Bounded }

// hasBoundKind reports whether an origin comes from a Bounded of the given kind.
func (q *Query) hasBoundKind(o *origin, kind ir.BoundKind) bool {
	return q.isAnnotated(o) && ir.BoundKind(q.Insts[o.definition].Aux) == kind
}

// isNonArrayMember reports whether an origin is a BoundMember.
func (q *Query) isNonArrayMember(o *origin) bool { return q.hasBoundKind(o, ir.BoundMember) }

// getConstantSize returns the size of an object, if it is constant and at most PTRDIFF_MAX.
func (q *Query) getConstantSize(o *origin) (int64, bool) {
	size := int64(1)
	for _, factor := range o.factors {
		if factor == ir.None {
			break
		}
		n, ok := q.AsConst(q.Resolve(factor))
		if !ok || n < 0 || n > 0 && size > math.MaxInt64/n {
			return 0, false
		}
		size *= n
	}
	return size, true
}

// PointeeSummary summarizes the objects that an address may point into.
type PointeeSummary struct {
	HasUnknown, HasAnnotation, HasNonArrayMember, HasRedzones bool
}

// SummarizePointees visits all the origins of the address.
func (q *Query) SummarizePointees() (r PointeeSummary) {
	visited := map[ir.Value]bool{}
	for worklist := []ir.Value{q.Address}; len(worklist) > 0; {
		v := q.Resolve(worklist[len(worklist)-1])
		if worklist = worklist[:len(worklist)-1]; visited[v] {
			continue
		}
		if visited[v] = true; len(visited) > maxSteps {
			return PointeeSummary{HasUnknown: true, HasAnnotation: true}
		}
		o := q.findOrigin(v)
		r.HasUnknown = r.HasUnknown || o.kind == unknownOrigin
		r.HasAnnotation = r.HasAnnotation || q.isAnnotated(&o)
		r.HasNonArrayMember = r.HasNonArrayMember || q.isNonArrayMember(&o)
		r.HasRedzones = r.HasRedzones || q.hasBoundKind(&o, ir.BoundObject)
		if worklist = append(worklist, o.merged...); o.kind == offsetOrigin {
			worklist = append(worklist, o.base)
		}
	}
	return r
}
