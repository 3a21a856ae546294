package instrument

import (
	"iter"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A memoryAccess is the range of memory that one operand of an instruction addresses.
type memoryAccess struct {
	operand int // index in Func.Args
	offset  int32
	size    int64
	kind    ir.CheckKind
}

// iterateAccesses yields the accesses of in, reads first.
func (r *rewriter) iterateAccesses(in *ir.Inst) iter.Seq[memoryAccess] {
	return func(yield func(memoryAccess) bool) {
		switch in.Op {
		case ir.Load:
			yield(makeScalarAccess(in, in.Type, 0))
		case ir.Store, ir.AtomicSwap, ir.AtomicAdd, ir.AtomicCAS:
			yield(makeScalarAccess(in, r.Insts[in.Args[1]].Type, ir.CheckWrite))
		case ir.AtomicCASPair:
			yield(memoryAccess{size: 16, kind: ir.CheckWrite | ir.CheckRange})
		case ir.Copy, ir.Zero:
			if in.Op == ir.Zero || yield(memoryAccess{operand: 1, size: in.Imm, kind: ir.CheckRange}) {
				yield(memoryAccess{size: in.Imm, kind: ir.CheckWrite | ir.CheckRange})
			}
		case ir.Call, ir.Invoke:
			for i, param := range r.Calls[in.Imm].Sig.Params {
				if param.ByValue && param.Size > 0 && !yield(memoryAccess{operand: 1 + i, size: param.Size, kind: ir.CheckRange}) {
					return
				}
			}
		}
	}
}

func makeScalarAccess(in *ir.Inst, t ir.Type, kind ir.CheckKind) memoryAccess {
	const x87Size = 10
	access := memoryAccess{offset: in.Offset(), size: int64(in.Access().Size(t)), kind: kind}
	if t == ir.F80 {
		access.size = x87Size
	}
	if access.size > ir.ShadowGranule {
		access.kind |= ir.CheckRange
	}
	return access
}

// isInBounds reports whether access, through the address constant base, stays within an object of objectSize.
func (access memoryAccess) isInBounds(base *ir.Inst, objectSize int64) bool {
	start := int64(base.Offset()) + int64(access.offset)
	return start >= 0 && start+access.size <= objectSize
}

// findExposedSlots returns, by slot, whether its address has any use but a direct access within its bounds.
// No other slot can be overflowed, or shared with another thread. It reuses buffer.
func (r *rewriter) findExposedSlots(buffer []bool) []bool {
	isExposed := grow.Zeroed(buffer, len(r.Slots))
	if len(r.Slots) == 0 {
		return isExposed
	}
	for _, b := range r.Order {
		for _, v := range r.Blocks[b].Insts {
			in := &r.Insts[v]
			for i, arg := range r.Args(in) {
				if base := &r.Insts[arg]; base.Op == ir.SlotAddr && !r.isDirectAccess(in, i, base) {
					isExposed[base.Index()] = true
				}
			}
		}
	}
	return isExposed
}

func (r *rewriter) isDirectAccess(in *ir.Inst, operand int, slotAddress *ir.Inst) bool {
	for access := range r.iterateAccesses(in) {
		if access.operand == operand {
			return access.isInBounds(slotAddress, r.Slots[slotAddress.Index()].Size)
		}
	}
	return false
}
