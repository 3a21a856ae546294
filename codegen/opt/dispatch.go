package opt

import (
	"slices"
	"strings"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/ipo"
	"zcc/cpu"
)

// This file implements function multiversioning for run-time CPU dispatch. Where the vectorizers find enough
// vectorizable code in a function, the late passes run a second time with AVX2, and the result is kept if its estimated
// gain justifies its size.
//
//	f: 16-byte loop    =>    f: if (has AVX2) goto f.avx2; 16-byte loop
//	                         f.avx2: 32-byte loop

// The profitability thresholds. A size is an instruction count before the late passes. Costs and gains are
// per call of the function, and their minimums are per instruction of that size.
const (
	maxDispatchedSize   = 3000
	minVectorizableCost = 0.125
	minDispatchGain     = 0.1
	// Most of a large function is scalar code, and only a loop nest with long trip counts justifies copying it.
	largeFunctionSize    = 1000
	minLargeFunctionGain = 32
	// minSpeedup is the part of the vectorizable cost that is left in the baseline version and that AVX2 must save.
	minSpeedup = 0.1
	// dispatchCost is that of the test and jump at the entry, and of vzeroupper.
	dispatchCost = 3
)

// A Result is a completely optimized function. It is valid until the optimizer is next used.
type Result struct {
	Baseline *ir.Func
	AVX2     *ir.Func // the version to which Baseline dispatches, or nil
	Remarks  []Remark // those of AVX2 first
}

// CompileVersions is Complete with run-time dispatch.
func (o *PassManager) CompileVersions(node *ipo.Node, detection *ir.CPUDetection) Result {
	c, body := o.context, node.Body
	size := float32(len(body.Insts))
	c.IsFallback, c.VectorizableCost, c.VectorGain, c.HasReassociated = o.canDispatch(node), 0, 0, false
	baseline, remarks := o.completeWithRemarks(node)
	remainingCost := c.VectorizableCost - c.VectorGain
	extraGain := computeMinGain(size, remainingCost)
	if !c.IsFallback || c.HasReassociated || c.VectorizableCost < minVectorizableCost*size || remainingCost < extraGain {
		return Result{baseline, nil, remarks}
	}

	baseline, o.output = new(*baseline), ir.Func{}
	requiredGain := c.VectorGain + extraGain
	body.Features |= cpu.DispatchFeatures
	node.Body, c.IsFallback, c.VectorGain = body, false, 0
	avx2, avx2Remarks := o.completeWithRemarks(node)
	if c.HasReassociated || c.VectorGain < requiredGain {
		return Result{baseline, nil, remarks}
	}
	baseline.Dispatch = detection.NewDispatch(node.Global)
	avx2.Global, avx2.NoCFCheck = baseline.Dispatch.Version, true // only a direct jump reaches it
	return Result{baseline, avx2, append(avx2Remarks, remarks...)}
}

// computeMinGain returns how much of remainingCost the AVX2 version of a function must save.
func computeMinGain(size, remainingCost float32) float32 {
	gainPerInst := float32(minDispatchGain)
	if size > largeFunctionSize {
		gainPerInst = minLargeFunctionGain
	}
	return dispatchCost + max(gainPerInst*size, minSpeedup*remainingCost)
}

// canDispatch reports whether the function of node may have an AVX2 version.
func (o *PassManager) canDispatch(node *ipo.Node) bool {
	f := node.Body
	switch {
	case o.options.NoCPUDispatch, node.IsUnoptimized, f.Options.Level < codegen.O2, f.Cold, len(f.Insts) > maxDispatchedSize:
		return false
	case f.HasTarget, f.Features.Has(cpu.AVX2):
		return false
	case f.Section != "":
		return false // the program may copy the section, or run it before .bss is usable
	case len(f.Labels) > 0:
		return false // a label has one address
	case strings.Contains(f.Global.Name, "@"):
		return false // the suffix would become part of the symbol version
	}
	return !slices.ContainsFunc(f.Asms, hasAssemblyText)
}

// hasAssemblyText reports whether asm may define a symbol or use an SSE encoding, which is slow while the
// upper halves of the YMM registers are in use.
func hasAssemblyText(asm *ir.InlineAsm) bool {
	return slices.ContainsFunc(asm.Template, func(part ir.AsmPart) bool { return strings.TrimSpace(part.Text) != "" })
}
