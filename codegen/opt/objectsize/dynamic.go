package objectsize

import "zcc/codegen/ir"

// An Expander turns queries into values. For a dynamic query it computes the start and the size of the
// object alongside the address, with a phi or select for each of those of the address.
//
//	v2 = call @malloc v1                 v5 = sub.i64 v4 v3
//	v3 = result.i64 v2 #0          =>    v6 = sub.i64 v1 v5
//	v5 = objectsize.i64 aux=4 v4         v8 = select.i64 (v5 ule v1) v6 0L
//
// New instructions are not inserted in their blocks until Commit. The zero Expander is ready for use.
type Expander struct {
	*Query
	pendingInsts map[ir.Value][]ir.Value // the new instructions, by the instruction that they precede
	extents      map[ir.Value]extent     // by address, for the current query
}

// An extent is the object that an address points into.
type extent struct{ start, size ir.Value }

// Expand returns the value of q, which is the instruction at position.
func (e *Expander) Expand(q *Query, position ir.Value) ir.Value {
	e.Query = q
	if _, isExact := q.EvaluateExact(); isExact || q.Kind&ir.SizeDynamic == 0 {
		return q.Const(ir.I64, q.EvaluateStatic())
	}
	reach := q.SummarizePointees()
	if reach.HasUnknown {
		return q.Const(ir.I64, q.Kind.GetUnknownSize())
	}
	e.extents = map[ir.Value]extent{}
	object := e.buildExtent(q.Address)
	offset := e.emitOp(position, ir.Sub, q.Address, object.start)
	remaining := e.emitOp(position, ir.Sub, object.size, offset)
	// An address outside a subobject may have been derived to reach the enclosing object.
	outside, unknown := q.Const(ir.I64, 0), q.Const(ir.I64, q.Kind.GetUnknownSize())
	if reach.HasNonArrayMember {
		outside = unknown
	} else if reach.HasAnnotation {
		outside = e.emitOp(position, ir.Select, e.emitCompare(position, ir.Lt, offset, outside), unknown, outside)
	}
	return e.emitOp(position, ir.Select, e.emitCompare(position, ir.ULt, offset, object.size), remaining, outside)
}

// CombineBounds returns the tighter of bound and the result of a new query of the given kind, before position.
func (e *Expander) CombineBounds(position, bound ir.Value, kind ir.SizeQuery) ir.Value {
	query := e.insertInst(position, ir.Inst{Op: ir.ObjectSize, Type: ir.I64, Aux: uint8(kind), Args: [3]ir.Value{e.Address}})
	isTighter := ir.ULt
	if kind&ir.SizeMinimum != 0 {
		isTighter = ir.UGt
	}
	return e.emitOp(position, ir.Select, e.emitCompare(position, isTighter, query, bound), query, bound)
}

// buildExtent returns the extent for an address whose origins are all known.
func (e *Expander) buildExtent(v ir.Value) extent {
	v = e.Resolve(v)
	x, ok := e.extents[v]
	if ok {
		return x
	}
	switch o := e.findOrigin(v); {
	case o.kind == objectOrigin:
		x = extent{o.base, e.buildSize(&o)}
	case o.kind == offsetOrigin:
		x = e.buildExtent(o.base)
	case e.Insts[v].Op == ir.Select:
		condition, a, b := e.Insts[v].Args[0], e.buildExtent(o.merged[0]), e.buildExtent(o.merged[1])
		x = extent{e.emitOp(v, ir.Select, condition, a.start, b.start), e.emitOp(v, ir.Select, condition, a.size, b.size)}
	default:
		x = extent{e.emitPhi(v), e.emitPhi(v)}
		e.extents[v] = x
		for i, operand := range o.merged {
			incoming := e.buildExtent(operand)
			e.Operands(x.start)[i], e.Operands(x.size)[i] = incoming.start, incoming.size
		}
	}
	e.extents[v] = x
	return x
}

func (e *Expander) buildSize(o *origin) (size ir.Value) {
	for _, factor := range o.factors {
		if factor == ir.None {
			break
		}
		if factor = e.Resolve(factor); e.TypeOf(factor) == ir.I32 {
			factor = e.emitOp(o.definition, ir.Zext32, factor)
		}
		if size != ir.None {
			factor = e.emitOp(o.definition, ir.Mul, size, factor)
		}
		size = factor
	}
	return size
}

func (e *Expander) insertInst(position ir.Value, in ir.Inst) ir.Value {
	if e.pendingInsts == nil {
		e.pendingInsts = map[ir.Value][]ir.Value{}
	}
	in.Block, in.Loc = e.Insts[position].Block, e.Insts[position].Loc
	v := e.NewInst(in)
	e.pendingInsts[position] = append(e.pendingInsts[position], v)
	return v
}

func (e *Expander) emitOp(position ir.Value, op ir.Op, args ...ir.Value) ir.Value {
	in := ir.Inst{Op: op, Type: ir.I64}
	copy(in.Args[:], args)
	return e.insertInst(position, in)
}

func (e *Expander) emitCompare(position ir.Value, cond ir.Cond, x, y ir.Value) ir.Value {
	return e.insertInst(position, ir.Inst{Op: ir.Cmp, Type: ir.I32, Aux: uint8(cond), Args: [3]ir.Value{x, y}})
}

func (e *Expander) emitPhi(position ir.Value) ir.Value {
	in := ir.Inst{Op: ir.Phi, Type: ir.I64}
	e.ReserveArgs(&in, len(e.Operands(position)))
	return e.insertInst(position, in)
}

// Commit inserts the new instructions into their blocks.
func (e *Expander) Commit() {
	if len(e.pendingInsts) == 0 {
		return
	}
	for _, b := range e.Order {
		e.BeginList(b)
		for _, v := range e.Blocks[b].Insts {
			e.List = append(append(e.List, e.pendingInsts[v]...), v)
		}
		e.CommitList()
	}
	clear(e.pendingInsts)
}
