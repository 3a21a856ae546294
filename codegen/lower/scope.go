package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Storage allocation for locals, and lexical scopes. A scalar whose address is not taken becomes an IR variable, a
// variable length array a dynamic stack allocation, and any other local a stack slot.
//
//	int i = 0;     =>   setvar 0 #0
//	char a[n];     =>   v2 = stacksave.i64; v3 = alloca.i64 v1 #16; ... stackrestore v2

// A localStorage is the storage that has been assigned to a local.
type localStorage struct {
	kind         storageKind
	variable     ir.VarID
	slot         ir.Value // the address, if inSlot
	constant     ir.Value // the value of an immutable variable, if it is constant
	hasDebugInfo bool     // set once describeVLABounds has recorded this array length

	stackRestore *vlaStackRestore // of a variable length array
}

type storageKind uint8

const (
	undeclared storageKind = iota
	inVariable
	inSlot
	constantOnly     // an inlined parameter that is replaced by its constant argument
	indirectVariable // the variable holds its address
)

// declareLocal assigns storage to the local sym.
func (f *funcLowerer) declareLocal(sym *symtab.Symbol, scope ir.ScopeID) {
	t, h := sym.Type, &f.locals[sym.Index]
	if f.canUseVariable(sym) {
		h.kind, h.variable = inVariable, f.NewVar(ir.Var{Type: f.getIRType(t), Scope: scope})
		f.describeLocal(sym, ir.Local{Scope: scope, Storage: ir.InVar, Index: int32(h.variable)})
		return
	}
	slot := ir.Slot{Size: t.Size(), Align: getObjectAlignment(sym)}
	if t.IsAggregate() {
		slot.Array, slot.CharArray = findArrayMembers(t, 0)
	}
	id := f.newScopedSlot(slot, scope, true)
	h.kind, h.slot = inSlot, f.newSlotAddress(id)
	f.describeLocal(sym, ir.Local{Scope: scope, Storage: ir.InSlot, Index: int32(id)})
}

// isImmutable reports whether a local can be assumed to keep its initial value. Outside an inlined body that
// requires const, since a debugger may assign to it.
func (f *funcLowerer) isImmutable(sym *symtab.Symbol) bool {
	return sym.Type.Quals&types.Const != 0 || f.inlined != nil && !sym.Is(symtab.Modified)
}

// canUseVariable reports whether a local can be an IR variable instead of a stack slot.
func (f *funcLowerer) canUseVariable(sym *symtab.Symbol) bool {
	t := sym.Type
	valueKind := f.getValueKind(t)
	return (valueKind == integerKind || valueKind == floatKind && t.Size() <= 8) &&
		t.Quals&(types.Volatile|types.Atomic) == 0 && !sym.Is(symtab.AddressTaken) &&
		(!f.CallsSetjmp || f.inlined != nil) // setjmp never returns into an inlined body
}

// recordConstantValue propagates the constant with which an immutable variable has just been initialized. That
// removes the dead branches of inline functions that are used as templates, even without optimization.
func (f *funcLowerer) recordConstantValue(sym *symtab.Symbol) {
	h, set := &f.locals[sym.Index], &f.Insts[len(f.Insts)-1]
	if h.kind == inVariable && f.isImmutable(sym) && set.Op == ir.SetVar && set.Imm == int64(h.variable) {
		if value := &f.Insts[set.Args[0]]; value.Op == ir.Const && value.Type.IsInt() {
			h.constant = set.Args[0]
		}
	}
}

// declareIndirect returns the variable that is to hold the address of a local.
func (f *funcLowerer) declareIndirect(sym *symtab.Symbol) ir.VarID {
	v := f.NewVar(ir.Var{Type: ir.I64, Scope: f.scope})
	f.locals[sym.Index] = localStorage{kind: indirectVariable, variable: v}
	f.describeLocal(sym, ir.Local{Scope: f.scope, Storage: ir.InVar, Index: int32(v), Indirect: true})
	return v
}

// findArrayMembers reports, for the stack protector, whether t is or contains an array, and whether it is or
// contains an array of 8 or more characters. Beyond maxDepth levels of nesting it assumes both.
func findArrayMembers(t *types.Type, depth int) (array, characters bool) {
	const maxDepth = 6
	switch {
	case t.IsArray():
		return true, t.Innermost().IsChar() && t.Size() >= 8
	case !t.IsRecord():
		return false, false
	case depth == maxDepth:
		return true, true
	}
	for i := range t.Tag.Fields {
		if member := t.Tag.Fields[i].Type; member.IsAggregate() {
			a, c := findArrayMembers(member, depth+1)
			if c {
				return true, true
			}
			array = array || a
		}
	}
	return array, false
}

func (f *funcLowerer) newSlotAddress(id ir.SlotID) ir.Value {
	return f.NewConstantOperand(ir.SlotAddr, ir.I64, ir.PackImm(uint32(id), 0))
}

// newTemporary returns a new stack slot for an object of type t.
func (f *funcLowerer) newTemporary(t *types.Type) lvalue {
	t = t.Unqualified()
	p := makeLvalue(f.newSlotAddress(f.newScopedSlot(ir.Slot{Size: t.Size(), Align: int32(t.Align())}, f.scope, false)), t)
	p.mayAlias = true
	return p
}

func (f *funcLowerer) getLocalLvalue(sym *symtab.Symbol) lvalue {
	h := &f.locals[sym.Index]
	if h.kind == undeclared {
		// The artificial variable for a VLA's length has no declaration.
		f.declareLocal(sym, f.outermostScope)
	}
	switch h.kind {
	case inVariable:
		return lvalue{typ: sym.Type, kind: variableLvalue, base: ir.Value(h.variable)}
	case inSlot:
		return makeLvalue(h.slot, sym.Type)
	case constantOnly:
		return f.spillToMemory(operand{sym.Type, makeScalar(h.constant)})
	}
	return makeLvalue(f.EmitGetVar(h.variable), sym.Type)
}

