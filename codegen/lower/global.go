package lower

import (
	"strconv"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/grow"
	"zcc/lex"
	"zcc/symtab"
)

// Mapping of C declarations to IR globals: link names, linkage, visibility, and the choice of addressing method
// and TLS model.
//
//	extern int x;   =>   Direct (-fno-pie), CopyRelocated (-fPIE) or ViaGOT (-fPIC)

// A symbolState is the lowering state of a function or an object with static storage duration.
type symbolState struct {
	global           *ir.Global   // nil until the symbol is defined or referenced
	body             *ast.FuncDef // of an inline function
	abstractOrigin   *ir.Global   // the symbol of body in the debug information of inlined calls
	isQueued         bool         // body is, or has been, in Unit.deferredFunctions
	areStaticsQueued bool         // the static objects of the body have been queued
	needsInliner     bool         // a call of body has been left to the always-inline pass
}

// A globalState records how a global is referenced. One that only weakrefs reference is weak.
type globalState struct {
	symbol                   *symtab.Symbol // of a strong reference
	hasWeakRef, hasStrongRef bool
}

func (u *Unit) getSymbolState(sym *symtab.Symbol) *symbolState {
	if i := int(sym.Index); i < len(u.symbols) && u.symbols[i] != nil {
		return u.symbols[i]
	}
	return u.addSymbol(int(sym.Index))
}

func (u *Unit) addSymbol(index int) *symbolState {
	u.symbols = grow.EnsureIndex(u.symbols, index)
	u.symbols[index] = u.symbolSlab.New()
	return u.symbols[index]
}

func (u *Unit) newGlobal(name string, kind ir.GlobalKind, linkage ir.Linkage) *ir.Global {
	g := u.globalSlab.New()
	g.Name, g.Index, g.Kind, g.Linkage = name, int32(len(u.output.Globals)), kind, linkage
	u.output.Globals = grow.Append(u.output.Globals, g)
	u.globals = append(u.globals, globalState{})
	return g
}

// makeUniqueName returns prefix with a number that no other global has.
func (u *Unit) makeUniqueName(prefix string) string {
	var buffer [64]byte
	u.uniqueNameCount++
	return string(strconv.AppendInt(append(buffer[:0], prefix...), u.uniqueNameCount, 10))
}

// getOrCreateGlobal returns the global whose assembler name is name.
func (u *Unit) getOrCreateGlobal(name *lex.Ident, kind ir.GlobalKind) *ir.Global {
	if name.Global == 0 {
		name.Global = uint32(u.newGlobal(name.Text, kind, ir.External).Index) + 1
	}
	return u.output.Globals[name.Global-1]
}

func (u *Unit) internName(name string) *lex.Ident { return u.ctx.Names.Ident(u.ctx.Names.Intern(name)) }

// getLinkName returns sym.LinkName as an identifier. It skips the hash lookup if that is the source name.
func (u *Unit) getLinkName(sym *symtab.Symbol) *lex.Ident {
	if name := sym.LinkName(); name != sym.Name() {
		return u.internName(name)
	}
	return sym.Ident
}

func getGlobalKind(sym *symtab.Symbol) ir.GlobalKind {
	if sym.Kind == symtab.Function {
		return ir.Function
	}
	return ir.Object
}

// getGlobal returns the global for sym, and marks it as referenced.
func (u *Unit) getGlobal(sym *symtab.Symbol) *ir.Global {
	state := u.getSymbolState(sym)
	switch {
	case state.global != nil:
		return state.global
	case sym.Is(symtab.WeakRef) && sym.Attrs().Alias == "":
		u.ctx.Diags.Report(errWeakRefTarget, sym.Pos, sym.Name())
		state.global = u.getOrCreateGlobal(sym.Ident, getGlobalKind(sym))
	case sym.Is(symtab.WeakRef):
		state.global = u.getOrCreateGlobal(u.internName(sym.Attrs().Alias), getGlobalKind(sym))
		u.globals[state.global.Index].hasWeakRef = true
		return state.global
	case sym.Linkage != symtab.NoLinkage || sym.Attrs().AsmName != "":
		state.global = u.getOrCreateGlobal(u.getLinkName(sym), getGlobalKind(sym))
	case sym.Ident == nil:
		state.global = u.newGlobal(u.makeUniqueName(".LO"), ir.Object, ir.Private)
	default:
		state.global = u.newGlobal(u.makeUniqueName(sym.Name()+"."), ir.Object, ir.Internal)
	}
	u.globals[state.global.Index].symbol, u.globals[state.global.Index].hasStrongRef = sym, true
	if sym.Linkage == symtab.Internal {
		u.queueDeferredFunction(state)
	}
	return state.global
}

// getLabelGlobal returns the symbol for the address of a label.
func (u *Unit) getLabelGlobal(label *ast.Label) *ir.Global {
	g := u.labels[label]
	if g == nil {
		g = u.newGlobal(u.makeUniqueName(".LA"), ir.CodeLabel, ir.Private)
		g.Defined = true
		u.labels[label] = g
	}
	return g
}

func isDefinedInUnit(sym *symtab.Symbol) bool {
	return sym.Is(symtab.Defined) && !sym.Is(symtab.InlineOnly|symtab.WeakRef)
}

