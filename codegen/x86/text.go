package x86

import (
	"encoding/binary"
	"io"

	"zcc/codegen"
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/internal/grow"
)

// A textWriter is the Writer of assembly text.
type textWriter struct {
	writerBase
	text      *obj.Text
	fileCount int // number of .file directives emitted
	line      []byte
	frames    dwarf.FrameText
}

// NewTextWriter returns a Writer that streams text for the GNU assembler to w.
func NewTextWriter(w io.Writer, o Options) Writer {
	t := &textWriter{writerBase: newWriterBase(&o)}
	t.text = obj.NewText(w, &t.layout)
	if t.debugFrame {
		t.text.EmitLines([]byte("\t.cfi_sections .debug_frame\n"))
	}
	return t
}

func (w *textWriter) NewEmitter() Emitter {
	return &printer{emitterBase: emitterBase{writerBase: &w.writerBase}}
}

func (w *textWriter) AddFunc(f *Fragment) error {
	t := w.text
	t.SwitchSection(f.section)
	if f.align > 1 {
		b := obj.AppendInt(append(w.line[:0], "\t.balign "...), int64(f.align))
		w.line = append(obj.AppendInt(append(b, ','), int3Opcode), '\n')
		t.EmitLines(w.line)
	}
	if f.debug != nil {
		w.emitFileDirectives(f.files)
		w.debug.AddFunc(f.debug, f.section.Name)
	}
	t.EmitLines(f.body)
	if f.hasInlineAsm {
		t.InvalidateSection()
	}
	if len(f.pool) > 0 {
		t.SwitchSection(w.layout.SelectPoolSection(f.fn))
		t.EmitAlignment(f.poolAlign)
		t.EmitLines(f.pool)
	}
	if len(f.lsda) > 0 {
		t.SwitchSection(w.layout.SelectLSDASection(f.fn))
		t.EmitLines(f.lsda)
		w.getPersonalityPointer(t)
	}
	w.frames.AddFDE(t, f.frameText)
	t.MarkSymbol(f.fn, obj.Defined)
	for _, g := range f.referenced {
		t.MarkSymbol(g, obj.Referenced)
	}
	return t.Err()
}

// emitFileDirectives emits a .file directive for each of files that does not have one yet.
func (w *textWriter) emitFileDirectives(files []string) {
	for ; w.fileCount < len(files); w.fileCount++ {
		b := obj.AppendInt(append(w.line[:0], "\t.file "...), int64(w.fileCount+1))
		w.line = append(obj.AppendString(append(b, ' '), w.debug.RemapPath(files[w.fileCount])), '\n')
		w.text.EmitLines(w.line)
	}
}

func (w *textWriter) AddAsm(text string) error {
	// As with gcc, the text may assume that the current section is .text.
	w.text.SwitchSection(obj.GetTextSection())
	w.text.EmitInlineAsm(text)
	return w.text.Err()
}

func (w *textWriter) FinishUnit(u *ir.Unit) error {
	w.frames.Flush(w.text)
	if err := w.finishUnit(w.text, u); err != nil {
		return err
	}
	if w.debug.Debug != codegen.NoDebug {
		w.emitFileDirectives(u.Debug.Files)
	}
	return w.text.Flush()
}

// A printer is the Emitter of assembly text.
type printer struct {
	emitterBase
	debugLocs debugLocTracker
	nextMark  Label // next free label for debug or unwind information
	// lastLabel is at the current address if the function's text has lastLabelEnd bytes.
	lastLabel    Label
	lastLabelEnd int

	isSymUsed []bool // indexed by Sym

	unwindStyle    unwindStyle
	frameInstIndex int // index of the instruction to which the frame program has advanced
}

// estimatedLineLength slightly exceeds the average length of an instruction's text.
const estimatedLineLength = 20