// lowerDecl lowers a block-scope declaration. An unreachable one still needs storage and a guard, since a label
// may follow.
func (f *funcLowerer) lowerDecl(d *ast.Decl) {
	sym, isReachable := d.Sym, f.HasOpenBlock()
	if isReachable && (d.Init != nil || d.Bounds != nil) {
		f.setPosition(d.At)
		f.lowerVLABounds(d.Bounds)
	}
	switch {
	case sym == nil:
	case sym.Storage != symtab.Automatic:
		if sym.IsObject() && sym.Linkage == symtab.NoLinkage {
			f.describeLocal(sym, ir.Local{Scope: f.scope, Storage: ir.InGlobal, Global: f.unit.getGlobal(sym)})
		}
	case sym.Type.IsVLA():
		f.allocateVLA(d)
	default:
		if f.declareLocal(sym, f.scope); sym.Is(symtab.Register) && sym.Attrs().AsmName != "" {
			f.getDeclaredRegister(sym) // reports an unknown register name
		}
		if isReachable && d.Init != nil {
			f.initializeLocal(sym, d.Init)
			f.recordConstantValue(sym)
		} else if isReachable && sym.Is(symtab.Register) {
			f.captureFrameRegister(sym)
		}
	}
	if d.Guard != nil {
		f.pushGuard(d.Guard)
	}
}

// A vlaStackRestore deallocates a variable length array at each exit from its scope.
type vlaStackRestore struct {
	savedStackPointer ir.VarID   // before the array was allocated
	restores          []ir.Value // the StackRestore instructions emitted so far
	isCanceled        bool
}

// cancelStackRestores cancels the deallocation of the VLAs in scope, since memory from alloca must outlive them.
// It also removes the restores that have been emitted, which a loop can reach from here.
func (f *funcLowerer) cancelStackRestores() {
	for b := &f.bodyState; ; b = &b.inlined.caller {
		for _, g := range b.guards {
			if r := b.locals[g.Var.Index].stackRestore; r != nil {
				for _, v := range r.restores {
					in := &f.Insts[v]
					in.Op, in.Args[0] = ir.Barrier, ir.None
				}
				*r = vlaStackRestore{isCanceled: true}
			}
		}
		if b.inlined == nil {
			return
		}
	}
}

func (f *funcLowerer) allocateVLA(d *ast.Decl) {
	variable := f.declareIndirect(d.Sym)
	h := &f.locals[d.Sym.Index]
	h.stackRestore = &vlaStackRestore{savedStackPointer: f.NewVar(ir.Var{Type: ir.I64, Scope: f.scope})}
	if !f.HasOpenBlock() {
		return
	}
	f.setPosition(d.At)
	f.EmitSetVar(h.stackRestore.savedStackPointer, f.Emit(ir.Inst{Op: ir.StackSave, Type: ir.I64}))
	size := f.emitSizeof(d.Sym.Type)
	address := f.emitAlloca(size, d.Sym.Align())
	f.EmitSetVar(variable, address)
	if d.Init != nil {
		f.callRuntime("memset", voidType, 0, makeLongOperand(address), operand{intType, makeScalar(f.newI32(0))}, makeLongOperand(size))
	}
}

func (f *funcLowerer) emitAlloca(size ir.Value, align int64) ir.Value {
	return f.Emit(ir.Inst{Op: ir.Alloca, Type: ir.I64, Args: [3]ir.Value{size}, Imm: max(align, 16)})
}

func (f *funcLowerer) lowerVLABounds(bounds []ast.Bound) {
	for _, b := range bounds {
		if b.Var == nil {
			f.lowerIgnoredExpr(b.Len)
		} else {
			length := f.lowerVLALength(b.Len)
			f.storeLvalue(f.getLocalLvalue(b.Var), length)
		}
	}
}

// emitSizeof returns the size of a type, which may be a variable length array.
func (f *funcLowerer) emitSizeof(t *types.Type) ir.Value {
	if !t.IsVLA() {
		return f.newI64(t.Size())
	}
	length := f.newI64(max(t.Len, 0))
	if t.Bound != nil && t.Bound.Var != nil {
		length = f.loadLvalue(f.getLocalLvalue(t.Bound.Var.(*symtab.Symbol))).lo
	}
	return f.emitIntOp(ir.Mul, length, f.emitSizeof(t.Elem))
}

// A savedScope is the state of the enclosing scope, which closeScope restores.
type savedScope struct {
	scope      ir.ScopeID
	loc        ir.DebugLocID
	guardCount int
}

func (f *funcLowerer) openScope() savedScope {
	outer := savedScope{f.scope, f.Loc, len(f.guards)}
	f.Scopes = append(f.Scopes, ir.Scope{Parent: f.scope})
	f.scope = ir.ScopeID(len(f.Scopes) - 1)
	loc := f.DebugLocs[f.Loc]
	loc.Scope = f.scope
	f.setDebugLoc(loc)
	return outer
}

// closeScope ends a scope at the position end.
func (f *funcLowerer) closeScope(outer savedScope, end source.Pos) {
	if len(f.guards) > outer.guardCount {
		f.setPosition(end)
		f.popGuards(outer.guardCount)
	}
	f.endScopeLifetimes()
	loc := f.DebugLocs[f.Loc]
	f.scope, f.Loc = outer.scope, outer.loc
	if f.unit.options.TracksLocations() {
		loc.Scope = f.scope
		f.setDebugLoc(loc)
	}
}
