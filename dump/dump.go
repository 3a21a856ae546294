// Package dump prints a translation unit's syntax tree and symbol table as
// text, JSON or Graphviz dot. The formats are described in docs/dumps.md.
package dump

import (
	"bufio"
	"io"
	"iter"
	"path"
	"slices"

	"zcc/ast"
	"zcc/source"
)

// A Format is an output format for dumps.
type Format uint8

// The formats.
const (
	Text Format = iota
	JSON
	Dot
)

// Options select the contents and format of a dump.
type Options struct {
	Tree    bool // the syntax tree
	Symbols bool // the symbol table

	Format Format
	Names  []string // patterns, as for path.Match, of the declarations to show; nil for all
	System bool     // include what system headers declare
	Color  bool     // use terminal colors in Text
}

// A printer writes the dumps of one unit. Each declaration is first converted
// to a format-independent tree of items, which the formats render.
type printer struct {
	Options
	out      *bufio.Writer
	files    *source.Set
	mainFile string
	ids      map[any]int // of symbols, tags, members and labels
	names    typeNameCache
}

// Write prints unit, which was parsed from the file name with its whole tree kept.
func Write(w io.Writer, name string, unit *ast.Unit, files *source.Set, opts Options) error {
	p := &printer{
		Options: opts, out: bufio.NewWriterSize(w, 1<<16), files: files, mainFile: name,
		ids: make(map[any]int), names: make(typeNameCache),
	}
	tree, symbols := p.describeTree(unit), p.describeSymbols(unit.Symbols.File)
	switch opts.Format {
	case Text:
		if opts.Tree {
			p.writeTreeText(tree)
		}
		if opts.Symbols {
			p.writeSymbolsText(symbols)
		}
	case JSON:
		p.writeJSON(tree, symbols)
	case Dot:
		if opts.Tree {
			p.writeTreeDot(tree)
		}
		if opts.Symbols {
			p.writeSymbolsDot(symbols)
		}
	}
	return p.out.Flush()
}

// items yields the descriptions of a unit's declarations.
type items = iter.Seq[*item]

// isSelected reports whether the options select the top-level declaration of
// name at pos.
func (p *printer) isSelected(name string, pos source.Pos) bool {
	if file := p.files.File(pos); file == nil || !p.System && p.files.InSystemHeader(pos) {
		return false
	}
	return p.MatchesName(name)
}

// MatchesName reports whether name matches o.Names.
func (o *Options) MatchesName(name string) bool {
	return o.Names == nil || slices.ContainsFunc(o.Names, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// getID returns the 1-based ID of a declared entity in this unit.
func (p *printer) getID(entity any) int {
	id, ok := p.ids[entity]
	if !ok {
		id = len(p.ids) + 1
		p.ids[entity] = id
	}
	return id
}

func (p *printer) writeStrings(texts ...string) {
	for _, text := range texts {
		p.out.WriteString(text)
	}
}
