package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/internal/grow"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Debug information: source locations of instructions, and descriptions of variables, functions and types.

// A fileNumber is a file name with its DebugLoc.File number.
type fileNumber struct {
	name   string
	number int32
}

func (f *funcLowerer) setDebugLoc(loc ir.DebugLoc) {
	if loc != f.DebugLocs[f.Loc] {
		f.Loc = ir.DebugLocID(len(f.DebugLocs))
		f.DebugLocs = grow.Append(f.DebugLocs, loc)
	}
}

// setPosition attributes the instructions that follow to pos.
func (f *funcLowerer) setPosition(pos source.Pos) {
	if f.unit.options.TracksLocations() {
		f.setDebugLoc(f.getDebugLoc(pos))
	}
}

// setPrologueAndEpilogueLocs sets PrologueLoc and EpilogueLoc to the braces of body.
func (f *funcLowerer) setPrologueAndEpilogueLocs(body *ast.Block) {
	if f.unit.options.TracksLocations() {
		f.DebugLocs = append(f.DebugLocs[:ir.PrologueLoc], f.getDebugLoc(body.Start), f.getDebugLoc(body.End-1))
	}
}

func (f *funcLowerer) getDebugLoc(pos source.Pos) ir.DebugLoc {
	loc := f.unit.ResolvePosition(pos)
	if loc.Line == 0 {
		loc = f.DebugLocs[f.Loc]
	}
	loc.Scope = f.scope
	return loc
}

// ResolvePosition returns the file number, line and column of pos, or zeros.
func (u *Unit) ResolvePosition(pos source.Pos) ir.DebugLoc {
	location := u.ctx.Files.DebugLocation(pos)
	if location.Line == 0 {
		return ir.DebugLoc{}
	}
	if u.lastFile.number == 0 || location.File != u.lastFile.name {
		number := u.files[location.File]
		if number == 0 {
			u.output.Debug.Files = append(u.output.Debug.Files, location.File)
			number = int32(len(u.output.Debug.Files))
			u.files[location.File] = number
		}
		u.lastFile = fileNumber{location.File, number}
	}
	return ir.DebugLoc{File: u.lastFile.number, Line: int32(location.Line), Column: int32(location.Column)}
}

func (u *Unit) getDebugDecl(sym *symtab.Symbol) ir.Decl {
	loc := u.ResolvePosition(sym.Pos)
	return ir.Decl{Name: sym.Name(), Type: sym.Type, File: loc.File, Line: loc.Line, Column: loc.Column}
}

// describeGlobal records the debug information of a function or a file-scope object.
func (u *Unit) describeGlobal(sym *symtab.Symbol, g *ir.Global) {
	if u.options.TracksLocations() {
		u.output.Debug.Definitions = grow.Append(u.output.Debug.Definitions, ir.Definition{Decl: u.getDebugDecl(sym), Global: g})
	}
}

// describeType records a type for the debug information, even if no variable has it.
func (u *Unit) describeType(t *types.Type) {
	list := u.output.Debug.Types
	if (len(list) == 0 || list[len(list)-1] != t) && !t.IsVariablyModified() {
		u.output.Debug.Types = append(list, t)
	}
}

// describeEnumeration records the enumerated type of x, if x is an enumeration constant.
func (f *funcLowerer) describeEnumeration(x ast.Expr) {
	if ref, ok := ast.GetSourceExpr(x).(*ast.Ref); ok && ref.Sym.Kind == symtab.Enumerator {
		f.unit.describeType(ref.Sym.Type)
	}
}

// describeLocal records the debug information of a parameter or a block-scope object.
func (f *funcLowerer) describeLocal(sym *symtab.Symbol, local ir.Local) {
	if f.unit.options.TracksLocations() && sym.Ident != nil {
		local.Decl, local.Param = f.unit.getDebugDecl(sym), sym.Kind == symtab.Parameter
		f.Locals = append(f.Locals, local)
	}
}

// describeVLABounds records the locations of the lengths of the current body's variable length arrays.
func (f *funcLowerer) describeVLABounds() {
	if !f.unit.options.TracksLocations() {
		return
	}
	for _, sym := range f.def.Locals {
		for t := sym.Type; t.IsVariablyModified() && t.Elem != nil; t = t.Elem {
			if t.Bound == nil || t.Bound.Var == nil {
				continue
			}
			length := t.Bound.Var.(*symtab.Symbol)
			h := &f.locals[length.Index]
			if h.kind == undeclared || h.hasDebugInfo {
				continue
			}
			local := ir.Local{Decl: ir.Decl{Type: length.Type}, Scope: f.outermostScope, Bound: t.Bound, Storage: ir.InVar, Index: int32(h.variable)}
			if h.kind == inSlot {
				local.Storage, local.Index = ir.InSlot, int32(f.Insts[h.slot].Index())
			}
			f.Locals, h.hasDebugInfo = append(f.Locals, local), true
		}
	}
}

// describeInlinedScope marks the current scope as an inlined call of sym at callLoc. It uses a separate abstract
// origin symbol, since a reference to the function's own global would cause its body to be emitted.
func (f *funcLowerer) describeInlinedScope(sym *symtab.Symbol, callLoc ir.DebugLocID) {
	u := f.unit
	if !u.options.TracksLocations() {
		return
	}
	state := u.getSymbolState(sym)
	if state.abstractOrigin == nil {
		state.abstractOrigin = u.newGlobal(".LI"+sym.Name(), ir.Function, ir.Private)
		u.describeGlobal(sym, state.abstractOrigin)
	}
	f.Scopes[f.scope].Inlined, f.Scopes[f.scope].CallLoc = state.abstractOrigin, callLoc
}
