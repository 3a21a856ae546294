package x86

import (
	"bytes"
	"errors"

	"zcc/codegen"
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
)

// A Writer produces one translation unit's assembly text or object file. Except for NewEmitter, its methods
// must not be called concurrently.
type Writer interface {
	// NewEmitter returns an Emitter for one goroutine.
	NewEmitter() Emitter
	// AddFunc appends a function. The caller may then reuse f.
	AddFunc(f *Fragment) error
	// AddAsm appends the text of an asm declaration.
	AddAsm(text string) error
	// FinishUnit appends the unit's data, symbols and debug information, and flushes the output.
	FinishUnit(u *ir.Unit) error
}

// An Emitter encodes or prints functions for its Writer, independently of one another.
type Emitter interface {
	// EmitFunc overwrites f with the output for c. It may modify c, and does not retain it.
	EmitFunc(c *Code, f *Fragment) error
}

// ErrNeedsAssembler is returned by the ELF Writer for inline assembly that it cannot encode, and for
// .debug_frame.
var ErrNeedsAssembler = errors.New("inline assembly needs the external assembler")

// Options configure a Writer.
type Options struct {
	dwarf.Options
	// AssemblerOnly is set if the text goes unmodified to an assembler with no options, so it need not be
	// readable or editable.
	AssemblerOnly bool
}

// A Fragment is the output for one function, passed from an Emitter to the Writer.
type Fragment struct {
	fn      *ir.Global
	section obj.SectionSpec
	align   int32
	// body and pool are text or bytes. The pool holds constants and jump tables.
	body, pool []byte
	poolAlign  int32
	lsda       []byte // likewise; empty if the function has no landing pad
	debug      *dwarf.Func
	frame      dwarf.FrameProgram

	// For text.
	referenced   []*ir.Global
	files        []string
	frameText    []byte
	hasInlineAsm bool

	// For ELF.
	relocs          []fragmentReloc
	jumpTableFixups []jumpTableFixup
	labels          []labelSymbol
	lines           dwarf.LineProgram
}

// writerBase is the state common to both Writers. Emitters read only its options.
type writerBase struct {
	layout        obj.Options
	debug         dwarf.Unit
	unwind        bool
	assemblerOnly bool

	personality *ir.Global // nil until the Writer adds a function with an LSDA
	// debugFrame is set if only debuggers need the unwind tables, which then go in .debug_frame.
	debugFrame bool
}

func newWriterBase(o *Options) writerBase {
	layout := o.Options.Options
	layout.Source = o.RemapPath(o.Source)
	return writerBase{
		layout:        layout,
		debug:         dwarf.Unit{Options: o.Options},
		unwind:        !o.NoUnwindTables || o.Debug != codegen.NoDebug,
		assemblerOnly: o.AssemblerOnly,
		debugFrame:    o.NoUnwindTables && o.Debug != codegen.NoDebug,
	}
}

// An emitterBase is the state common to both Emitters.
type emitterBase struct {
	*writerBase
	code *Code
	frag *Fragment
}

// beginFunc resets f for the function c.
func (e *emitterBase) beginFunc(c *Code, f *Fragment) {
	e.code, e.frag = c, f
	f.fn, f.section, f.align = c.Func.Global, e.layout.SelectCodeSection(c.Func), max(c.Align, c.Func.Align)
	f.body, f.pool, f.poolAlign, f.debug = f.body[:0], f.pool[:0], tableEntrySize, nil
	f.lsda = f.lsda[:0]
	for i := range c.Consts {
		f.poolAlign = max(f.poolAlign, int32(c.Consts[i].Size))
	}
	// A routine that the compiler generates has no source locations.
	if e.debug.Debug != codegen.NoDebug && len(c.Func.DebugLocs) > 0 {
		f.debug = newDebugFunc(c, e.debug.Debug)
	}
}

func (o *writerBase) finishUnit(a obj.Assembler, u *ir.Unit) error {
	if err := obj.WriteUnit(a, u, &o.layout); err != nil {
		return err
	}
	if o.debug.Debug != codegen.NoDebug {
		o.debug.WriteSections(a, u)
	}
	return nil
}

const (
	tableEntrySize = 4
	// int3Opcode pads the space between functions.
	int3Opcode = 0xcc
)

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
