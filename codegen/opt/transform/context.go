// Package transform defines the pass interface and its context, and the transformations that many passes share: CFG
// simplification, SSA construction, block cloning and preheader insertion.
package transform

import (
	"time"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/edit"
)

// A Pass transforms the function of the Context with which it was constructed. It keeps only its
// buffers from one run to the next.
type Pass interface {
	// Run reports whether it made a change that may enable other passes.
	Run() bool
}

// A Context is the function being optimized, its analyses, and the shared utilities. Each worker has one.
type Context struct {
	edit.Editor
	Analyses *analysis.Manager
	Stage    Stage

	// Remark, if set, receives the vectorizers' remarks on applied and missed optimizations.
	Remark func(site ir.DebugLocID, isVectorized bool, message string)
	// VectorizableCost is the estimated scalar cost, per call of the function, of the code that is legal
	// to vectorize. VectorGain is the part of it that the vectorizers have saved.
	VectorizableCost, VectorGain float32
	// IsFallback indicates that processors with AVX2 run another version of the function, so that this one's
	// vector code should be compact.
	IsFallback bool
	// HasReassociated indicates that a vectorizer has reordered floating-point arithmetic, which makes results
	// depend on the vector width.
	HasReassociated bool

	CFG    CFGSimplifier
	SSA    SSAUpdater
	Cloner Cloner
}

// A Stage is the function's current phase in the pipeline.
type Stage uint8

// The stages, in order.
const (
	// Canonical keeps operations in the normal form that the analyses match.
	Canonical Stage = iota
	// Lowering lets operations take the form that is cheapest on the machine.
	Lowering
)

// NewContext returns a context that has no function yet.
func NewContext() *Context {
	c := new(Context)
	c.Analyses = analysis.NewManager(&c.Editor)
	c.CFG.Context, c.SSA.Context, c.Cloner.Context = c, c, c
	return c
}

// A PassState is the pass manager's state for one pass. A sub-pass, which runs inside the walk of
// another, reads Enabled and runs its own timer.
type PassState struct {
	Enabled, Timed bool
	Duration       time.Duration
}

// StartTimer returns the argument for StopTimer.
func (p *PassState) StartTimer() (start time.Time) {
	if p.Timed {
		start = time.Now()
	}
	return start
}

// StopTimer adds the time since start to Duration.
func (p *PassState) StopTimer(start time.Time) {
	if p.Timed {
		p.Duration += time.Since(start)
	}
}

// MaxSearchedPreds bounds the predecessors of a block whose Preds a pass searches linearly.
const MaxSearchedPreds = 500
