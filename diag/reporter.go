package diag

import (
	"fmt"
	"sort"

	"zcc/source"
)

// maxDiagnostics bounds the time and memory spent on input that is not C.
const maxDiagnostics = 10000

var fatalTooManyErrors = &Message{Class: Fatal, Format: "too many errors (the limit is %d); stopping"}

// Reporter collects the diagnostics of one translation unit. It is not safe for
// concurrent use.
type Reporter struct {
	files       *source.Set
	policy      Policy
	diagnostics []*Diagnostic
	errorCount  int
	isStopped   bool

	policyChanges   []policyChange // by #pragma GCC diagnostic, in source order
	policyStack     []*Policy
	enabledAnywhere FlagSet
}

// NewReporter returns a reporter for positions in files.
func NewReporter(files *source.Set, policy Policy) *Reporter {
	r := &Reporter{files: files, policy: policy}
	r.enabledAnywhere.addEnabled(&policy)
	return r
}

// Report records m at pos, which may be NoPos. It returns nil if m is turned off
// there.
func (r *Reporter) Report(m *Message, pos source.Pos, args ...any) *Diagnostic {
	severity, option := r.computeSeverity(m, pos)
	if severity == Ignored || r.isStopped || severity < SeverityError && len(r.diagnostics) >= maxDiagnostics {
		return nil
	}
	if severity == SeverityError && r.errorCount == r.getMaxErrors() {
		r.Report(fatalTooManyErrors, source.NoPos, r.errorCount)
		return nil
	}
	d := &Diagnostic{Severity: severity, Pos: pos, Text: fmt.Sprintf(m.Format, args...), Option: option}
	r.diagnostics = append(r.diagnostics, d)
	if severity >= SeverityError {
		r.errorCount++
	}
	r.isStopped = severity == SeverityFatal
	return d
}

func (r *Reporter) getMaxErrors() int {
	if r.policy.MaxErrors > 0 {
		return r.policy.MaxErrors
	}
	return maxDiagnostics
}

func (r *Reporter) computeSeverity(m *Message, pos source.Pos) (Severity, string) {
	switch m.Class {
	case Error:
		return SeverityError, ""
	case Fatal:
		return SeverityFatal, ""
	case Note:
		return SeverityNote, ""
	}
	if !r.Enabled(m, pos) {
		return Ignored, ""
	}
	return r.findPolicyAt(pos).computeSeverity(m)
}

// Enabled reports whether m would be reported at pos. It is cheap; call it
// before computing anything that only the warning needs.
func (r *Reporter) Enabled(m *Message, pos source.Pos) bool {
	if m.Class == Error || m.Class == Fatal || m.Class == Note {
		return true
	}
	if r.policy.NoWarnings {
		return false
	}
	policy := r.findPolicyAt(pos)
	switch {
	case !policy.isMessageEnabled(m):
		return false
	case m.InSystemHeaders || policy.enabled[WSystemHeaders] == settingOn:
		return true
	}
	return !r.files.InSystemHeader(pos) && (m.InSystemMacros || !pos.InMacro() || !r.files.SpelledInSystemHeader(pos))
}

// ErrorCount returns the number of errors so far.
func (r *Reporter) ErrorCount() int { return r.errorCount }

// IsStopped reports whether a fatal error has occurred.
func (r *Reporter) IsStopped() bool { return r.isStopped }

// Diagnostics returns the reported diagnostics in order.
func (r *Reporter) Diagnostics() []*Diagnostic { return r.diagnostics }

// policyChange is the policy in effect from pos onward. Policies are looked up
// by position because some warnings are reported long after their text is
// parsed.
type policyChange struct {
	pos    source.Pos
	policy *Policy
}

func (r *Reporter) findPolicyAt(pos source.Pos) *Policy {
	n := len(r.policyChanges)
	if n > 0 && r.files.IsBefore(pos, r.policyChanges[n-1].pos) {
		n = sort.Search(n-1, func(i int) bool { return r.files.IsBefore(pos, r.policyChanges[i].pos) })
	}
	return r.getPolicyAfter(n)
}

// getPolicyAfter returns the policy in effect after the first n changes.
func (r *Reporter) getPolicyAfter(n int) *Policy {
	if n == 0 {
		return &r.policy
	}
	return r.policyChanges[n-1].policy
}

// PushPolicy saves the policy, for #pragma GCC diagnostic push.
func (r *Reporter) PushPolicy() {
	r.policyStack = append(r.policyStack, r.getPolicyAfter(len(r.policyChanges)))
}

// PopPolicy restores, from pos onwards, the policy last pushed, or else that of the
// command line.
func (r *Reporter) PopPolicy(pos source.Pos) {
	policy := &r.policy
	if n := len(r.policyStack); n > 0 {
		policy, r.policyStack = r.policyStack[n-1], r.policyStack[:n-1]
	}
	r.recordPolicyChange(pos, policy)
}

func (r *Reporter) recordPolicyChange(pos source.Pos, policy *Policy) {
	// Pragmas from macro expansions may have out-of-order positions.
	if n := len(r.policyChanges); n > 0 && r.files.IsBefore(pos, r.policyChanges[n-1].pos) {
		pos = r.policyChanges[n-1].pos
	}
	r.policyChanges = append(r.policyChanges, policyChange{pos, policy})
}

// OverrideSeverity makes the warning of the given name (without -W) Ignored, a
// SeverityWarning or a SeverityError from pos onwards. It reports whether the
// name is known.
func (r *Reporter) OverrideSeverity(pos source.Pos, name string, severity Severity) bool {
	policy := *r.getPolicyAfter(len(r.policyChanges))
	if !policy.Set("error=" + name) {
		return false
	}
	switch severity {
	case Ignored:
		policy.Set("no-" + name)
	case SeverityWarning:
		policy.Set("no-error=" + name)
	}
	r.enabledAnywhere.addEnabled(&policy)
	r.recordPolicyChange(pos, &policy)
	return true
}
