package simplify

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/valuerange"
	"zcc/internal/grow"
)

// This file has the value numbering of calls of const functions.
//
//	v2 = call const @f v1; v3 = result.i32 v2 #0
//	v4 = call const @f v1; v5 = result.i32 v4 #0    =>    v5 is v3

// simplifyCall returns the call, an earlier one with the same results, or the value of its one result.
func (s *simplifier) simplifyCall(v ir.Value) ir.Value {
	in := s.Insts[v]
	if s.Calls[in.Imm].Traits&ir.CallLibrary != 0 {
		if result := s.foldLibraryCall(v); result != ir.None {
			return result
		}
	}
	return s.appendInst(s.Insts[v], v, valuerange.Range{})
}

// simplifyResult returns the value of a Result. A const function gives the same result for the same
// arguments, so that the second call becomes dead.
func (s *simplifier) simplifyResult(v ir.Value) ir.Value {
	in := s.Insts[v]
	call := &s.Insts[in.Args[0]]
	switch {
	case call.Type != ir.Void:
		return s.buildUnary(ir.Bitcast, in.Type, in.Args[0]) // The call was folded.
	case call.Op == ir.Call && s.MemoryTraits(call)&ir.CallConst != 0 && len(s.Calls[call.Imm].Sig.Results) == 1:
		slot := s.valueTable.findSlot(call)
		if earlier := *slot; earlier != ir.None && s.dom.Dominates(s.Insts[earlier].Block, s.ListBlock) {
			if result := s.callResults[earlier]; s.TypeOf(result) == in.Type {
				return result
			}
		}
		s.valueTable.insertValue(slot, in.Args[0])
		s.callResults = grow.EnsureIndex(s.callResults, int(in.Args[0]))
		s.callResults[in.Args[0]] = v
	}
	return s.appendInst(in, v, valuerange.NewFullRange(in.Type))
}
