package opt

import (
	"sync"
	"time"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/ipo"
)

// A Program is the optimizer's state for one translation unit, which its workers share.
type Program struct {
	options *Options
	graph   ipo.CallGraph

	mutex           sync.Mutex // guards timedOptimizers
	timedOptimizers []*PassManager
}

// NewProgram returns a program without functions.
func NewProgram(options *Options) *Program {
	return &Program{options: options, graph: ipo.CallGraph{IsPartial: !options.Optimize()}}
}

// IsEmpty reports whether Finish has no function to process.
func (p *Program) IsEmpty() bool { return p.graph.IsPartial && p.graph.Len() == 0 }

// isO0Function reports whether f is an unoptimized function of an -O0 unit.
func (o *Options) isO0Function(f *ir.Func) bool {
	return !o.Optimize() && f.Options.Level == codegen.O0
}

// Add takes a function that has just been lowered. It returns nil if no pass needs to run on it, so that
// it does not wait for the end of the unit. Any other result must be passed to Prepare.
func (p *Program) Add(f *ir.Func) *ipo.Node {
	if p.options.isO0Function(f) && !needsO0Pipeline(f) {
		return nil
	}
	node := p.graph.Add(f)
	node.IsUnoptimized = f.Options.Level == codegen.O0 || f.CallsSetjmp || f.Naked ||
		p.options.OptimizeOnly != "" && p.options.OptimizeOnly != f.Global.Name ||
		p.options.OptimizeLimit > 0 && p.graph.Len() > p.options.OptimizeLimit
	return node
}

// Finish runs the interprocedural stage, once the unit has ended and every Prepare has returned. It
// returns the functions to emit, in source order. It clears Defined on dead static functions and
// objects, and may add symbols to the unit.
func (p *Program) Finish(unit *ir.Unit, optimizers []*PassManager) []*ipo.Node {
	if p.options.LibraryCalls {
		p.graph.Unit.DeclareLibraryFunctions(unit)
	}
	p.graph.Analyze(unit)
	p.graph.VisitBottomUp(unit, len(optimizers), func(worker int, node *ipo.Node) {
		optimizers[worker].runInliningStage(node)
	})
	return p.graph.RemoveDeadSymbols(unit)
}

// A PassTime is the time that a pass took, summed over all workers, without that of its sub-passes.
type PassTime struct {
	Name     string
	Duration time.Duration
}

// PassTimes returns the time of each pass that has run, if Options.Timed is set.
func (p *Program) PassTimes() []PassTime {
	var times []PassTime
	for id, info := range passTable {
		total := PassTime{Name: info.name}
		for _, o := range p.timedOptimizers {
			total.Duration += o.passStates[id].Duration
			for _, sub := range info.subPasses {
				total.Duration -= o.passStates[sub].Duration
			}
		}
		if total.Duration > 0 {
			times = append(times, total)
		}
	}
	return times
}
