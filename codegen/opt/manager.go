package opt

import (
	"cmp"
	"fmt"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/ipo"
	"zcc/codegen/opt/simplify"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/vectorize"
)

// An PassManager is the pass manager of one worker. It runs passes on one function at a time, and after
// each invalidates the analyses, and dumps and verifies the IR if the options enable that.
type PassManager struct {
	options *Options
	graph   *ipo.CallGraph
	context *transform.Context
	// isUnoptimized restricts the current function to the passes that its semantics require.
	isUnoptimized bool

	passes        [passCount]transform.Pass // each is constructed when it first runs
	passStates    [passCount]transform.PassState
	inliner       *ipo.Inliner
	functionAttrs *ipo.FunctionAttrs
	vectorizer    vectorize.Vectorizer

	cloner ir.Cloner
	output ir.Func
}

// NewPassManager returns the pass manager for one worker.
func (p *Program) NewPassManager() *PassManager {
	c := transform.NewContext()
	o := &PassManager{options: p.options, graph: &p.graph, context: c, functionAttrs: &ipo.FunctionAttrs{Context: c}}
	o.inliner = ipo.NewInliner(c, &p.graph, &o.passStates[passInline])
	o.inliner.HonorsAlwaysInline = !p.options.Disabled.has(passAlwaysInline)
	o.passes[passAlwaysInline], o.passes[passFunctionAttrs] = o.inliner, o.functionAttrs
	o.passes[passSimplify] = simplify.New(c, &o.passStates[passLoadElim], &o.passStates[passJumpThreading])
	o.vectorizer.Context, o.passes[passLoopVectorize] = c, &o.vectorizer
	if p.options.Timed {
		for id := range o.passStates {
			o.passStates[id].Timed = true
		}
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.timedOptimizers = append(p.timedOptimizers, o)
	}
	return o
}

// beginFunction starts on the function that has been stored in the context.
func (o *PassManager) beginFunction(isUnoptimized bool) {
	o.isUnoptimized, o.context.Stage = isUnoptimized, transform.Canonical
	o.context.Begin()
}

func (o *PassManager) isEnabled(id passID) bool {
	info, options := &passTable[id], &o.context.Options
	switch {
	case o.options.Disabled.has(id):
		return info.isRequired
	case info.level == codegen.O0:
		return true
	case options.Level < info.level, info.flag != 0 && !options.Has(info.flag):
		return false
	}
	// Simplification is safe in a function that calls setjmp, and _FORTIFY_SOURCE depends on it.
	return !o.isUnoptimized || id == passSimplify && o.context.CallsSetjmp
}

// runPass runs a pass if it is enabled, and returns its result.
func (o *PassManager) runPass(id passID) bool { return o.isEnabled(id) && o.runPassUnconditionally(id) }

func (o *PassManager) runPassUnconditionally(id passID) bool {
	info, c := &passTable[id], o.context
	if o.passes[id] == nil {
		o.passes[id] = info.newPass(c)
	}
	for _, sub := range info.subPasses {
		o.passStates[sub].Enabled = o.isEnabled(sub)
	}
	start := o.passStates[id].StartTimer()
	changed := o.passes[id].Run()
	o.passStates[id].StopTimer(start)
	c.Analyses.Invalidate(info.preservedAnalyses)
	if o.options.DumpAfter != 0 {
		o.dumpIR(id)
	}
	if o.options.Verify {
		if err := cmp.Or(ir.Verify(&c.Func), c.Analyses.Verify()); err != nil {
			panic(fmt.Errorf("%s after %s: %w", c.Global.Name, info.name, err))
		}
	}
	return changed
}

// dumpIR prints the function once, if the options select the pass that has just run or a sub-pass of it.
func (o *PassManager) dumpIR(id passID) {
	if o.options.DumpAfter.has(id) {
		o.options.Dump(passTable[id].name, &o.context.Func)
		return
	}
	for _, sub := range passTable[id].subPasses {
		if o.options.DumpAfter.has(sub) && o.passStates[sub].Enabled {
			o.options.Dump(passTable[sub].name, &o.context.Func)
			return
		}
	}
}
