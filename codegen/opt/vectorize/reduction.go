package vectorize

import (
	"math"
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// A reduction is the result of reduction recognition: a header phi that each iteration combines with
// some terms by one associative and commutative operation. Each lane can then accumulate independently.
//
//	if (c) sum += x; sum -= y;    =>    the operation is Add, and the terms are (c ? x : 0) and -y
type reduction struct {
	phi, result ir.Value // result is the phi's value on the back edge
	op          ir.Op
	terms       []reductionTerm
	// extension is applied last, if the accumulator is narrower than int. Otherwise it is Nop.
	extension ir.Op
}

type reductionTerm struct {
	value        ir.Value
	isSubtracted bool
}

// vectorOps gives the vector op that does a scalar op, or an idiom, in each lane.
var vectorOps = [ir.NumOps]ir.Op{
	ir.Add: ir.VAdd, ir.Sub: ir.VSub, ir.Mul: ir.VMul, ir.And: ir.And, ir.Or: ir.Or, ir.Xor: ir.Xor,
	ir.VSMin: ir.VSMin, ir.VSMax: ir.VSMax, ir.VUMin: ir.VUMin, ir.VUMax: ir.VUMax,
	ir.FAdd: ir.VFAdd, ir.FSub: ir.VFSub, ir.FMul: ir.VFMul, ir.FDiv: ir.VFDiv, ir.FMin: ir.VFMin, ir.FMax: ir.VFMax,
	ir.Sqrt: ir.VSqrt,
}

func isMinMax(op ir.Op) bool {
	return op == ir.VSMin || op == ir.VSMax || op == ir.VUMin || op == ir.VUMax
}

// getIdentity returns the bits of the identity element of a reduction's op, for a lane of size bytes.
func getIdentity(op ir.Op, size int) int64 {
	signBit, floatType := int64(1)<<(8*size-1), [...]ir.Type{4: ir.F32, 8: ir.F64}[size]
	switch op {
	case ir.Mul:
		return 1
	case ir.And, ir.VUMin:
		return -1
	case ir.VSMin:
		return signBit - 1
	case ir.VSMax, ir.FAdd:
		return -signBit
	case ir.FMul:
		return constfold.FloatBits(floatType, 1)
	case ir.FMin:
		return constfold.FloatBits(floatType, math.Inf(1))
	case ir.FMax:
		return constfold.FloatBits(floatType, math.Inf(-1))
	}
	return 0
}

// matchReduction records a phi as a reduction if it has that form. Whether the loop uses the partial
// results in other ways is found later, when they are demanded.
func (b *loopBody) matchReduction(phi ir.Value) bool {
	r := reduction{phi: phi, result: b.scev.GetLatchValue(phi)}
	last := b.getReplacement(r.result)
	if in := b.getInst(last); constfold.ExtensionOf(in.Op).Bits%32 != 0 && in.Type == ir.I32 {
		r.extension, last = in.Op, in.Args[0]
	}
	matcher := reductionMatcher{loopBody: b, reduction: &r, budget: 4 * len(b.insts)}
	var ok bool
	if r.terms, ok = matcher.collectTerms(last); !ok || len(r.terms) == 0 || r.extension != ir.Nop && isMinMax(r.op) {
		return false
	}
	isExtremum := r.op == ir.FMin || r.op == ir.FMax
	if b.TypeOf(phi).IsFloat() && (!b.Options.CanReassociate() || isExtremum && !b.Options.Has(codegen.FiniteMathOnly)) {
		b.rejectLoop("a floating-point reduction needs reassociation, which -ffast-math allows")
	}
	b.reductions = append(b.reductions, r)
	return true
}

func (b *loopBody) findReductionByResult(v ir.Value) *reduction {
	if i := slices.IndexFunc(b.reductions, func(r reduction) bool { return r.result == v }); i >= 0 {
		return &b.reductions[i]
	}
	return nil
}

type reductionMatcher struct {
	*loopBody
	reduction *reduction
	budget    int
}

// collectTerms returns the terms that v combines with the phi, if v is computed from it in that way.
func (m *reductionMatcher) collectTerms(v ir.Value) ([]reductionTerm, bool) {
	if m.budget--; v == m.reduction.phi || m.budget < 0 {
		return nil, v == m.reduction.phi
	}
	in := m.getInst(v)
	op, isSubtraction := in.Op, in.Op == ir.Sub || in.Op == ir.FSub
	switch {
	case op == ir.Select:
		return m.collectConditionalTerms(&in)
	case op == ir.Sub:
		op = ir.Add
	case op == ir.FSub:
		op = ir.FAdd
	case vectorOps[op] == ir.Nop, op == ir.FDiv, op == ir.Sqrt:
		return nil, false
	}
	for i := range 2 - constfold.FromBool(isSubtraction) {
		if terms, ok := m.collectTerms(in.Args[i]); ok && (m.reduction.op == op || m.reduction.op == ir.Nop) {
			m.reduction.op = op
			return append(terms, reductionTerm{in.Args[1-i], isSubtraction}), true
		}
	}
	return nil, false
}

// collectConditionalTerms replaces each term that only one arm of a Select has by a select of the term
// and the identity.
func (m *reductionMatcher) collectConditionalTerms(in *ir.Inst) ([]reductionTerm, bool) {
	ifTrue, okTrue := m.collectTerms(in.Args[1])
	ifFalse, okFalse := m.collectTerms(in.Args[2])
	if !okTrue || !okFalse {
		return nil, false
	}
	var terms []reductionTerm
	for len(ifTrue) > 0 && len(ifFalse) > 0 && ifTrue[0] == ifFalse[0] {
		terms, ifTrue, ifFalse = append(terms, ifTrue[0]), ifTrue[1:], ifFalse[1:]
	}
	for arm, rest := range [...][]reductionTerm{ifTrue, ifFalse} {
		for _, term := range rest {
			identity := m.Const(in.Type, getIdentity(m.reduction.op, in.Type.Size()))
			arms := [2]ir.Value{identity, identity}
			arms[arm] = term.value
			terms = append(terms, reductionTerm{m.addNewInst(ir.Select, in.Type, in.Args[0], arms[0], arms[1]), term.isSubtracted})
		}
	}
	return terms, true
}
