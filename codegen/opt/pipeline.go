package opt

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/ipo"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/vectorize"
)

// This file is the pass pipeline: the order of the passes in each stage.
//
// The -O0 pipeline has the same stages, restricted to the passes whose level is O0, with reg2mem in place
// of mem2reg. In an -O0 unit it runs only on the functions that needsO0Pipeline selects.

// needsO0Pipeline reports whether any pass has work to do on f, an unoptimized function of an -O0 unit.
func needsO0Pipeline(f *ir.Func) bool { return f.NeedsInliner }

// RunEarlyPasses runs the early passes on f, for which Program.Add returned node, and saves the result in node.
// It leaves f with other contents, to be reused.
func (o *PassManager) RunEarlyPasses(node *ipo.Node, f *ir.Func) {
	c := o.context
	c.Func, *f = *f, c.Func
	c.Analyses.Unit = nil
	o.beginFunction(node.IsUnoptimized)
	c.ComputePreds()
	c.CFG.RemoveUnreachableBlocks()
	if o.options.isO0Function(&c.Func) {
		o.runPass(passReg2Mem)
	} else if !o.runPass(passMem2Reg) {
		c.SSA.DemoteVars()
	}
	o.runPass(passSimplify)
	if o.runPass(passSROA) {
		o.runPass(passSimplify)
	}
	node.Save(c, &o.cloner)
}

// loadFunction starts on a copy of the body that node has saved.
func (o *PassManager) loadFunction(node *ipo.Node) {
	o.cloner.CloneFunc(&o.context.Func, node.Body)
	o.context.Analyses.Unit = &o.graph.Unit
	o.beginFunction(node.IsUnoptimized)
}

// runInliningStage inlines the callees of node, and simplifies the result.
func (o *PassManager) runInliningStage(node *ipo.Node) {
	const maxRounds = 4 // each may turn indirect calls into direct ones
	o.loadFunction(node)
	o.inliner.Begin(node)
	for round := range maxRounds {
		if inlined := o.runPassUnconditionally(passAlwaysInline); !inlined && round > 0 {
			break
		}
		changed := o.runPass(passSimplify)
		if o.runPass(passSROA) || changed {
			o.runPass(passSimplify)
		}
	}
	if o.runPass(passSubobjectSize) {
		if o.runPass(passSimplify); o.runPass(passSROA) {
			o.runPass(passSimplify)
		}
	}
	if changed := o.runPass(passTailRecursion); o.runPass(passMemCombine) || changed {
		o.runPass(passSimplify)
	}
	node.Save(o.context, &o.cloner)
	o.functionAttrs.Node = node
	o.runPass(passFunctionAttrs)
}

// RunLatePasses runs the late passes on a function that Program.Finish has returned. The result is valid until the
// optimizer is next used.
func (o *PassManager) RunLatePasses(node *ipo.Node) *ir.Func {
	c := o.context
	o.loadFunction(node)
	node.Body = nil
	c.EliminateDeadCode()
	// glibc tests whether comparisons with object sizes are constant, so those are folded first.
	if o.runPass(passObjectSize) {
		o.runPass(passSimplify)
	}
	if changed := o.runPass(passFoldBuiltins); o.runPass(passLoopRotate) || changed {
		o.runPass(passSimplify)
	}
	o.runPass(passStoreSink)
	o.vectorizeLoops(vectorize.ShortLoops)
	if hasUnrolled := o.unrollLoops(); o.runPass(passIfConvert) && hasUnrolled {
		// An outer loop may have become one block.
		o.runPass(passSimplify)
		o.unrollLoops()
	}
	o.runPass(passIVWiden)

	c.Stage = transform.Lowering
	o.runPass(passSimplify)
	o.moveLoopInvariants()
	if o.runPass(passLoopUnswitch) {
		o.runPass(passSimplify)
		o.moveLoopInvariants()
	}
	if o.runPass(passLoopIdiom) {
		o.runPass(passSimplify)
	}
	if o.vectorizeLoops(vectorize.AllLoops) {
		o.moveLoopInvariants()
	}
	if o.runPass(passPartialUnroll) {
		o.runPass(passSimplify)
	}
	o.runPass(passDSE)
	if o.runPass(passSLPVectorize) {
		o.runPass(passSimplify)
		o.runPass(passLICM)
	}
	o.runPass(passStrengthReduce)
	o.runPass(passTailCall)
	c.RemoveUnusedSlots()
	o.runPass(passSink)
	o.runPass(passBlockPlacement)
	o.runPass(passSplitCriticalEdges)
	o.cloner.CloneFunc(&o.output, &c.Func)
	return &o.output
}

func (o *PassManager) unrollLoops() (changed bool) {
	const maxDepth = 3
	for depth := 0; depth < maxDepth && o.runPass(passLoopUnroll); depth++ {
		changed = true
		if o.runPass(passSimplify); o.runPass(passSROA) {
			o.runPass(passSimplify)
		}
	}
	return changed
}

func (o *PassManager) moveLoopInvariants() {
	if changed := o.runPass(passLICM); o.runPass(passScalarPromotion) || changed {
		o.runPass(passSimplify)
	}
}

func (o *PassManager) vectorizeLoops(scope vectorize.Scope) bool {
	o.vectorizer.Scope = scope
	changed := o.runPass(passLoopVectorize)
	if changed && o.runPass(passSimplify) {
		o.runPass(passSimplify)
	}
	return changed
}
