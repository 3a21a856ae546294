package cpp

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"zcc/lex"
	"zcc/source"
)

// This file implements #include, #include_next and #import.

// headerName is the operand of #include.
type headerName struct {
	text     string
	isAngled bool
	pos      source.Pos
}

// readHeaderName reads the rest of a directive that starts with a header name.
// It also returns the macro-expanded tokens after the name.
func (p *Preprocessor) readHeaderName(directiveText string) (name headerName, rest []lex.Token, ok bool) {
	t, isLiteral := p.lexer.ScanHeaderName()
	line := p.lexer.ReadLine()
	if len(line) > 1 {
		line = p.expandLine(line)
	}
	if !isLiteral {
		return p.parseHeaderName(line, directiveText)
	}
	name, ok = p.newHeaderName(p.ctx.Spelling(t), t.Pos, directiveText)
	return name, line, ok
}

// parseHeaderName builds a header name from the first tokens of line (C17
// 6.10.2p4), and returns the remaining tokens.
func (p *Preprocessor) parseHeaderName(line []lex.Token, directiveText string) (name headerName, rest []lex.Token, ok bool) {
	n := 0
	if line[0].Kind == lex.Less {
		n = 1 + slices.IndexFunc(line, func(t lex.Token) bool { return t.Kind == lex.Greater })
	} else if line[0].Kind == lex.StringLit && p.ctx.Spelling(line[0])[0] == '"' {
		n = 1
	}
	if n == 0 {
		p.reportAt(errHeaderName, line[0].Pos, directiveText)
		return name, nil, false
	}
	spelling := string(p.appendSpellings(nil, line[:max(1, n-1)]))
	if n > 1 {
		spelling += ">"
	}
	name, ok = p.newHeaderName(spelling, line[0].Pos, directiveText)
	return name, line[n:], ok
}

func (p *Preprocessor) newHeaderName(spelling string, pos source.Pos, directiveText string) (headerName, bool) {
	if len(spelling) == 2 {
		p.reportAt(errEmptyHeaderName, pos, directiveText)
		return headerName{}, false
	}
	return headerName{spelling[1 : len(spelling)-1], spelling[0] == '<', p.ctx.Files.ExpansionPos(pos)}, true
}

// handleInclude handles #include, #include_next or #import.
func (p *Preprocessor) handleInclude(directiveName lex.Token, d directive) {
	name, rest, ok := p.readHeaderName("#include")
	if !ok {
		return
	}
	if p.checkEndOfDirective(rest[0], d); p.printer != nil {
		p.printer.writeInclude(directiveName.Pos, d, name)
	}
	if d == includeNextDirective && len(p.files) == 1 {
		p.reportAt(warnIncludeNextInMainFile, directiveName.Pos)
	}
	h, dir := p.findHeader(name, d == includeNextDirective)
	imported := d == importDirective && h != nil
	if !imported || !h.wasIncluded {
		p.includeHeader(name, h, dir)
	}
	if imported {
		p.markOnce(h)
	}
}

// includeHeader enters the search result h, unless an include guard or #pragma
// once excludes it.
func (p *Preprocessor) includeHeader(name headerName, h *header, dir int) {
	if h == nil {
		h, dir = p.findPrecompiled(name)
	}
	if h == nil {
		p.handleMissingHeader(name)
		return
	}
	if h.guardMacro != lex.NoName && p.names.Ident(h.guardMacro).Macro != 0 || p.pragmaOnceFiles != nil && p.pragmaOnceFiles[h.id] {
		return
	}
	text, err := h.getSourceText()
	p.inclusionCount++
	switch {
	case err != nil:
		p.reportAt(fatalCannotRead, name.pos, h.path, err)
	case len(p.files) > maxIncludeDepth:
		p.reportAt(fatalIncludeDepth, name.pos, maxIncludeDepth)
	case p.inclusionCount > maxInclusions:
		p.reportAt(fatalTooManyInclusions, name.pos, maxInclusions)
	default:
		system := p.isSystemInclude(dir)
		p.addDependency(h, system)
		p.enterFile(h, &source.File{Name: h.path, Text: text, IncludedAt: name.pos, System: system}, dir)
	}
}

// PrecompiledHeaderMagic starts a .gch file written by zcc. The rest of the
// file is the absolute path of its header.
const PrecompiledHeaderMagic = "zcc precompiled header\n"

// findPrecompiled returns the header that name.gch was made from. As with gcc,
// the header itself need not be on the search path.
func (p *Preprocessor) findPrecompiled(name headerName) (*header, int) {
	name.text += ".gch"
	precompiled, dir := p.findHeader(name, false)
	if precompiled == nil {
		precompiled, dir = p.findHeaderFrom("", name, false) // -include starts in the working directory
	}
	if precompiled != nil {
		if path, ok := strings.CutPrefix(precompiled.text, PrecompiledHeaderMagic); ok {
			return p.lookupFile("", path), dir
		}
	}
	return nil, noDirIndex
}

// isSystemInclude reports whether a file that the current file finds at search
// path index dir is a system header.
func (p *Preprocessor) isSystemInclude(dir int) bool {
	return dir != noDirIndex && p.dirs[dir].isSystem || p.ctx.Files.InSystemHeader(p.lexer.Pos())
}

// handleMissingHeader reports a header that was not found or, with -MG, records
// it as a generated dependency.
func (p *Preprocessor) handleMissingHeader(name headerName) {
	if p.options.MissingHeadersOK {
		if d := (Dependency{name.text, name.isAngled}); !slices.Contains(p.dependencies, d) {
			p.dependencies = append(p.dependencies, d)
		}
		return
	}
	span := source.Range{Start: name.pos, End: name.pos + source.Pos(len(name.text)+2)}
	d := p.reportAt(fatalNoSuchFile, name.pos, name.text).AddRange(span)
	if name.isAngled && p.lookupFile(p.getCurrentFile().header.getDirectoryPrefix(), name.text) != nil {
		d.AddNote(noteUseQuotes, name.pos, name.text).AddFixIt(span, `"`+name.text+`"`)
	}
}

// WriteIncludeTree writes the included headers, with one dot per nesting level,
// as -H does.
func (p *Preprocessor) WriteIncludeTree(w io.Writer) error {
	out := bufio.NewWriter(w)
	files := p.ctx.Files
	for _, f := range files.Files() {
		if !f.IncludedAt.IsValid() {
			continue
		}
		for at := f.IncludedAt; at.IsValid(); at = files.File(at).IncludedAt {
			out.WriteByte('.')
		}
		out.WriteString(" " + f.Name + "\n")
	}
	return out.Flush()
}
