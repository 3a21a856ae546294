package objectsize

import "zcc/codegen/ir"

// EvaluateExact returns the size if the address is at a constant offset in one object of constant size.
// No later optimization can improve such a result. An annotation that concerns the query makes it fail.
func (q *Query) EvaluateExact() (int64, bool) {
	v, offset := q.Address, int64(0)
	for range maxSteps {
		o := q.findOrigin(q.Resolve(v))
		if o.offset == variableOffset || o.kind != offsetOrigin && o.kind != objectOrigin || q.isAnnotated(&o) {
			break
		}
		if v, offset = o.base, offset+o.offset; o.kind == objectOrigin {
			size, ok := q.getConstantSize(&o)
			if offset < 0 {
				return 0, ok
			}
			return max(size-offset, 0), ok
		}
	}
	return 0, false
}

// EvaluateStatic returns a constant bound: the maximum or minimum over all paths to an object.
func (q *Query) EvaluateStatic() int64 {
	if size, ok := q.EvaluateExact(); ok {
		return size
	}
	w := staticWalk{Query: q, isMinimum: q.Kind&ir.SizeMinimum != 0, bound: -1, visits: map[ir.Value]mergeVisit{}}
	if !w.visitAddress(q.Address, 0) || w.bound < 0 {
		return q.Kind.GetUnknownSize()
	}
	return w.bound
}

// A staticWalk is a depth-first search from the queried address, which accumulates the offset along the path.
type staticWalk struct {
	*Query
	isMinimum bool
	bound     int64 // -1 until an object is found
	stepCount int
	visits    map[ir.Value]mergeVisit
}

// A mergeVisit records the most extreme offset with which a Phi or Select has been visited.
type mergeVisit struct {
	offset     int64
	visitCount int
}

// visitAddress adds the objects of the address v + offset to the bound. It reports false if one is unknown.
func (w *staticWalk) visitAddress(v ir.Value, offset int64) bool {
	if w.stepCount++; w.stepCount > maxSteps || w.isMinimum && offset == variableOffset {
		return false
	}
	v = w.Resolve(v)
	switch o := w.findOrigin(v); o.kind {
	case objectOrigin:
		return w.addObject(&o, addOffsets(offset, o.offset))
	case offsetOrigin:
		return w.visitAddress(o.base, addOffsets(offset, o.offset))
	case mergeOrigin:
		return w.visitMerge(v, o.merged, offset)
	}
	return false
}

func addOffsets(x, y int64) int64 {
	if x == variableOffset || y == variableOffset {
		return variableOffset
	}
	return x + y
}

// visitMerge visits a merge again only with an offset that may change the bound. Around a loop that
// would not terminate, so the offset is then widened to variableOffset.
func (w *staticWalk) visitMerge(v ir.Value, operands []ir.Value, offset int64) bool {
	const maxVisitsBeforeWidening = 4
	previous := w.visits[v]
	if previous.visitCount > 0 && (offset == previous.offset || (offset < previous.offset) == w.isMinimum) {
		return true
	}
	if previous.visitCount >= maxVisitsBeforeWidening {
		offset = variableOffset
	}
	w.visits[v] = mergeVisit{offset, previous.visitCount + 1}
	for _, operand := range operands {
		if !w.visitAddress(operand, offset) {
			return false
		}
	}
	return true
}

func (w *staticWalk) addObject(o *origin, offset int64) bool {
	size, ok := w.getConstantSize(o)
	switch {
	case !ok, offset < 0 && w.isMinimum:
		return false
	case w.isNonArrayMember(o) && (offset < 0 || offset >= size):
		return false
	case w.isAnnotated(o) && offset < 0 && offset != variableOffset:
		return false // as in container_of
	}
	// A loop may advance an address from before its object, so a negative offset leaves the whole size.
	remaining := max(size-max(offset, 0), 0)
	if w.bound < 0 || (remaining < w.bound) == w.isMinimum {
		w.bound = remaining
	}
	return true
}
