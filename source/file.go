package source

import (
	"sort"
	"strings"
)

// File is one inclusion of a file: a header that is read twice is two Files.
type File struct {
	Name       string // the path by which it was opened
	Text       string
	Base       Pos  // the position of Text[0]
	IncludedAt Pos  // the #include that brought it in, or NoPos
	System     bool // found in a system directory
	Synthetic  bool // made by the compiler, so that its lines mean nothing to users

	marks     []lineMark // by ascending offset
	longCalls []Range    // the macro calls that span lines, in order

	// Lines are counted only on demand, since most compilations never ask for one:
	// from the latest answer if that is near, or else from a checkpoint.
	checkpoints []linePoint // one for every checkpointGap bytes, as far as needed
	latest      linePoint
}

const checkpointGap = 1024

// linePoint places an offset among the physical lines.
type linePoint struct {
	offset, line, lineStart int32 // all from 0
}

// lineMark records a #line directive or a line marker.
type lineMark struct {
	offset int // where it takes effect
	delta  int // presumed line minus physical line
	name   string
	system bool
}

// Offset returns the index in f.Text of p, which must lie in f.
func (f *File) Offset(p Pos) int { return int(p - f.Base) }

// Renumber gives the line that starts at p a new number, file name and standing
// as a system header, as #line does. Calls must be in source order.
func (f *File) Renumber(p Pos, name string, line int, system bool) {
	offset := f.Offset(p)
	f.marks = append(f.marks, lineMark{offset, line - int(f.locate(offset).line+1), name, system})
}

// markAt returns the mark that is in force at offset.
func (f *File) markAt(offset int) lineMark {
	n := len(f.marks)
	if n > 0 && f.marks[n-1].offset > offset {
		n = sort.Search(n, func(i int) bool { return f.marks[i].offset > offset })
	}
	if n == 0 {
		return lineMark{name: f.Name, system: f.System}
	}
	return f.marks[n-1]
}

func (f *File) locate(offset int) linePoint {
	offset = min(offset, len(f.Text))
	n := offset / checkpointGap
	if f.checkpoints == nil {
		f.checkpoints = make([]linePoint, 1, len(f.Text)/checkpointGap+1)
	}
	for have := len(f.checkpoints); have <= n; have++ {
		f.checkpoints = append(f.checkpoints, f.countOn(f.checkpoints[have-1], have*checkpointGap))
	}
	from := f.checkpoints[n]
	if from.offset < f.latest.offset && int(f.latest.offset) <= offset {
		from = f.latest
	}
	f.latest = f.countOn(from, offset)
	return f.latest
}

// countOn moves p forwards to offset.
func (f *File) countOn(p linePoint, offset int) linePoint {
	text := f.Text[p.offset:offset]
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.line += int32(strings.Count(text[:last], "\n") + 1)
		p.lineStart = p.offset + int32(last+1)
	}
	p.offset = int32(offset)
	return p
}

// Location returns the presumed location of p, which must lie in f.
func (f *File) Location(p Pos) Location {
	if f.Synthetic {
		return Location{File: f.Name}
	}
	offset := f.Offset(p)
	at, mark := f.locate(offset), f.markAt(offset)
	return Location{mark.name, int(at.line) + 1 + mark.delta, offset - int(at.lineStart) + 1}
}

// Line returns the physical line that holds p, without its line end, and the
// position of its first byte.
func (f *File) Line(p Pos) (text string, start Pos) {
	offset := f.locate(f.Offset(p)).lineStart
	text, _, _ = strings.Cut(f.Text[offset:], "\n")
	return strings.TrimSuffix(text, "\r"), f.Base + Pos(offset)
}
