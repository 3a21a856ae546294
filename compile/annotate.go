package compile

import (
	"fmt"
	"strings"

	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/source"
)

// An annotator interleaves source lines with the instructions, for -fverbose-asm. It reads the parser's files,
// so it must run on the parser's goroutine.
type annotator struct {
	files       *source.Set
	linesByFile map[string][]string // keyed by file name
}

// addSourceComments inserts a comment wherever the source line changes.
func (a *annotator) addSourceComments(code *x86.Code) {
	insts := make([]x86.Inst, 0, 2*len(code.Insts))
	var lastAnnotated ir.DebugLoc
	for _, in := range code.Insts {
		insts = append(insts, in)
		if in.Op != x86.DebugLoc {
			continue
		}
		if debugLoc := code.Func.DebugLocs[in.Imm]; debugLoc.Line != 0 && (debugLoc.Line != lastAnnotated.Line || debugLoc.File != lastAnnotated.File) {
			lastAnnotated = debugLoc
			location := source.Location{File: code.Func.Files[debugLoc.File-1], Line: int(debugLoc.Line)}
			insts = append(insts, x86.Inst{Op: x86.Comment, Imm: code.AddText(fmt.Appendf(nil, "%s:%d: %s", location.File, location.Line, a.getSourceLine(location)))})
		}
	}
	code.Insts = insts
}

// getSourceLine returns the source line at location, or "" if a #line directive has made it unavailable.
func (a *annotator) getSourceLine(location source.Location) string {
	lines, ok := a.linesByFile[location.File]
	if !ok {
		for _, f := range a.files.Files() {
			if f.Name == location.File && f.Location(f.Base+source.Pos(len(f.Text))).Line == strings.Count(f.Text, "\n")+1 {
				lines = strings.Split(f.Text, "\n")
				break
			}
		}
		a.linesByFile[location.File] = lines
	}
	if location.Line > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[location.Line-1])
}
