package lower

import (
	"strconv"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/instrument"
	"zcc/codegen/ir"
	"zcc/symtab"
)

// The interface to package instrument, which adds the address, thread and coverage sanitizers.

func (f *funcLowerer) instrumentFunction() {
	if f.instrumenter == nil {
		f.instrumenter = instrument.New(&f.Builder, sanitizerFrontend{f}, &f.unit.options.Sanitizer)
	}
	f.instrumenter.Run()
}

// interceptsLibraryCalls reports whether a sanitizer's runtime checks the calls of string functions.
func (f *funcLowerer) interceptsLibraryCalls() bool {
	return f.Options.Sanitizers.Has(codegen.SanitizeAddress | codegen.SanitizeThread)
}

// needsRedzones reports whether a parameter that the caller passes in memory can be overflowed, and so must be
// copied to a slot that the address sanitizer protects.
func (f *funcLowerer) needsRedzones(param *symtab.Symbol) bool {
	if !f.Options.Sanitizers.Has(codegen.SanitizeAddress) || !param.Type.IsRecord() {
		return false
	}
	hasArray, _ := findArrayMembers(param.Type, 0)
	return hasArray || param.Is(symtab.AddressTaken)
}

// recordMemoryOrder gives the thread sanitizer the memory order of the atomic builtin call, whose instructions
// on address start at the value first.
func (f *funcLowerer) recordMemoryOrder(call *ast.BuiltinCall, address ir.Value, first int) {
	order := call.Args[len(call.Args)-1]
	var failureOrder ast.Expr
	switch call.Op {
	case ast.SyncBoolCompareSwap, ast.SyncValCompareSwap:
		return
	case ast.AtomicCompareExchange:
		order, failureOrder = call.Args[len(call.Args)-2], order
	}
	n := getMemoryOrder(order)
	if failureOrder != nil {
		n = instrument.CombineMemoryOrders(n, getMemoryOrder(failureOrder))
	}
	for v := first; v < len(f.Insts); v++ {
		if in := &f.Insts[v]; in.Flags&ir.Atomic != 0 && in.Args[0] == address {
			instrument.SetMemoryOrder(in, n)
		}
	}
}

// getMemoryOrder returns the value of order without its target-specific bits. An order that is not a constant
// counts as sequentially consistent.
func getMemoryOrder(order ast.Expr) uint64 {
	if n, isConst := order.(*ast.IntConst); isConst {
		return n.Value.Lo & 0xffff
	}
	return sequentiallyConsistent
}

// A sanitizerFrontend implements instrument.Frontend.
type sanitizerFrontend struct{ f *funcLowerer }

func (s sanitizerFrontend) GetRuntimeRef(name string, kind ir.GlobalKind) ir.Ref {
	u := s.f.unit
	return ir.Ref{Global: u.getOrCreateGlobal(u.internName(name), kind), Access: ir.ViaGOT}
}

func (s sanitizerFrontend) GetFunctionRef() ir.Ref { return s.f.unit.getRef(s.f.def.Sym) }

func (s sanitizerFrontend) NewMetadata(contents []byte) *ir.Global {
	g := s.f.unit.newConstantData(contents, 8)
	g.Name = s.f.unit.makeUniqueName(".LASAN")
	return g
}

func (s sanitizerFrontend) GetObjectSize(g *ir.Global) int64 {
	u := s.f.unit
	if g.Linkage == ir.Private && g.Defined {
		return g.Size
	}
	if sym := u.globals[g.Index].symbol; sym != nil && sym.IsObject() && isDefinedInUnit(sym) && !sym.Is(symtab.Weak) && sym.Type.IsComplete() {
		return sym.Type.Size()
	}
	return 0
}

func (s sanitizerFrontend) NameSlots(names []string) {
	f := s.f
	for _, sym := range f.def.Locals {
		if sym.Ident != nil && sym.Storage == symtab.Automatic && f.locals[sym.Index].kind == inSlot {
			line := f.unit.ctx.Files.DebugLocation(sym.Pos).Line
			names[f.Insts[f.locals[sym.Index].slot].Index()] = sym.Name() + ":" + strconv.Itoa(int(line))
		}
	}
}
