package lex

import (
	"strings"

	"zcc/diag"
	"zcc/source"
)

// Context is the per-translation-unit state that the front-end stages share.
type Context struct {
	Dialect Dialect
	Files   *source.Set
	Names   *Table
	Diags   *diag.Reporter

	// InExtension is the nesting depth of __extension__, which suppresses
	// pedantic warnings about numbers. The parser maintains it.
	InExtension int

	longSpellings map[source.Pos]int // lengths that do not fit in a Token
	charUnits     [8]byte            // buffer for decoding a character constant

	// scratch holds synthesized text, such as the result of ##.
	scratch     *source.File
	scratchText strings.Builder
}

// NewContext returns the context of a new translation unit. It enables the
// options that d implies.
func NewContext(d Dialect, policy diag.Policy) *Context {
	d = d.addImpliedOptions()
	files := source.NewSet()
	return &Context{Dialect: d, Files: files, Names: NewTable(d), Diags: diag.NewReporter(files, policy)}
}

// Spelling returns the text of t, without line splices.
func (c *Context) Spelling(t Token) string {
	switch {
	case t.Kind.IsName():
		return c.Names.Text(t.Name())
	case t.Flags&Digraph != 0:
		return digraphs[t.Kind]
	case t.Kind.IsPunctuator(), t.Kind == Directive, t.Kind == LoopPragma:
		return kindNames[t.Kind]
	case t.Kind == EOF, t.Kind == EndOfLine, t.Kind == Pragma, t.Kind == Parameter, t.Kind == Placemarker:
		return ""
	case t.Len == longSpelling:
		return c.Files.Text(source.Pos(t.Value), c.longSpellings[source.Pos(t.Value)])
	}
	return c.Files.Text(source.Pos(t.Value), int(t.Len))
}

var digraphs = [...]string{
	LBracket: "<:", RBracket: ":>", LBrace: "<%", RBrace: "%>", Directive: "%:", Hash: "%:", HashHash: "%:%:",
}

// NewToken returns a synthesized literal of the given kind and spelling.
func (c *Context) NewToken(kind Kind, pos source.Pos, spelling []byte) Token {
	at, ok := c.appendScratch(spelling)
	if !ok {
		return Token{Pos: pos}
	}
	return c.makeSpelledToken(kind, pos, at, len(spelling))
}

// makeSpelledToken returns a token whose spelling is the n bytes at
// spellingPos.
func (c *Context) makeSpelledToken(kind Kind, pos, spellingPos source.Pos, n int) Token {
	if n >= longSpelling {
		if c.longSpellings == nil {
			c.longSpellings = map[source.Pos]int{}
		}
		c.longSpellings[spellingPos] = n
		n = longSpelling
	}
	return Token{pos, uint32(spellingPos), TokenInfo{Kind: kind, Len: uint16(n)}}
}

// appendScratch appends text to the scratch file and returns its position.
func (c *Context) appendScratch(text []byte) (at source.Pos, ok bool) {
	if c.scratch == nil || c.scratchText.Len()+len(text) > c.scratchText.Cap() {
		const chunk = 8 << 10
		c.scratchText.Reset()
		c.scratchText.Grow(max(chunk, len(text)))
		c.scratch = &source.File{Name: "<scratch>", Synthetic: true}
		if !c.Files.Reserve(c.scratch, c.scratchText.Cap()) {
			c.Diags.Report(fatalUnitTooLarge, source.NoPos)
			c.scratch = nil
			return source.NoPos, false
		}
	}
	at = c.scratch.Base + source.Pos(c.scratchText.Len())
	c.scratchText.Write(text)
	c.scratch.Text = c.scratchText.String()
	return at, true
}

// AddFile assigns a position range to f, or reports that the position space is
// exhausted.
func (c *Context) AddFile(f *source.File) bool {
	ok := c.Files.Add(f)
	if !ok {
		c.Diags.Report(fatalUnitTooLarge, f.IncludedAt)
	}
	return ok
}
