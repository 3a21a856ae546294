package x86

import (
	"encoding/binary"
	"fmt"
	"slices"

	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/internal/grow"
)

// An encoder is the Emitter of machine code. It encodes the fixed-size instructions, relaxes the jumps and
// padding, then applies the fixups that need final offsets.
type encoder struct {
	emitterBase

	fixedCode       []byte // the code without its relaxable fragments
	fragments       []relaxableFragment
	labels          []position
	fixups          []fixup
	fieldFixupCount int // number of fixups that are relocatable fields
	// Offsets in the pool.
	consts, tables []int32
}

// A fixup is an instruction to process once its final offset is known.
type fixup struct {
	// position locates a pseudo-instruction, or the field to relocate.
	position
	inst int32
	// For a field to relocate: the distance from it to the next instruction, and whether its instruction has a
	// REX prefix.
	distanceToNextInst uint8
	hasREX             bool
}

// undefinedLabel is the fragmentCount of a label that is not yet defined.
const undefinedLabel = -1

func (e *encoder) EmitFunc(c *Code, f *Fragment) error {
	expandSimpleAsm(c)
	e.beginFunc(c, f)
	e.fieldFixupCount = 0
	e.fragments, e.fixups, e.labels = e.fragments[:0], e.fixups[:0], e.labels[:0]
	for range c.labels {
		e.labels = append(e.labels, position{fragmentCount: undefinedLabel})
	}
	f.relocs, f.jumpTableFixups, f.labels = f.relocs[:0], f.jumpTableFixups[:0], f.labels[:0]
	if err := e.encodeFixedSizeInsts(); err != nil {
		return err
	}
	e.relaxBranches()
	f.body = e.appendRelaxedCode(f.body)
	e.layOutPool()
	e.applyFixups()
	return nil
}

func (e *encoder) makePosition(at int) position { return position{int32(at), int32(len(e.fragments))} }

func (e *encoder) encodeFixedSizeInsts() error {
	b := e.fixedCode[:0]
	for i := range e.code.Insts {
		in := &e.code.Insts[i]
		switch {
		case in.hasFastPath():
			b = encodeFastPath(b, in)
		case in.Form == FormR && (in.Op == PUSH || in.Op == POP):
			b = encodePushOrPop(b, in)
		case in.Op < firstIntegerOp:
			if in.Op == InlineAsm && !isBlank(e.code.Texts[in.Imm]) {
				return ErrNeedsAssembler
			}
			b = e.encodePseudo(b, i)
		case in.Form >= FormR:
			start, field := len(b), 0
			if b, field = encodeInst(b, in); in.Mem.Kind.withoutSegment() != Plain && in.Form.HasMem() {
				e.addFieldFixup(b, i, start, field)
			}
		case in.Form == FormLabel:
			e.fragments = grow.Append(e.fragments, relaxableFragment{fixedOffset: int32(len(b)), target: Label(in.Mem.Ref), op: in.Op, cond: in.Cond, size: shortJumpSize})
		case in.Form == FormSym:
			start := len(b)
			b = appendLongBranch(b, in.Op, in.Cond, 0)
			e.addFieldFixup(b, i, start, len(b)-4)
		default:
			b = encodeFixed(b, in)
		}
	}
	e.fixedCode = b
	for i := range e.fragments {
		if s := &e.fragments[i]; s.op != Align && e.labels[s.target].fragmentCount == undefinedLabel {
			panic(fmt.Sprintf("jump to undefined label %d", s.target))
		}
	}
	e.fragments = append(e.fragments, relaxableFragment{fixedOffset: int32(len(b)), op: Align})
	return nil
}

// addFieldFixup adds a fixup for the field at offset field in instruction i, whose bytes are b[start:].
func (e *encoder) addFieldFixup(b []byte, i, start, field int) {
	e.fixups = grow.Append(e.fixups, fixup{e.makePosition(field), int32(i), uint8(len(b) - field), b[start]&0xf0 == rex})
	e.fieldFixupCount++
}

// The general-dynamic sequence (ELF Handling For Thread-Local Storage, 4.1.6):
// "data16 lea sym@tlsgd(%rip),%rdi" and "data16 data16 rex64 call __tls_get_addr@PLT".
const (
	tlsSequence    = "\x66\x48\x8d\x3d\x00\x00\x00\x00\x66\x66\x48\xe8\x00\x00\x00\x00"
	tlsSymbolField = 4
	tlsCallField   = 12
	tlsGetAddr     = "__tls_get_addr"
)

var tlsGetAddrGlobal = ir.Global{Name: tlsGetAddr, Index: -1, Kind: ir.Function, Linkage: ir.External}

func (e *encoder) encodePseudo(b []byte, i int) []byte {
	in := &e.code.Insts[i]
	switch {
	case in.Op == DefineLabel && in.Form != FormSym:
		e.labels[in.Mem.Ref] = e.makePosition(len(b))
	case in.Op == Align:
		s := relaxableFragment{fixedOffset: int32(len(b)), op: Align, alignMask: 1<<in.Imm - 1, maxPadding: int32(in.Size)}
		if s.maxPadding == 0 {
			s.maxPadding = s.alignMask
		}
		e.fragments = append(e.fragments, s)
		e.frag.align = max(e.frag.align, s.alignMask+1)
	case in.Op == DefineLabel, in.Op >= DebugValue, in.Op == DebugLoc && e.frag.debug != nil:
		e.fixups = grow.Append(e.fixups, fixup{position: e.makePosition(len(b)), inst: int32(i)})
		if in.Op == TLSGD {
			b = append(b, tlsSequence...)
		}
	}
	return b
}

