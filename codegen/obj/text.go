package obj

import (
	"bytes"
	"encoding/binary"
	"io"

	"zcc/codegen/ir"
	"zcc/internal/grow"
	"zcc/source"
)

// Text is the Assembler that writes directives for the GNU assembler.
type Text struct {
	w   io.Writer
	err error
	buf []byte

	currentSection string // current section name; empty when unknown
	sections       map[string]bool
	symbolStatuses []SymbolStatus // indexed by Global.Index

	labelCount DataLabel
}

// flushSize is small enough that an assembler reading from a pipe starts early.
const flushSize = 16 << 10

// NewText returns a Text that writes to w.
func NewText(w io.Writer, o *Options) *Text {
	t := &Text{w: w, buf: make([]byte, 0, 1024), sections: make(map[string]bool)}
	if !o.VerboseAsm {
		// On the first line, #NO_APP declares that the text has no comments or redundant whitespace.
		t.buf = append(t.buf, "#NO_APP\n"...)
	}
	t.endLine(AppendString(append(t.buf, "\t.file "...), o.Source))
	return t
}

// endLine terminates the line appended to b, and makes b the buffer.
func (t *Text) endLine(b []byte) {
	t.buf = append(b, '\n')
	if len(t.buf) >= flushSize {
		t.Flush()
	}
}

// Flush writes the buffered text, and returns Err.
func (t *Text) Flush() error {
	if t.err == nil {
		_, t.err = t.w.Write(t.buf)
	}
	t.buf = t.buf[:0]
	return t.err
}

// Err returns the first write error.
func (t *Text) Err() error { return t.err }

// EmitLines emits complete lines that do not change the current section.
func (t *Text) EmitLines(text []byte) {
	if len(text) < flushSize {
		t.endLine(append(t.buf, text[:len(text)-1]...))
	} else if t.Flush() == nil {
		_, t.err = t.w.Write(text)
	}
}

// EmitInlineAsm emits inline assembly, which may change the current section.
func (t *Text) EmitInlineAsm(text string) {
	t.buf = AppendInlineAsm(t.buf, text, source.Location{})
	t.InvalidateSection()
}

// InvalidateSection records that the lines just emitted may have changed the current section.
func (t *Text) InvalidateSection() { t.currentSection = "" }

// MarkSymbol records that the emitted lines reference or define g.
func (t *Text) MarkSymbol(g *ir.Global, s SymbolStatus) {
	if g.Index < 0 {
		return
	}
	t.symbolStatuses = grow.EnsureIndex(t.symbolStatuses, int(g.Index))
	t.symbolStatuses[g.Index] |= s
}

// GetSymbolStatus implements Assembler.
func (t *Text) GetSymbolStatus(g *ir.Global) SymbolStatus {
	if int(g.Index) < len(t.symbolStatuses) {
		return t.symbolStatuses[g.Index]
	}
	return 0
}

var sectionTypeNames = [...]string{
	ProgBits: "progbits", noteSection: "note", noBits: "nobits",
	initArray: "init_array", finiArray: "fini_array", preinitArray: "preinit_array",
}

var sectionFlagLetters = [...]struct {
	flag   SectionFlags
	letter byte
}{{Allocated, 'a'}, {writableFlag, 'w'}, {executableFlag, 'x'}, {mergeableFlag, 'M'}, {stringsFlag, 'S'}, {tlsFlag, 'T'}, {retainFlag, 'R'}, {Excluded, 'e'}}

// SwitchSection implements Assembler.
func (t *Text) SwitchSection(s SectionSpec) {
	if s.Name == t.currentSection {
		return
	}
	t.currentSection = s.Name
	b := AppendName(append(t.buf, "\t.section "...), s.Name)
	if !t.sections[s.Name] {
		t.sections[s.Name] = true
		b = append(b, `,"`...)
		for _, f := range sectionFlagLetters {
			if s.Flags&f.flag != 0 {
				b = append(b, f.letter)
			}
		}
		b = append(append(b, `",@`...), sectionTypeNames[s.Type]...)
		if s.EntrySize != 0 {
			b = AppendInt(append(b, ','), int64(s.EntrySize))
		}
	}
	t.endLine(b)
}

// EmitAlignment implements Assembler.
func (t *Text) EmitAlignment(n int32) {
	if n > 1 {
		t.endLine(AppendInt(append(t.buf, "\t.balign "...), int64(n)))
	}
}

// DefineObject implements Assembler.
func (t *Text) DefineObject(g *ir.Global) {
	t.MarkSymbol(g, Defined)
	if g.Linkage != ir.Private {
		t.endLine(append(t.beginDirective(".type", g), ",@object"...))
		t.endLine(AppendInt(append(t.beginDirective(".size", g), ','), g.Size))
	}
	t.endLine(append(AppendName(t.buf, g.Name), ':'))
}

