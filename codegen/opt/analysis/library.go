package analysis

import (
	"slices"

	"zcc/codegen/ir"
)

// DeclareLibraryFunctions sets Memset and Memcpy, and adds their symbols to unit if it lacks them.
func (u *UnitInfo) DeclareLibraryFunctions(unit *ir.Unit) {
	u.Memset, u.Memcpy = declareFunction(unit, unit.Library.Memset.Name, ir.I32), declareFunction(unit, unit.Library.Memcpy.Name, ir.I64)
}

// declareFunction declares memset or memcpy, whose second parameter has the type second. A unit that
// defines the function may do so with the loop being replaced, so no such calls are emitted in it.
func declareFunction(unit *ir.Unit, name string, second ir.Type) LibraryFunction {
	i := slices.IndexFunc(unit.Globals, func(g *ir.Global) bool { return g.Name == name })
	if i < 0 {
		i = len(unit.Globals)
		unit.Globals = append(unit.Globals, &ir.Global{Name: name, Index: int32(i), Kind: ir.Function, Linkage: ir.External})
	}
	g := unit.Globals[i]
	if g.Defined || g.Target != nil || g.Kind != ir.Function || g.Linkage != ir.External {
		return LibraryFunction{}
	}
	params := []ir.ArgLocation{{Type: ir.I64, Reg: ir.RDI}, {Type: second, Reg: ir.RSI}, {Type: ir.I64, Reg: ir.RDX}}
	return LibraryFunction{ir.Ref{Global: g, Access: ir.ViaGOT}, &ir.Signature{Params: params, IntRegs: 3}}
}
