package lower

import (
	"strings"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/symtab"
)

// Emission of static data: object definitions, their initial bytes and relocations, and the string pool.
//
//	char *p = "hi" + 1;   =>   p: size 8, Reloc{Target: .LS1, Addend: 1};  .LS1: 68 69 00

// getObjectAlignment returns the alignment of the object sym. An array of 16 bytes or more is aligned to 16 (psABI
// 3.1.2), except in a named section, where programs expect objects to be contiguous.
func getObjectAlignment(sym *symtab.Symbol) int32 {
	align := int32(sym.Align())
	if t, attrs := sym.Type, sym.Attrs(); t.IsArray() && t.Size() >= 16 && attrs.Align == 0 && attrs.Section == "" {
		return max(align, 16)
	}
	return align
}

func (u *Unit) defineObject(object *ast.Object) {
	sym, t := object.Sym, object.Sym.Type
	if sym.Is(symtab.Register) {
		return
	}
	g := u.getGlobal(sym)
	g.Defined, g.Size, g.Align, g.Section = true, t.Size(), getObjectAlignment(sym), sym.Attrs().Section
	g.ReadOnly = t.IsConst() && !t.IsVolatile() && !t.IsAtomic()
	if object.Data != nil {
		u.setInitialData(g, object.Data)
		if u.options.NoZeroInitializedInBSS && g.Section == "" && !g.ReadOnly && g.IsZero() && g.Size > 0 {
			if g.Section = ".data"; g.ThreadLocal {
				g.Section = ".tdata"
			}
		}
	} else if u.isCommon(sym) {
		g.Linkage, g.ReadOnly = ir.Common, false
	}
	if g.ReadOnly || !g.IsZero() || g.Section != "" && !strings.Contains(g.Section, "bss") {
		u.checkDataSize(sym, g)
	}
}

// maxDataSize limits the bytes of data that are stored in the object file. The small code model cannot address
// more, and without the limit a short source file could make the assembler exhaust memory.
const maxDataSize = 2 << 30

func (u *Unit) checkDataSize(sym *symtab.Symbol, g *ir.Global) {
	if u.dataSize > maxDataSize {
		return
	}
	if u.dataSize += max(g.Size, int64(g.Align)); u.dataSize > maxDataSize {
		u.ctx.Diags.Report(errDataSizeLimit, sym.Pos, maxDataSize>>30)
	}
}

func (u *Unit) setInitialData(g *ir.Global, data *ast.Data) {
	g.Size = data.Size
	g.Chunks = make([]ir.Chunk, len(data.Chunks))
	for i, chunk := range data.Chunks {
		g.Chunks[i] = ir.Chunk(chunk)
	}
	g.Relocs = make([]ir.Reloc, len(data.Relocs))
	for i := range data.Relocs {
		r := &data.Relocs[i]
		g.Relocs[i] = ir.Reloc{Offset: r.Offset, Size: uint8(r.Size), Target: u.getAddressBase(&r.Address), Addend: r.Addend}
		if r.Base != nil {
			g.Relocs[i].Subtrahend = u.getLabelGlobal(r.Base)
		}
	}
}

func (u *Unit) isCommon(sym *symtab.Symbol) bool {
	return (sym.Is(symtab.Common) || u.options.Common && !sym.Is(symtab.NoCommon)) &&
		sym.Linkage == symtab.External && sym.Storage == symtab.Static && sym.Attrs().Section == ""
}

// getAddressBase returns the base symbol of an address constant.
func (u *Unit) getAddressBase(a *ast.Address) *ir.Global {
	switch {
	case a.Sym != nil:
		return u.getGlobal(a.Sym)
	case a.String != nil:
		return u.getStringLiteralGlobal(a.String)
	}
	return u.getLabelGlobal(a.Label)
}

type stringKey struct {
	data  string
	width int64
}

func (u *Unit) getStringLiteralGlobal(s *ast.StringLit) *ir.Global {
	return u.internString(s.Data, s.Typ.Elem.Size())
}

// internString returns the pooled string literal with the bytes data and the character size width.
func (u *Unit) internString(data string, width int64) *ir.Global {
	key := stringKey{data, width}
	g := u.strings[key]
	if g == nil {
		g = u.newConstantData([]byte(data), int32(width))
		if width == 1 && strings.IndexByte(data, 0) == len(data)-1 {
			g.StringWidth = 1
		}
		u.strings[key] = g
	}
	return g
}

// newConstantData returns a new read-only object.
func (u *Unit) newConstantData(bytes []byte, align int32) *ir.Global {
	g := u.newGlobal(u.makeUniqueName(".LS"), ir.Object, ir.Private)
	g.Defined, g.ReadOnly, g.Size, g.Align = true, true, int64(len(bytes)), align
	g.Chunks = []ir.Chunk{{Bytes: bytes}}
	return g
}
