package diag

import (
	"cmp"
	"slices"
)

// A FlagSet is a set of warnings.
type FlagSet [(flagCount + 63) / 64]uint64

// Has reports whether flag is in the set.
func (s *FlagSet) Has(flag Flag) bool { return s[flag/64]>>(flag%64)&1 != 0 }

// addEnabled adds the warnings that p turns on.
func (s *FlagSet) addEnabled(p *Policy) {
	for flag := range flagCount {
		if !p.NoWarnings && p.Enabled(flag) {
			s[flag/64] |= 1 << (flag % 64)
		}
	}
}

// EnabledAnywhere returns the warnings that the options or any pragma seen so
// far enable. Analyses for other warnings can be skipped.
func (r *Reporter) EnabledAnywhere() FlagSet { return r.enabledAnywhere }

// FallthroughLevel returns the N of -Wimplicit-fallthrough=N, which selects the
// comments that suppress the warning.
func (r *Reporter) FallthroughLevel() int { return cmp.Or(int(r.policy.fallthroughLevel), 3) }

// SortFrom sorts the diagnostics from index n onward by source position, for a
// caller that reports them in several passes.
func (r *Reporter) SortFrom(n int) {
	if r.isStopped {
		return
	}
	slices.SortStableFunc(r.diagnostics[n:], func(a, b *Diagnostic) int {
		return cmp.Compare(r.files.ExpansionPos(a.Pos), r.files.ExpansionPos(b.Pos))
	})
}