func (p *printer) EmitFunc(c *Code, f *Fragment) error {
	if p.assemblerOnly {
		expandSimpleAsm(c)
	}
	p.beginFunc(c, f)
	p.debugLocs, p.nextMark = debugLocTracker{}, c.getConstLabel(int32(len(c.Consts)))
	p.isSymUsed = grow.Zeroed(p.isSymUsed, len(c.Syms))
	f.files, f.hasInlineAsm = c.Func.Files, false
	p.unwindStyle, p.frameInstIndex, f.frameText = p.chooseUnwindStyle(), 0, f.frameText[:0]
	f.frame.Reset()

	b, start := p.appendEntry(grow.Reserve(f.body, len(c.Insts)*estimatedLineLength))
	for i := range c.Insts {
		in := &c.Insts[i]
		if in.Op < firstIntegerOp {
			b = p.appendPseudo(b, i)
			continue
		}
		if in.Form == FormSym || in.Mem.Kind != Plain && in.Form.HasMem() && in.Mem.hasSym() {
			p.isSymUsed[in.Mem.Ref] = true
		}
		b = append(c.appendInst(append(b, '\t'), in), '\n')
	}
	f.body = p.appendExit(b, start)
	f.pool = p.appendPool(f.pool)

	f.referenced = f.referenced[:0]
	for s, used := range p.isSymUsed {
		if used || f.hasInlineAsm {
			f.referenced = append(f.referenced, c.Syms[s])
		}
	}
	return nil
}

// appendEntry appends the function's header, and returns the mark of its entry if debug or unwind information
// needs one.
func (p *printer) appendEntry(b []byte) (_ []byte, start int32) {
	f := p.frag
	b = append(obj.AppendName(append(b, "\t.type "...), f.fn.Name), ",@function\n"...)
	b = append(obj.AppendName(b, f.fn.Name), ":\n"...)
	hasLSDA := len(p.code.CallSites) > 0
	if f.debug != nil || p.unwindStyle == unwindData || hasLSDA {
		b, start = p.appendMark(b)
	}
	if f.debug != nil {
		b = appendLocDirective(b, p.code.Func.DebugLocs[ir.PrologueLoc], false)
	}
	if p.unwindStyle == unwindDirectives {
		b = append(b, "\t.cfi_startproc\n"...)
	}
	if hasLSDA {
		lsda := p.newMark()
		b, f.lsda = p.appendLSDADirectives(b, lsda), p.appendLSDA(f.lsda, lsda, Label(start))
	}
	return b, start
}

func (p *printer) appendExit(b []byte, start int32) []byte {
	f := p.frag
	var end int32
	if f.debug != nil || p.unwindStyle == unwindData {
		b, end = p.appendMark(b)
	}
	if f.debug != nil {
		f.debug.Start, f.debug.End = start, end
	}
	switch p.unwindStyle {
	case unwindDirectives:
		b = append(b, "\t.cfi_endproc\n"...)
	case unwindData:
		f.frameText = f.frame.AppendText(f.frameText, f.fn, start, end)
	}
	b = obj.AppendName(append(b, "\t.size "...), f.fn.Name)
	return append(obj.AppendName(append(b, ",.-"...), f.fn.Name), '\n')
}

func (p *printer) appendDefinition(b []byte, l Label) []byte {
	return append(p.code.AppendLabel(b, l), ":\n"...)
}

func (p *printer) newMark() Label {
	p.nextMark++
	return p.nextMark - 1
}

// appendMark defines a new label, and returns its number.
func (p *printer) appendMark(b []byte) ([]byte, int32) {
	mark := p.newMark()
	return p.appendCodeLabel(b, mark), int32(mark)
}

func (p *printer) appendCodeLabel(b []byte, l Label) []byte {
	b = p.appendDefinition(b, l)
	p.lastLabel, p.lastLabelEnd = l, len(b)
	return b
}

// appendSharedMark is appendMark, but reuses a label that ends b. Each symbol costs the assembler time and memory.
func (p *printer) appendSharedMark(b []byte) ([]byte, int32) {
	if len(b) == p.lastLabelEnd {
		return b, int32(p.lastLabel)
	}
	return p.appendMark(b)
}