// beginDirective begins a directive whose first operand is g.
func (t *Text) beginDirective(directive string, g *ir.Global) []byte {
	b := append(append(t.buf, '\t'), directive...)
	return AppendName(append(b, ' '), g.Name)
}

var integerDirectives = [...]string{1: "\t.byte ", 2: "\t.short ", 4: "\t.long ", 8: "\t.quad "}

// bytesPerLine limits the line length, since the assembler buffers a whole line.
const bytesPerLine = 1024

// EmitBytes implements Assembler.
func (t *Text) EmitBytes(b []byte, zeros int64) {
	if size := int64(len(b)) + zeros; size <= 8 && integerDirectives[size] != "" && !isPrintablePrefix(b) {
		var word [8]byte
		copy(word[:], b)
		t.endLine(AppendInt(append(t.buf, integerDirectives[size]...), int64(binary.LittleEndian.Uint64(word[:]))))
		return
	}
	trimmed := bytes.TrimRight(b, "\x00")
	b, zeros = trimmed, zeros+int64(len(b)-len(trimmed))
	for len(b) > 0 {
		n, directive := min(len(b), bytesPerLine), "\t.ascii "
		if n == len(b) && zeros > 0 {
			directive = "\t.string "
			zeros--
		}
		t.endLine(AppendString(append(t.buf, directive...), b[:n]))
		b = b[n:]
	}
	if zeros > 0 {
		t.endLine(AppendInt(append(t.buf, "\t.zero "...), zeros))
	}
}

// isPrintablePrefix is a heuristic that only selects between string and integer directives for short data.
func isPrintablePrefix(b []byte) bool {
	return len(b) >= 2 && ' ' <= b[0] && b[0] < 0x7f && '\n' <= b[1] && b[1] < 0x7f
}

func (t *Text) appendLocation(b []byte, p Location) []byte {
	if p.InCode {
		return AppendLabel(b, p.Global, p.Mark)
	}
	t.MarkSymbol(p.Global, Referenced)
	return AppendName(b, p.Global.Name)
}

// EmitAddress implements Assembler.
func (t *Text) EmitAddress(size int, p Location, addend int64) {
	t.endLine(AppendAddend(t.appendLocation(append(t.buf, integerDirectives[size]...), p), addend))
}

// EmitDifference implements Assembler.
func (t *Text) EmitDifference(size int, from, to Location, addend int64) {
	b := t.appendLocation(append(t.buf, integerDirectives[size]...), to)
	t.endLine(AppendAddend(t.appendLocation(append(b, '-'), from), addend))
}

// EmitTLSOffset implements Assembler.
func (t *Text) EmitTLSOffset(g *ir.Global) {
	t.endLine(append(t.beginDirective(".quad", g), "@dtpoff"...))
}

// EmitSectionOffset implements Assembler.
func (t *Text) EmitSectionOffset(s SectionSpec, offset int64) {
	t.endLine(AppendAddend(AppendName(append(t.buf, integerDirectives[4]...), s.Name), offset))
}

// EmitIdent implements Assembler.
func (t *Text) EmitIdent(producer string) {
	t.endLine(AppendString(append(t.buf, "\t.ident "...), producer))
}

var visibilityDirectives = [...]string{
	ir.VisibilityInternal: ".internal", ir.VisibilityHidden: ".hidden", ir.VisibilityProtected: ".protected",
}

// DeclareSymbol implements Assembler.
func (t *Text) DeclareSymbol(g *ir.Global) {
	switch {
	case g.Linkage == ir.Weak:
		t.endLine(t.beginDirective(".weak", g))
	case g.Linkage == ir.Common:
		b := AppendInt(append(t.beginDirective(".comm", g), ','), g.Size)
		t.endLine(AppendInt(append(b, ','), int64(g.Align)))
	case g.Linkage == ir.External && (t.GetSymbolStatus(g)&Defined != 0 || g.Target != nil):
		t.endLine(t.beginDirective(".globl", g))
	}
	if g.Visibility != ir.VisibilityDefault && !isLocal(g) {
		t.endLine(t.beginDirective(visibilityDirectives[g.Visibility], g))
	}
	if g.IndirectFunc {
		t.endLine(append(t.beginDirective(".type", g), ",@gnu_indirect_function"...))
	}
	if g.Target != nil {
		t.endLine(AppendName(append(t.beginDirective(".set", g), ','), g.Target.Name))
	}
}

func isLocal(g *ir.Global) bool { return g.Linkage == ir.Private || g.Linkage == ir.Internal }
