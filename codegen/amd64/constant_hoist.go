package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// A constantHoister implements constant hoisting: a constant that cannot be an immediate operand is materialized
// once before a loop, instead of in every iteration. The hoisted value is a Bitcast of the constant to its own
// type. The allocator may still rematerialize it under register pressure.
//
//	loop: y = xor x, 0x123456789    =>    c = bitcast 0x123456789; loop: y = xor x, c
type constantHoister struct {
	loops         ir.LoopInfo
	hoistedValues map[hoistedConstantKey]ir.Value
}

type hoistedConstantKey struct {
	loop ir.LoopID
	op   ir.Op
	typ  ir.Type
	imm  int64
}

func (s *selector) hoistConstants() {
	f, h := s.f, &s.hoister
	isAnalyzed := false
	for _, b := range f.Order {
		if f.Blocks[b].Freq <= f.Blocks[ir.Entry].Freq {
			continue
		}
		for _, v := range f.Blocks[b].Insts {
			for k := range f.Args(&f.Insts[v]) {
				if !s.isExpensiveConstant(&f.Insts[v], k) {
					continue
				}
				if !isAnalyzed {
					h.loops.FindLoops(f, s.getDomTree())
					h.hoistedValues, isAnalyzed = map[hoistedConstantKey]ir.Value{}, true
				}
				constant := s.hoistConstant(f.Args(&f.Insts[v])[k], b)
				f.Args(&f.Insts[v])[k] = constant
			}
		}
	}
}

// isExpensiveConstant reports whether operand k of user is a constant that must be materialized in a register.
func (s *selector) isExpensiveConstant(user *ir.Inst, k int) bool {
	switch constant := &s.f.Insts[s.f.Args(user)[k]]; {
	case user.Op == ir.Intrinsic:
		return constant.Op == ir.WideConst
	case user.Op.Is(ir.Variadic):
		return false
	case constant.Op == ir.GlobalAddr:
		isAddress := k == 0 && (user.Op == ir.Load || user.Op == ir.Store)
		return s.f.Refs[constant.Index()].Access == ir.ViaGOT || !isAddress && (s.opts.PositionIndependent() || user.Op != ir.Add)
	case constant.Op != ir.Const || !constant.Type.IsInt():
		return false
	case user.Op == ir.Select || user.Op == ir.SMulHigh || user.Op == ir.UMulHigh:
		return true
	default:
		return !x86.FitsInt32(constant.Imm) && (user.Op != ir.And || constant.Imm != 0xffffffff)
	}
}

// hoistConstant returns the value to use for constant in block b: a hoisted copy if that is profitable, and
// otherwise constant itself.
func (s *selector) hoistConstant(constant ir.Value, b ir.BlockID) ir.Value {
	f, h := s.f, &s.hoister
	loop := h.loops.BlockLoop[b]
	if loop == 0 {
		return constant
	}
	preheader := s.dom.Idom[h.loops.Loops[loop].Header]
	if f.Blocks[b].Freq < 2*f.Blocks[preheader].Freq {
		return constant
	}
	in := f.Insts[constant]
	key := hoistedConstantKey{loop, in.Op, in.Type, in.Imm}
	v, ok := h.hoistedValues[key]
	if !ok {
		v = f.NewInst(ir.Inst{Op: ir.Bitcast, Type: in.Type, Args: [3]ir.Value{constant}, Block: preheader, Loc: f.Terminator(preheader).Loc})
		f.InsertBeforeTerminator(preheader, v)
		h.hoistedValues[key] = v
	}
	return v
}