func (e *encoder) layOutPool() {
	c, f := e.code, e.frag
	e.consts, e.tables = e.consts[:0], e.tables[:0]
	for i := range c.Consts {
		k := &c.Consts[i]
		f.pool = append(f.pool, make([]byte, -len(f.pool)&int(k.Size-1))...)
		e.consts = append(e.consts, int32(len(f.pool)))
		f.pool = append(f.pool, k.Bytes[:k.Size]...)
	}
	for _, table := range c.Tables {
		start := int32(len(f.pool))
		e.tables = append(e.tables, start)
		for i, l := range table {
			entryOffset := int32(i) * tableEntrySize
			f.jumpTableFixups = grow.Append(f.jumpTableFixups, jumpTableFixup{start + entryOffset, e.getOffset(e.labels[l]) + entryOffset})
		}
		f.pool = append(f.pool, make([]byte, len(table)*tableEntrySize)...)
	}
}

func (e *encoder) applyFixups() {
	c, f := e.code, e.frag
	var sites debugLocTracker
	f.relocs = slices.Grow(f.relocs, e.fieldFixupCount)
	f.frame.Reset()
	if len(c.CallSites) > 0 {
		f.lsda = e.encodeLSDA(f.lsda)
		f.frame.ReserveLSDAPointer()
	}
	f.lines.Reset()
	if f.debug != nil && c.Func.DebugLocs[ir.PrologueLoc].Line > 0 {
		f.lines.AddRow(0, c.Func.DebugLocs[ir.PrologueLoc], false)
	}
	for _, n := range e.fixups {
		in, offset := &c.Insts[n.inst], e.getOffset(n.position)
		switch {
		case in.Op >= firstIntegerOp:
			e.resolveField(in, n, offset)
		case in.Op == DebugLoc:
			s := c.Func.DebugLocs[in.Imm]
			change := sites.advanceTo(ir.DebugLocID(in.Imm), s)
			if change&newScope != 0 {
				f.debug.ScopeRuns = append(f.debug.ScopeRuns, dwarf.ScopeRun{Start: offset, Scope: s.Scope})
			}
			if change&newRow != 0 {
				f.lines.AddRow(offset, s, change&endsPrologue != 0)
			}
		case in.Op == DebugValue:
			f.debug.LocationChanges[in.Imm].At = offset
		case in.Op == DefineLabel:
			f.labels = append(f.labels, labelSymbol{c.Syms[in.Mem.Ref], offset})
		case in.Op == TLSGD:
			f.relocs = append(f.relocs,
				fragmentReloc{c.Syms[in.Mem.Ref], -4, offset + tlsSymbolField, obj.TLSGD},
				fragmentReloc{&tlsGetAddrGlobal, -4, offset + tlsCallField, obj.PLT32})
		default:
			f.frame.AdvanceTo(offset)
			addCFI(&f.frame, in)
		}
	}
	if f.debug != nil {
		f.debug.End = int32(len(f.body))
		f.lines.EndSequence(f.debug.End)
	}
}

var relocTypes = [...]obj.RelocType{
	Abs: obj.Abs32S, TPOff: obj.TPOff32, RIP: obj.PC32, GOTPCRel: obj.GOTPCRel, GOTTPOff: obj.GOTTPOff,
	TableRef: obj.PC32, ConstRef: obj.PC32,
}

// resolveField fills in the field of in at offset, or adds a relocation for it.
func (e *encoder) resolveField(in *Inst, n fixup, offset int32) {
	f, m := e.frag, &in.Mem
	if in.Form == FormSym {
		f.relocs = append(f.relocs, fragmentReloc{e.code.Syms[m.Ref], -int64(n.distanceToNextInst), offset, obj.PLT32})
		return
	}
	r := fragmentReloc{addend: int64(m.Disp), offset: offset, kind: relocTypes[m.Kind.withoutSegment()]}
	if m.isRIPRelative() {
		r.addend -= int64(n.distanceToNextInst)
	}
	switch m.Kind.withoutSegment() {
	case LabelRef:
		binary.LittleEndian.PutUint32(f.body[offset:], uint32(e.getOffset(e.labels[m.Ref])+int32(r.addend)-offset))
		return
	case TableRef:
		r.addend += int64(e.tables[m.Ref])
	case ConstRef:
		r.addend += int64(e.consts[m.Ref])
	default:
		r.target = e.code.Syms[m.Ref]
	}
	if r.kind == obj.Abs32S && in.Op == LEA && in.Size < 8 {
		r.kind = obj.Abs32
	}
	if r.kind == obj.GOTPCRel && canRelaxGOT(in) {
		if r.kind = obj.GOTPCRelX; n.hasREX {
			r.kind = obj.REXGOTPCRelX
		}
	}
	f.relocs = append(f.relocs, r)
}

// canRelaxGOT reports whether the linker can relax the GOT reference of in (psABI, "Optimize GOTPCRELX
// Relocations").
func canRelaxGOT(in *Inst) bool {
	if in.Op == CALL || in.Op == JMP {
		return true
	}
	return in.Op <= TEST && in.Size >= 4 && (in.Form == FormRM || in.Op == TEST && in.Form == FormMR)
}
