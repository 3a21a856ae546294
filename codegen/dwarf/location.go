// Variable locations: DWARF location expressions and location lists (DWARF 4, 2.6).

package dwarf

import (
	"sort"

	"zcc/codegen/ir"
)

// A Reg is a DWARF register number, as assigned by the psABI.
type Reg uint8

// A Location describes the value of a variable: the contents of a register or of memory, or another base
// value that Kind selects, plus Addend.
type Location struct {
	Kind      LocationKind
	Reg       Reg
	IsAddress bool // the value is the memory's address, not its contents
	Offset    int32
	Addend    int64
	Global    *ir.Global
}

// hasValue reports whether l has a value. The optimizer may have removed the Global.
func (l *Location) hasValue() bool {
	return l.Kind != NoLocation && (l.Global == nil || l.Global.Defined && !l.Global.ThreadLocal)
}

// A LocationKind selects how a Location is interpreted.
type LocationKind uint8

const (
	NoLocation LocationKind = iota
	InReg                   // in Reg
	AtCFA                   // in memory, at Offset from the canonical frame address
	AtReg                   // in memory, at Offset from Reg
	Constant                // the address of Global, or zero if that is nil
	EntryValue              // what Reg held on entry to the function
)

// A LocationChange sets a local's location to To, until the local's next LocationChange.
type LocationChange struct {
	Local   int32
	At      int32 // the mark at which the change takes effect
	PlusOne bool  // the change takes effect one byte after At
	To      Location
}

func (c LocationChange) getAddend() int8 {
	if c.PlusOne {
		return 1
	}
	return 0
}

// DWARF expression operations (DWARF 4, 7.7.1).
const (
	opAddr           = 0x03
	opDeref          = 0x06
	opConst8u        = 0x0e
	opConsts         = 0x11
	opPlus           = 0x22
	opStackValue     = 0x9f
	opEntryValue     = 0xa3
	opAddrx          = 0xa1
	opGNUConstIndex  = 0xfc // gdb 13 lacks DW_OP_constx
	opGNUEntryValue  = 0xf3
	opReg0           = 0x50
	opBreg0          = 0x70
	opRegx           = 0x90
	opFbreg          = 0x91
	opCallFrameCFA   = 0x9c
	opPushTLSAddress = 0xe0

	numShortRegs = 32 // registers with a one-byte DW_OP_reg opcode
)

func (w *writer) addFrameBase() {
	b := w.info.addAttribute(atFrameBase)
	b.bytes = append(b.bytes, 1, opCallFrameCFA)
}

// addExpression adds attribute a with an expression for the location l or, if load is set, for the value
// stored at l.
func (w *writer) addExpression(a attribute, l Location, load bool) {
	b := w.info.addAttribute(a)
	start := len(b.bytes)
	b.appendByte(0)
	w.appendLocationOps(b, l, load)
	b.bytes[start] = byte(len(b.bytes) - start - 1)
}

// addValueExpression adds attribute a with an expression that computes the value of l.
func (w *writer) addValueExpression(a attribute, l Location) { w.addExpression(a, l, true) }

// findLocationChanges returns the changes of local. f.LocationChanges must be sorted by Local.
func (f *Func) findLocationChanges(local int32) []LocationChange {
	findFirstChange := func(local int32) int {
		return sort.Search(len(f.LocationChanges), func(i int) bool { return f.LocationChanges[i].Local >= local })
	}
	return f.LocationChanges[findFirstChange(local):findFirstChange(local+1)]
}

// addLocationList adds the location list of a local whose location changes.
func (w *writer) addLocationList(local int32, changes []LocationChange) {
	f, b := w.fn, &w.locations
	start := len(b.bytes)
	previous := LocationChange{At: f.Start, To: f.Locations[local]}
	addListEntry := func(next LocationChange) {
		if previous.To.hasValue() {
			if len(b.bytes) == start {
				w.beginList(atLocationList, b, locationSection)
				w.appendBaseAddress(b, locationBaseAddress)
			}
			w.appendOffsetPair(b, previous, next)
			lengthOffset := len(b.bytes)
			if b.appendByte(0); w.DWARF4 {
				b.appendByte(0) // the length has two bytes
			}
			opsOffset := len(b.bytes)
			w.appendLocationOps(b, previous.To, f.locals[local].Indirect)
			b.bytes[lengthOffset] = byte(len(b.bytes) - opsOffset)
		}
		previous = next
	}
	for _, m := range changes {
		if m.To != previous.To {
			addListEntry(m)
		}
	}
	if addListEntry(LocationChange{At: f.End}); len(b.bytes) > start {
		w.endList(b)
	}
}

// appendLocationOps appends the location description of l or, if load is set, an expression for its value.
func (w *writer) appendLocationOps(b *buffer, l Location, load bool) {
	isComputed := l.Addend != 0 || l.IsAddress || l.Kind == Constant || l.Kind == EntryValue
	switch l.Kind {
	case AtCFA:
		b.appendByte(opFbreg)
		b.appendSLEB(int64(l.Offset))
	case AtReg:
		b.appendByte(opBreg0 + byte(l.Reg))
		b.appendSLEB(int64(l.Offset))
	case EntryValue:
		op := byte(opEntryValue)
		if w.DWARF4 {
			op = opGNUEntryValue
		}
		b.bytes = append(b.bytes, op, 1, opReg0+byte(l.Reg))
	case Constant:
		if l.Global != nil {
			w.appendGlobalOps(b, l.Global)
		} else {
			b.appendByte(opConsts)
			b.appendSLEB(l.Addend)
			l.Addend = 0
		}
	case InReg:
		switch {
		case load || isComputed:
			b.appendByte(opBreg0 + byte(l.Reg))
			b.appendSLEB(l.Addend)
			l.Addend = 0
		case l.Reg < numShortRegs:
			b.appendByte(opReg0 + byte(l.Reg))
		default:
			b.bytes = append(b.bytes, opRegx, byte(l.Reg))
		}
	}
	if (l.Kind == AtCFA || l.Kind == AtReg) && !l.IsAddress && (load || isComputed) {
		b.appendByte(opDeref)
	}
	if l.Addend != 0 {
		b.appendByte(opConsts)
		b.appendSLEB(l.Addend)
		b.appendByte(opPlus)
	}
	if isComputed && !load {
		b.appendByte(opStackValue)
	}
}

// addStaticLocation adds the address of g, unless the optimizer has removed g.
func (w *writer) addStaticLocation(g *ir.Global) {
	if !g.Defined {
		return
	}
	b := w.info.addAttribute(atLocation)
	start := len(b.bytes)
	b.appendByte(0)
	w.appendGlobalOps(b, g)
	b.bytes[start] = byte(len(b.bytes) - start - 1)
}

// appendGlobalOps appends an expression for the address of g.
func (w *writer) appendGlobalOps(b *buffer, g *ir.Global) {
	op, indexedOp, kind := byte(opAddr), byte(opAddrx), addressFixup
	if g.ThreadLocal {
		op, indexedOp, kind = opConst8u, opGNUConstIndex, tlsOffsetFixup
	}
	if w.isSplit() {
		op = indexedOp
	}
	b.appendByte(op)
	if w.appendAddress(b, fixup{kind: kind, global: g}); g.ThreadLocal {
		b.appendByte(opPushTLSAddress)
	}
}
