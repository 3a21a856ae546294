package x86

import (
	"io"

	"zcc/codegen"
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
)

// A fragmentReloc is a relocation from a function's code to a target outside it.
type fragmentReloc struct {
	target *ir.Global // nil for the function's constant and jump table pool
	addend int64
	offset int32
	kind   obj.RelocType
}

// A jumpTableFixup is a PC-relative field of the pool that refers to an offset in the function.
type jumpTableFixup struct{ offset, target int32 }

// A labelSymbol is a symbol defined at an offset in a function.
type labelSymbol struct {
	global *ir.Global
	offset int32
}

// An elfWriter is the Writer of object files.
type elfWriter struct {
	writerBase
	w       io.Writer
	file    *obj.ELF
	frames  dwarf.FrameTable
	lines   dwarf.LineTable
	padding []byte
}

// NewELFWriter returns a Writer of a relocatable ELF file. Nothing is written to w before Finish.
func NewELFWriter(w io.Writer, o Options) Writer {
	e := &elfWriter{writerBase: newWriterBase(&o), w: w}
	e.file = obj.NewELF(&e.layout)
	return e
}

func (w *elfWriter) NewEmitter() Emitter {
	return &encoder{emitterBase: emitterBase{writerBase: &w.writerBase}}
}

func (w *elfWriter) AddFunc(f *Fragment) error {
	if w.debugFrame {
		return ErrNeedsAssembler
	}
	code := w.file.GetOrCreateSection(f.section)
	padding := code.RequireAlignment(f.align)
	for int64(len(w.padding)) < padding {
		w.padding = append(w.padding, int3Opcode)
	}
	code.AppendBytes(w.padding[:padding])
	start := code.Size()
	code.AppendBytes(f.body)
	w.file.DefineSymbol(f.fn, code, start, int64(len(f.body)))
	for _, l := range f.labels {
		w.file.DefineSymbol(l.global, code, start+int64(l.offset), 0)
	}

	pool, poolStart := w.addPool(f, code, start)
	for _, r := range f.relocs {
		if r.target != nil {
			code.AddRelocation(start+int64(r.offset), r.kind, w.file.ReferenceSymbol(r.target), r.addend)
		} else {
			code.AddRelocation(start+int64(r.offset), r.kind, pool, poolStart+r.addend)
		}
	}
	if w.unwind {
		w.frames.AddFDE(w.file, &f.frame, code, start, len(f.body), w.addLSDA(f))
	}
	if f.debug != nil {
		w.debug.AddFunc(f.debug, f.section.Name)
		w.lines.AddSequence(f.fn, &f.lines)
	}
	return nil
}

// addPool appends the pool of the function at offset in code, and returns the pool's section symbol and
// offset.
func (w *elfWriter) addPool(f *Fragment, code *obj.Section, offset int64) (obj.SymbolID, int64) {
	if len(f.pool) == 0 {
		return 0, 0
	}
	pool := w.file.GetOrCreateSection(w.layout.SelectPoolSection(f.fn))
	pool.AppendZeros(pool.RequireAlignment(f.poolAlign))
	start := pool.Size()
	pool.AppendBytes(f.pool)
	for _, e := range f.jumpTableFixups {
		pool.AddRelocation(start+int64(e.offset), obj.PC32, code.Symbol(), offset+int64(e.target))
	}
	return pool.Symbol(), start
}

func (w *elfWriter) AddAsm(text string) error {
	if !isBlank([]byte(text)) {
		return ErrNeedsAssembler
	}
	return nil
}

func (w *elfWriter) FinishUnit(u *ir.Unit) error {
	if err := w.finishUnit(w.file, u); err != nil {
		return err
	}
	if w.debug.Debug != codegen.NoDebug {
		w.lines.WriteSection(w.file, u.Debug.Files, &w.debug.Options)
	}
	return w.file.WriteFile(w.w)
}
