package x86

import (
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/source"
)

// Code is one function's machine instructions, and the symbols, tables and constants that they reference. The
// function's symbol, its alignment and the bounds of its unwind information are implicit.
type Code struct {
	Func  *ir.Func
	Insts []Inst
	Align int32 // entry alignment in bytes; 0 for none

	Syms            []*ir.Global // Func.Refs first, then those added by AddSym
	Tables          [][]Label    // jump tables; each 4-byte entry is the label's address minus the table's
	Consts          []Const
	Texts           []Text
	Locations       []dwarf.Location       // with debug information, the initial location of each of Func.Locals
	LocationChanges []dwarf.LocationChange // likewise; each has a DebugValue
	DebugCalls      []dwarf.CallSite       // likewise; each has a change for dwarf.ReturnAddress

	CallSites []CallSite // in the order of the instructions

	labels       Label
	asmLocations map[int64]source.Location // keyed by index in Texts
}

// A CallSite is a call between two labels, from which the unwinder goes to a landing pad.
type CallSite struct{ Start, End, LandingPad Label }

// A Const is a read-only constant, aligned to its size.
type Const struct {
	Bytes [32]byte
	Size  uint8 // 4, 8, 16 or 32
}

// A Text is the operand of InlineAsm or Comment.
type Text []byte

// Reset empties c for the function f, retaining its buffers.
func (c *Code) Reset(f *ir.Func) {
	*c = Code{
		Func: f, Insts: c.Insts[:0], Syms: c.Syms[:0], Tables: c.Tables[:0],
		Consts: c.Consts[:0], Texts: c.Texts[:0], CallSites: c.CallSites[:0],
		Locations: c.Locations[:0], LocationChanges: c.LocationChanges[:0],
	}
	for i := range f.Refs {
		c.Syms = append(c.Syms, f.Refs[i].Global)
	}
}

// NewLabel returns a label that is not yet defined.
func (c *Code) NewLabel() Label { return c.NewLabels(1) }

// NewLabels returns the first of n consecutive new labels. The first label of a function is 0.
func (c *Code) NewLabels(n int) Label {
	c.labels += Label(n)
	return c.labels - Label(n)
}

// AddSym returns a Sym for g. A Global outside the unit, such as a runtime routine, has a negative Index and
// is identified by name.
func (c *Code) AddSym(g *ir.Global) Sym {
	c.Syms = append(c.Syms, g)
	return Sym(len(c.Syms) - 1)
}

// AddTable returns the operand that addresses a new jump table.
func (c *Code) AddTable(targets []Label) Mem {
	c.Tables = append(c.Tables, targets)
	return Mem{Kind: TableRef, Ref: int32(len(c.Tables) - 1), Base: NoReg}
}

// constSearchDepth limits the search for a duplicate constant, which would otherwise be quadratic in a
// function with thousands of constants.
const constSearchDepth = 32

// AddConst returns the operand that addresses a constant of 4, 8, 16 or 32 bytes.
func (c *Code) AddConst(value []byte) Mem {
	k := Const{Size: uint8(len(value))}
	copy(k.Bytes[:], value)
	for i := max(0, len(c.Consts)-constSearchDepth); i < len(c.Consts); i++ {
		if c.Consts[i] == k {
			return Mem{Kind: ConstRef, Ref: int32(i), Base: NoReg}
		}
	}
	c.Consts = append(c.Consts, k)
	return Mem{Kind: ConstRef, Ref: int32(len(c.Consts) - 1), Base: NoReg}
}

// AddText stores text, and returns the Imm of an InlineAsm or Comment instruction for it.
func (c *Code) AddText(text Text) int64 {
	c.Texts = append(c.Texts, text)
	return int64(len(c.Texts) - 1)
}

// AddAsmText is AddText for the text of an asm statement at location.
func (c *Code) AddAsmText(text Text, location source.Location) int64 {
	if c.asmLocations == nil {
		c.asmLocations = make(map[int64]source.Location)
	}
	index := c.AddText(text)
	c.asmLocations[index] = location
	return index
}