func (u *Unit) getVisibility(sym *symtab.Symbol) ir.Visibility {
	v := sym.Visibility
	if v == symtab.VisibilityUnset && isDefinedInUnit(sym) {
		v = u.options.Visibility
	}
	return [...]ir.Visibility{
		symtab.VisibilityHidden:    ir.VisibilityHidden,
		symtab.VisibilityProtected: ir.VisibilityProtected,
		symtab.VisibilityInternal:  ir.VisibilityInternal,
	}[v]
}

// bindsLocally reports whether sym is guaranteed to resolve to a definition in the same executable or shared
// library (LLVM's dso_local).
func (u *Unit) bindsLocally(sym *symtab.Symbol) bool {
	switch {
	case sym.Is(symtab.WeakRef|symtab.IFunc) || sym.Is(symtab.Weak) && !isDefinedInUnit(sym):
		return false
	case sym.Linkage != symtab.External || u.options.RelocationModel != codegen.PIC && isDefinedInUnit(sym):
		return true
	}
	// An executable may hold a copy of a protected object.
	v := u.getVisibility(sym)
	return v == ir.VisibilityHidden || v == ir.VisibilityInternal
}

// getRef returns a reference to sym, with the addressing method that its declarations so far allow.
func (u *Unit) getRef(sym *symtab.Symbol) ir.Ref {
	ref := ir.Ref{Global: u.getGlobal(sym), Weak: sym.Is(symtab.Weak | symtab.WeakRef), NoPLT: sym.Is(symtab.NoPLT)}
	switch {
	case sym.Storage == symtab.Thread:
		ref.Access = u.selectTLSModel(sym)
	case u.options.RelocationModel == codegen.Static || u.bindsLocally(sym):
		ref.Access = ir.Direct
	case u.options.RelocationModel == codegen.PIE && sym.IsObject() && !ref.Weak:
		ref.Access = ir.CopyRelocated
	default:
		ref.Access = ir.ViaGOT
	}
	return ref
}

func (u *Unit) selectTLSModel(sym *symtab.Symbol) ir.SymbolAccess {
	model := sym.Attrs().TLSModel
	if model == symtab.TLSUnset {
		model = u.options.TLSModel
	}
	executable := u.options.RelocationModel != codegen.PIC
	switch {
	case model == symtab.LocalExec || executable && u.bindsLocally(sym):
		return ir.LocalExec
	case model == symtab.InitialExec || executable:
		return ir.InitialExec
	}
	return ir.GeneralDynamic
}

// getRuntimeRef returns a reference to a function of libgcc, libatomic or the C library.
func (u *Unit) getRuntimeRef(name string) ir.Ref {
	ref := ir.Ref{Global: u.getOrCreateGlobal(u.useLibraryLinkName(u.internName(name)), ir.Function), Access: ir.ViaGOT}
	if u.options.RelocationModel == codegen.Static {
		ref.Access = ir.Direct
	}
	return ref
}

func (u *Unit) defineAliases(symbols []*symtab.Symbol) {
	for _, sym := range symbols {
		if target := sym.Attrs().Alias; target != "" && !sym.Is(symtab.WeakRef) {
			g := u.getGlobal(sym)
			g.Target, g.Defined = u.getOrCreateGlobal(u.internName(target), g.Kind), true
			g.IndirectFunc, g.ThreadLocal = sym.Is(symtab.IFunc), sym.Storage == symtab.Thread
		}
	}
}

// resolveLinkage sets the final linkage and visibility of each global from all of its declarations.
func (u *Unit) resolveLinkage(symbols []*symtab.Symbol) {
	for i, state := range u.symbols {
		if state == nil || state.global == nil {
			continue
		}
		sym, g := symbols[i], state.global
		switch {
		case sym.Is(symtab.WeakRef):
			if !g.Defined && !u.globals[g.Index].hasStrongRef {
				g.Linkage = ir.Weak
			}
			continue
		case sym.Linkage == symtab.External:
			if sym.Is(symtab.Weak) {
				g.Linkage = ir.Weak
			}
			if v := u.getVisibility(sym); v != ir.VisibilityDefault {
				g.Visibility = v
			}
		case g.Defined && g.Linkage != ir.Private:
			g.Linkage = ir.Internal
		}
		g.ThreadLocal = sym.Storage == symtab.Thread
		if isDefinedInUnit(sym) {
			u.applyDefinitionAttributes(sym, g)
		}
	}
}

func (u *Unit) applyDefinitionAttributes(sym *symtab.Symbol, g *ir.Global) {
	attrs := sym.Attrs()
	g.Retain = sym.Is(symtab.Retain)
	g.Used = sym.Is(symtab.Used|symtab.Retain|symtab.Constructor|symtab.Destructor) || len(attrs.SymbolVersions) > 0
	if sym.Is(symtab.Constructor) {
		u.output.Constructors = append(u.output.Constructors, makeInitializer(g, attrs.ConstructorPriority))
	}
	if sym.Is(symtab.Destructor) {
		u.output.Destructors = append(u.output.Destructors, makeInitializer(g, attrs.DestructorPriority))
	}
	for _, version := range attrs.SymbolVersions {
		u.output.Asm = append(u.output.Asm, ".symver "+g.Name+", "+version)
	}
	if g.Target != nil && !g.Target.Defined {
		u.ctx.Diags.Report(errUndefinedAlias, sym.Pos, sym.Name(), g.Target.Name)
	}
}

func makeInitializer(g *ir.Global, priority symtab.Priority) ir.Initializer {
	if !priority.IsSet {
		return ir.Initializer{Func: g, Priority: ir.NoPriority}
	}
	return ir.Initializer{Func: g, Priority: int32(priority.Value)}
}
