package instrument

import (
	"encoding/binary"
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
)

// SanitizerCoverage: callbacks that report each basic block and the operands of each comparison to a fuzzer.
//
//	b1: v2 = cmp.i32 eq v1 7   =>   b1: call @__sanitizer_cov_trace_pc
//	                                    call @__sanitizer_cov_trace_const_cmp4 7 v1; v2 = cmp.i32 eq v1 7

func (p *Instrumenter) addCoverageHooks() {
	sanitizers := p.Options.Sanitizers
	p.Options.Set(codegen.SiblingCalls, false) // a hook identifies its call by the return address
	p.rewriteBlocks(func(_ ir.BlockID, old ir.Block) {
		insts := p.emitLeadingInsts(old.Insts)
		if first := &p.Insts[insts[0]]; sanitizers.Has(codegen.SanitizeTracePC) && first.Op != ir.Unreachable {
			p.Loc = first.Loc
			p.callRuntime("__sanitizer_cov_trace_pc")
		}
		for _, v := range insts {
			if sanitizers.Has(codegen.SanitizeTraceCmp) {
				p.traceOperands(p.Insts[v])
			}
			p.Reemit(v)
		}
	})
}

func (p *Instrumenter) traceOperands(in ir.Inst) {
	p.Loc = in.Loc
	switch x := in.Args[0]; in.Op {
	case ir.Cmp, ir.FCmp:
		p.traceComparison(x, in.Args[1])
	case ir.Branch:
		if condition := p.Insts[x]; condition.Op != ir.Cmp && condition.Op != ir.FCmp {
			p.traceComparison(x, p.NewConst(condition.Type, 0))
		}
	case ir.Switch:
		p.traceSwitch(x, p.Switches[in.Imm])
	}
}

func (p *Instrumenter) traceComparison(x, y ir.Value) {
	t, prefix := p.Insts[x].Type, "__sanitizer_cov_trace_cmp"
	if t.IsInt() && p.Insts[y].Op == ir.Const {
		x, y = y, x
	}
	if t.IsInt() && p.Insts[x].Op == ir.Const {
		prefix = "__sanitizer_cov_trace_const_cmp"
	}
	if suffix := [...]string{ir.I32: "4", ir.I64: "8", ir.F32: "f", ir.F64: "d"}; int(t) < len(suffix) {
		p.callRuntime(prefix+suffix[t], x, y)
	}
}

// traceSwitch passes a table of 64-bit words: the number of values, the width of x in bits, and the values
// in ascending order. A range contributes its two ends.
func (p *Instrumenter) traceSwitch(x ir.Value, cases []ir.Case) {
	width := 8 * p.Insts[x].Type.Size()
	var values []uint64
	for _, c := range cases {
		mask := uint64(1)<<width - 1
		values = append(values, uint64(c.Low)&mask, uint64(c.High)&mask)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	var table []byte
	for _, word := range append([]uint64{uint64(len(values)), uint64(width)}, values...) {
		table = binary.LittleEndian.AppendUint64(table, word)
	}
	if width == 32 {
		x = p.EmitUnary(ir.Zext32, ir.I64, x)
	}
	p.callRuntime("__sanitizer_cov_trace_switch", x, p.newAddress(ir.Ref{Global: p.frontend.NewMetadata(table)}))
}
