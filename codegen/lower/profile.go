package lower

import (
	"errors"
	"io/fs"
	"os"

	"zcc/codegen/gcov"
	"zcc/codegen/instrument"
	"zcc/codegen/ir"
	"zcc/diag"
	"zcc/source"
	"zcc/symtab"
)

// The interface to instrument.Profiler, for coverage and profile-guided optimization.

var (
	warnMissingProfile = &diag.Message{Class: diag.Warning, Flag: diag.WMissingProfile, Format: "'%s' profile count data file not found"}
	warnMissingCounts  = &diag.Message{Class: diag.Warning, Flag: diag.WMissingProfile, Format: "profile for function '%s' not found in profile data"}
	warnInvalidProfile = &diag.Message{Class: diag.Warning, Flag: diag.WCoverageMismatch, Format: "ignoring the profile '%s': %v"}
	warnStaleProfile   = &diag.Message{Class: diag.Warning, Flag: diag.WCoverageMismatch, Format: "the control flow of function '%s' does not match its profile data (counter 'arcs')"}
)

// A profileState is the state of a unit for which ProfileOptions.NeedsFlowGraph holds.
type profileState struct {
	*instrument.Profiler
	marks         instrument.SourceMarks // of the current function
	counts        map[uint32]gcov.Counts // nil if the file is missing or invalid
	hasReadCounts bool
}

func (u *Unit) newProfileState() *profileState {
	f := &u.funcLowerer
	return &profileState{
		Profiler: instrument.NewProfiler(&f.Builder, sanitizerFrontend{f}, u.options),
		marks:    instrument.SourceMarks{Labels: map[ir.BlockID]ir.DebugLoc{}, Jumps: map[ir.BlockID]bool{}},
	}
}

// markLabel makes gcov count the line of a label, if it is the first of the open block.
func (f *funcLowerer) markLabel(pos source.Pos) {
	if p := f.unit.profile; p != nil && f.HasOpenBlock() {
		if _, hasLabel := p.marks.Labels[f.CurrentBlock()]; !hasLabel {
			p.marks.Labels[f.CurrentBlock()] = f.unit.ResolvePosition(pos)
		}
	}
}

// markJump makes gcov count the line of the jump that is about to end the open block.
func (f *funcLowerer) markJump() {
	if p := f.unit.profile; p != nil {
		p.marks.Jumps[f.CurrentBlock()] = true
	}
}

// profileFunction applies the profile options to the function that has just been lowered.
func (f *funcLowerer) profileFunction() {
	u, p := f.unit, f.unit.profile
	if f.Naked || f.AvailableExternally || f.def.Sym.Is(symtab.NoProfile) {
		return
	}
	start, end := u.getCoveragePosition(f.def.At), u.getCoveragePosition(f.def.Body.End-1)
	if end.File != start.File || end.Line < start.Line { // after #line or #include
		end = start
	}
	f.Files = u.output.Debug.Files
	id := p.AddFunction(start, end, &p.marks)
	if u.options.Profile.UsesCounts {
		f.applyCounts(id)
	}
	if u.options.Profile.CountsArcs {
		p.InsertCounters(u.newGlobal(u.makeUniqueName(".Lgcov"), ir.Object, ir.Private))
	}
}

func (u *Unit) getCoveragePosition(pos source.Pos) gcov.Position {
	location := u.ctx.Files.DebugLocation(pos)
	return gcov.Position{File: location.File, Line: max(int32(location.Line), 1), Column: int32(location.Column)}
}

// applyCounts annotates the current function, whose gcov ID is id, with its counts.
func (f *funcLowerer) applyCounts(id uint32) {
	p, path := f.unit.profile, f.unit.options.Profile.InputFile
	if !p.hasReadCounts {
		p.hasReadCounts = true
		data, err := os.ReadFile(path)
		if err == nil {
			p.counts, err = gcov.ParseCounts(data)
		}
		if errors.Is(err, fs.ErrNotExist) {
			f.reportDiagnostic(warnMissingProfile, f.def.At, path)
		} else if err != nil {
			f.reportDiagnostic(warnInvalidProfile, f.def.At, path, err.Error())
		}
	}
	switch counts, isFound := p.counts[id]; {
	case p.counts == nil:
	case !isFound:
		f.reportDiagnostic(warnMissingCounts, f.def.At, f.def.Sym.Name())
	case !p.ApplyCounts(counts):
		f.reportDiagnostic(warnStaleProfile, f.def.At, f.def.Sym.Name())
	}
}