func appendLocDirective(b []byte, s ir.DebugLoc, prologueEnd bool) []byte {
	if s.Line <= 0 {
		return b
	}
	b = obj.AppendInt(append(b, "\t.loc "...), int64(s.File))
	b = obj.AppendInt(append(b, ' '), int64(s.Line))
	b = obj.AppendInt(append(b, ' '), int64(s.Column))
	if prologueEnd {
		b = append(b, " prologue_end"...)
	}
	return append(b, '\n')
}

func (p *printer) appendPseudo(b []byte, i int) []byte {
	c, f, in := p.code, p.frag, &p.code.Insts[i]
	switch in.Op {
	case Deleted:
	case DefineLabel:
		if in.Form == FormSym {
			return append(c.appendSym(b, Sym(in.Mem.Ref)), ":\n"...)
		}
		return p.appendCodeLabel(b, Label(in.Mem.Ref))
	case Align:
		f.align = max(f.align, 1<<in.Imm)
		if b = obj.AppendInt(append(b, "\t.p2align "...), in.Imm); in.Size != 0 {
			b = obj.AppendInt(append(b, ",,"...), int64(in.Size))
		}
		return append(b, '\n')
	case DebugLoc:
		if f.debug != nil {
			return p.appendDebugLoc(b, ir.DebugLocID(in.Imm))
		}
	case DebugValue:
		b, f.debug.LocationChanges[in.Imm].At = p.appendSharedMark(b)
	case InlineAsm:
		if text := c.Texts[in.Imm]; !isBlank(text) {
			f.hasInlineAsm = true
			return obj.AppendInlineAsm(b, []byte(text), c.asmLocations[in.Imm])
		}
	case Comment:
		if p.layout.VerboseAsm {
			return obj.AppendComment(b, c.Texts[in.Imm])
		}
	case TLSGD:
		p.isSymUsed[in.Mem.Ref] = true
		b = c.appendSym(append(b, "\tdata16 lea "...), Sym(in.Mem.Ref))
		return append(b, "@tlsgd(%rip),%rdi\n\t.short 0x6666\n\trex64 call "+tlsGetAddr+"@PLT\n"...)
	default:
		if p.unwindStyle == unwindDirectives {
			return appendCFI(b, in)
		}
		if p.unwindStyle == unwindData {
			b = p.advanceFrame(b, i)
			addCFI(&f.frame, in)
		}
	}
	return b
}

func (p *printer) appendDebugLoc(b []byte, id ir.DebugLocID) []byte {
	s, d := p.code.Func.DebugLocs[id], p.frag.debug
	change := p.debugLocs.advanceTo(id, s)
	if change&newScope != 0 {
		run := dwarf.ScopeRun{Scope: s.Scope}
		b, run.Start = p.appendSharedMark(b)
		d.ScopeRuns = append(d.ScopeRuns, run)
	}
	if change&newRow != 0 {
		b = appendLocDirective(b, s, change&endsPrologue != 0)
	}
	return b
}

func (p *printer) appendPool(b []byte) []byte {
	c := p.code
	for i := range c.Consts {
		k := &c.Consts[i]
		if i > 0 {
			b = append(obj.AppendInt(append(b, "\t.balign "...), int64(k.Size)), '\n')
		}
		b = append(p.appendDefinition(b, c.getConstLabel(int32(i))), "\t.long "...)
		for rest := k.Bytes[:k.Size]; len(rest) > 0; rest = rest[4:] {
			b = append(obj.AppendInt(b, int64(binary.LittleEndian.Uint32(rest))), ',')
		}
		b[len(b)-1] = '\n'
	}
	for i, table := range c.Tables {
		start := c.getTableLabel(int32(i))
		b = p.appendDefinition(grow.Reserve(b, 2*len(table)*estimatedLineLength), start)
		for _, l := range table {
			b = c.AppendLabel(append(b, "\t.long "...), l)
			b = append(c.AppendLabel(append(b, '-'), start), '\n')
		}
	}
	return b
}
