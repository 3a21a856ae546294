package lex

// Edition is an edition of the C standard. Later editions compare greater.
type Edition uint8

const (
	C89 Edition = iota
	C94         // C89 with Amendment 1, which added digraphs
	C99
	C11
	C17
	C23
)

// Dialect holds the language options that affect the meaning of source text.
type Dialect struct {
	Edition      Edition
	GNU          bool // -std=gnu*, as opposed to -std=c*
	Pedantic     bool // -pedantic or -pedantic-errors
	Trigraphs    bool // -trigraphs, which a strict edition before C23 implies
	ZC           bool // a .zc file
	Assembler    bool // preprocessed assembly (assembler-with-cpp)
	NoAsm        bool // -fno-asm: asm and typeof are not keywords
	UnsignedChar bool // -funsigned-char, which ZC implies
	ShortWchar   bool // -fshort-wchar
	GNU89Inline  bool // -fgnu89-inline, which an edition before C99 implies
}

// DefaultDialect returns the dialect of -std=gnu17.
func DefaultDialect() Dialect { return Dialect{Edition: C17, GNU: true} }

// addImpliedOptions returns d with the options that its other options imply.
func (d Dialect) addImpliedOptions() Dialect {
	d.Trigraphs = d.Trigraphs || !d.GNU && d.Edition < C23
	d.UnsignedChar = d.UnsignedChar || d.ZC
	d.GNU89Inline = d.GNU89Inline || d.Edition < C99
	return d
}
