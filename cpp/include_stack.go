package cpp

import (
	"io/fs"
	"strings"

	"zcc/lex"
	"zcc/source"
)

// This file manages the include stack, from the start of a translation unit to
// its end.

// includeFrame is one entry of the include stack.
type includeFrame struct {
	file             *source.File
	header           *header
	dirIndex         int        // the search path index at which it was found
	includerCursor   lex.Cursor // the lexer state of the including file
	conditionalDepth int        // the depth of the conditional stack on entry

	// The file has an include guard if only EOF follows the first guardEnd
	// tokens.
	guardMacro lex.Name
	guardEnd   int
}

func (p *Preprocessor) getCurrentFile() *includeFrame { return &p.files[len(p.files)-1] }

// forcedInclude is a file that is processed before the main file, as for
// -include.
type forcedInclude struct {
	name                   string
	macrosOnly             bool // -imacros
	isOptionalSystemHeader bool // a system header that may be absent
}

// Open makes the file at path the main file.
func (p *Preprocessor) Open(path string) error {
	h := &header{path: path, fileContents: p.reader.readFile(path, maxFileSize)}
	p.addDependency(h, false)
	return p.enterMainFile(h)
}

// OpenText makes text the main file, with the given file name.
func (p *Preprocessor) OpenText(name string, text []byte) error {
	return p.enterMainFile(&header{path: name, fileContents: fileContents{text: string(text)}})
}

func (p *Preprocessor) enterMainFile(h *header) error {
	text, err := h.getSourceText()
	if err != nil {
		return &fs.PathError{Op: "read", Path: h.path, Err: err}
	}
	if o := &p.options; !o.Preprocessed {
		p.definePredefinedMacros()
		for _, name := range o.MacroFiles {
			p.forcedIncludes = append(p.forcedIncludes, forcedInclude{name: name, macrosOnly: true})
		}
		if !o.Freestanding && !o.NoStdInc {
			// The C library's predefined macros.
			p.forcedIncludes = append(p.forcedIncludes, forcedInclude{name: "stdc-predef.h", isOptionalSystemHeader: true})
		}
		for _, name := range o.IncludeFiles {
			p.forcedIncludes = append(p.forcedIncludes, forcedInclude{name: name})
		}
	}
	p.enterFile(h, &source.File{Name: h.path, Text: text}, noDirIndex)
	p.lexer.SkipShebang()
	return nil
}

// SourceName returns the name of the main file. For preprocessed input, it
// returns the original name from the first line marker.
func (p *Preprocessor) SourceName() string {
	if len(p.files) == 0 {
		return ""
	}
	main := p.files[0].file
	if p.options.Preprocessed && strings.HasPrefix(main.Text, "# ") {
		p.auxLexer.Cursor = lex.NewCursor(main)
		p.auxLexer.ReadToken()
		if line := p.auxLexer.ReadLine(); line[0].Kind == lex.Number {
			if name, ok := p.decodePlainString(line[1]); ok {
				return name
			}
		}
	}
	return main.Name
}

func (h *header) getSourceText() (string, error) {
	if h.err != nil {
		return "", h.err
	}
	return normalizeSource(h.text)
}

// enterForcedInclude enters the next file that precedes the main file.
func (p *Preprocessor) enterForcedInclude() {
	next := p.forcedIncludes[0]
	p.forcedIncludes = p.forcedIncludes[1:]
	name := headerName{text: next.name, isAngled: next.isOptionalSystemHeader}
	h, dir := p.findHeaderFrom("./", name, false)
	if h == nil && next.isOptionalSystemHeader {
		return
	}
	p.includeHeader(name, h, dir)
	if next.macrosOnly && len(p.files) > 1 {
		p.discardFile()
	}
}

// discardFile processes the directives of the file just entered and discards
// its other tokens.
func (p *Preprocessor) discardFile() {
	printer := p.printer
	p.printer = nil
	for !p.ctx.Diags.IsStopped() {
		if t := p.peekToken(); t.Kind != lex.EOF {
			if p.topSource.nextIndex++; t.Kind == lex.Directive {
				p.handleDirective(t)
			}
		} else if len(p.files) > 2 {
			p.leaveFile()
		} else {
			break
		}
	}
	p.printer = printer
}

func (p *Preprocessor) enterFile(h *header, f *source.File, dir int) {
	if !p.ctx.AddFile(f) {
		return
	}
	h.wasIncluded = true
	p.files = append(p.files, includeFrame{file: f, header: h, dirIndex: dir, includerCursor: p.lexer.Cursor, conditionalDepth: len(p.conditionals)})
	p.lexer.Cursor = lex.NewCursor(f)
	if p.cache != nil && len(p.files) > 1 {
		p.lexer.AttachCache(&p.cache.tokens, h.path)
	}
	p.recordMacroEvent(MacroEvent{Kind: FileEntered, Pos: f.IncludedAt, FileStart: f.Base})
	if p.printer != nil {
		p.printer.enterFile(f)
	}
}

// leaveFile returns to the including file, or returns false if there is none.
func (p *Preprocessor) leaveFile() bool {
	p.closeConditionals()
	if len(p.files) == 1 {
		p.finishUnit()
		return false
	}
	f := p.getCurrentFile()
	if f.guardMacro != lex.NoName && p.lexer.TokenCount() == f.guardEnd+1 {
		f.header.guardMacro = f.guardMacro
	}
	p.lexer.CommitRecording()
	p.lexer.Cursor = f.includerCursor
	p.files = p.files[:len(p.files)-1]
	p.recordMacroEvent(MacroEvent{Kind: FileLeft})
	if p.printer != nil {
		p.printer.leaveFile(f.file)
	}
	return true
}

// finishUnit reports unused macros and ends the translation unit.
func (p *Preprocessor) finishUnit() {
	if p.ctx.Diags.Enabled(warnUnusedMacro, p.endPos) {
		for name, id := range p.names.All() {
			if id.Macro != 0 {
				p.checkMacroUsed(name, &p.macros[id.Macro])
			}
		}
	}
	p.isFinished = true
}
