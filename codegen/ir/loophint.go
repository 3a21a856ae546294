package ir

// LoopHints are a loop's metadata: its pragmas, and flags that passes have set. They are the Imm of a Branch that
// exits the loop, so cloning and inlining preserve them.
type LoopHints int64

// The hints. The bits from 8 up are the unroll count.
const (
	NoVectorize       LoopHints = 1 << iota // #pragma GCC novector, or the vectorizer generated the loop
	IgnoreDependences                       // #pragma GCC ivdep
	IsScalarRemainder                       // the loop is the scalar epilogue of a vectorized loop

	unrollCountShift = 8
)

// NewUnrollHint returns the hint of "#pragma GCC unroll count". A count of 1 prevents unrolling.
func NewUnrollHint(count int) LoopHints { return LoopHints(count) << unrollCountShift }

// UnrollCount returns the requested unroll count, or 0 if there is none.
func (h LoopHints) UnrollCount() int { return int(h >> unrollCountShift) }

// LoopHints returns the hints of a Branch.
func (in *Inst) LoopHints() LoopHints { return LoopHints(in.Imm) }

// SetLoopHints replaces the hints of a Branch.
func (in *Inst) SetLoopHints(hints LoopHints) { in.Imm = int64(hints) }
