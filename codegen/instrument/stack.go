package instrument

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Stack redzones. The exposed slots move into one frame, in which poisoned redzones separate them. To detect
// use after return, the runtime may supply a fake frame on the heap instead.
//
//	char a[13]; int b;   =>   | header | a       | redzone | b       | redzone |
//	            shadow:        f1f1f1f1 0005f2f2  f2f2f2f2  04f3f3f3  f3f3f3f3

// The shadow values of poisoned stack memory.
const (
	leftRedzone   = 0xf1
	middleRedzone = 0xf2
	rightRedzone  = 0xf3
	outOfScope    = 0xf8
)

const (
	frameMagic = 0x41b58ab3
	// redzoneUnit is the granularity of the layout: the memory that one shadow word describes.
	redzoneUnit    = shadowWordSize * ir.ShadowGranule
	shadowWordSize = 4
	// maxInlineShadowWords is the longest run of equal shadow words that is stored without a call.
	maxInlineShadowWords = 8
	minFakeFrameSize     = 64
	maxFakeFrameSize     = 64 << 10
	// maxProtectedSize keeps the frame's offsets within 32 bits.
	maxProtectedSize = 1 << 30
)

type stackFrame struct {
	slots      []frameSlot // by SlotID
	protected  []ir.SlotID // in the order of their offsets
	isExposed  []bool
	size       int64
	storage    ir.SlotID
	canBeFake  bool
	hasAllocas bool

	base, shadow ir.VarID // the frame's address, and that of its shadow
	allocaBase   ir.VarID // the end of the area of dynamic allocations
}

type frameSlot struct {
	size         int64
	offset, end  int64    // in the frame; 0 if the slot is not protected; end includes the redzone
	address      ir.VarID // holds the slot's address
	isScoped     bool
	isOutOfScope bool // its latest lifetime marker, in layout order, is an end
}

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// getRedzoneSize returns the redzone that follows an object. It grows with the object's size.
func getRedzoneSize(size int64) int64 {
	const maxSize = 256
	return alignUp(size+min(max(size/8, ir.MinRedzoneSize), maxSize), redzoneUnit) - size
}

func (a *addressSanitizer) isProtected(id ir.SlotID) bool { return a.frame.slots[id].offset != 0 }

func (a *addressSanitizer) newAddressVar() ir.VarID { return a.NewVar(ir.Var{Type: ir.I64}) }

func (a *addressSanitizer) layOutFrame() {
	fr := &a.frame
	fr.slots, fr.protected = grow.Zeroed(fr.slots, len(a.Slots)), fr.protected[:0]
	fr.isExposed = a.findExposedSlots(fr.isExposed)
	fr.hasAllocas = !a.options.NoStackRedzones && slices.ContainsFunc(a.Insts, func(in ir.Inst) bool { return in.Op == ir.Alloca })
	storage := ir.Slot{Size: redzoneUnit, Align: 16, Array: true}
	for id := range a.Slots {
		slot := &a.Slots[id]
		fr.slots[id].size = slot.Size
		if !fr.isExposed[id] || a.options.NoStackRedzones || storage.Size+slot.Size > maxProtectedSize {
			continue
		}
		offset := alignUp(storage.Size, max(int64(slot.Align), redzoneUnit))
		if n := len(fr.protected); n > 0 {
			fr.slots[fr.protected[n-1]].end = offset
		}
		storage.Size = offset + slot.Size + getRedzoneSize(slot.Size)
		storage.Align, storage.CharArray = max(storage.Align, slot.Align), storage.CharArray || slot.CharArray
		fr.slots[id] = frameSlot{
			size: slot.Size, offset: offset, end: storage.Size, address: a.newAddressVar(),
			isScoped: slot.Scoped && !a.options.NoUseAfterScope,
		}
		fr.protected, *slot = append(fr.protected, ir.SlotID(id)), ir.Slot{Align: 1}
	}
	if len(fr.protected) == 0 {
		return
	}
	fr.size, fr.storage = storage.Size, a.NewSlot(storage)
	fr.canBeFake = !a.options.NoUseAfterReturn && fr.size <= maxFakeFrameSize && storage.Align <= minFakeFrameSize
	for i := range a.Locals {
		if local := &a.Locals[i]; local.Storage == ir.InSlot && a.isProtected(ir.SlotID(local.Index)) {
			local.Storage, local.Index, local.Indirect = ir.InVar, int32(fr.slots[local.Index].address), true
		}
	}
}

func (a *addressSanitizer) isProtectedAddress(v ir.Value) bool {
	in := &a.Insts[v]
	return in.Op == ir.SlotAddr && a.isProtected(ir.SlotID(in.Index()))
}

// relocateAddress returns v, or if it is an address in a protected slot, the same address in the frame.
func (a *addressSanitizer) relocateAddress(v ir.Value) ir.Value {
	if !a.isProtectedAddress(v) {
		return v
	}
	in := a.Insts[v]
	return a.emitOffset(a.EmitGetVar(a.frame.slots[in.Index()].address), int64(in.Offset()))
}

func (a *addressSanitizer) relocateOperands(v ir.Value) {
	if len(a.frame.protected) == 0 {
		return
	}
	for i := range a.Args(&a.Insts[v]) {
		relocated := a.relocateAddress(a.Args(&a.Insts[v])[i])
		a.Args(&a.Insts[v])[i] = relocated
	}
}

// describeFrame returns the text from which the runtime names the variables in a report.
func (a *addressSanitizer) describeFrame() *ir.Global {
	fr, names := &a.frame, make([]string, len(a.Slots))
	a.frontend.NameSlots(names)
	text := strconv.AppendInt(nil, int64(len(fr.protected)), 10)
	for _, id := range fr.protected {
		name := cmp.Or(names[id], "<unknown>")
		text = fmt.Appendf(text, " %d %d %d %s", fr.slots[id].offset, max(fr.slots[id].size, 1), len(name), name)
	}
	return a.frontend.NewMetadata(append(text, 0))
}

func (a *addressSanitizer) newStorageAddress() ir.Value {
	return a.NewConstantOperand(ir.SlotAddr, ir.I64, ir.PackImm(uint32(a.frame.storage), 0))
}

// getSizeClass returns the suffix of the runtime functions that allocate and free the fake frame.
func (fr *stackFrame) getSizeClass() string {
	return strconv.Itoa(bits.Len64(uint64(fr.size-1) / minFakeFrameSize))
}

// emitPrologue sets up the frame once the parameters are in their variables, and returns the remaining
// instructions of the entry block.
func (a *addressSanitizer) emitPrologue(insts []ir.Value) []ir.Value {
	fr := &a.frame
	for ; a.Insts[insts[0]].Loc == ir.PrologueLoc; insts = insts[1:] {
		in := &a.Insts[insts[0]]
		if in.Op != ir.Param && in.Op != ir.SetVar && !in.Op.Is(ir.IntArithmetic) || slices.ContainsFunc(a.Args(in), a.isProtectedAddress) {
			break
		}
		a.rewriteInst(insts[0])
	}
	insts = a.emitLeadingInsts(insts)
	a.Loc = ir.PrologueLoc
	if fr.hasAllocas {
		fr.allocaBase = a.newAddressVar()
		a.EmitSetVar(fr.allocaBase, a.emitAllocaTop())
	}
	if len(fr.protected) == 0 {
		return insts
	}
	fr.base, fr.shadow = a.newAddressVar(), a.newAddressVar()
	a.EmitSetVar(fr.base, a.newStorageAddress())
	if fr.canBeFake {
		a.emitFakeFrameAllocation()
	}
	base := a.EmitGetVar(fr.base)
	function := a.newI64(0)
	if !a.AvailableExternally && a.Inline != ir.InlineAlways { // or no symbol may be defined
		function = a.newAddress(a.frontend.GetFunctionRef())
	}
	for i, word := range [...]ir.Value{a.newI64(frameMagic), a.newAddress(ir.Ref{Global: a.describeFrame()}), function} {
		a.emitVolatileStore(base, 8*int64(i), word)
	}
	a.EmitSetVar(fr.shadow, a.emitOffset(a.EmitBinary(ir.Shr, base, a.newI32(ir.ShadowScale)), ir.ShadowOffset))
	a.fillShadow(0, fr.slots[fr.protected[0]].offset, leftRedzone)
	for _, id := range fr.protected {
		slot := &fr.slots[id]
		a.EmitSetVar(slot.address, a.annotateSize(a.emitOffset(base, slot.offset), a.newI64(slot.size)))
		a.fillShadow(a.storeTailShadow(slot, false), slot.end, fr.getRedzoneShadow(slot))
	}
	return insts
}

// annotateSize returns address, marked for __builtin_object_size as the start of an object of size bytes.
func (a *addressSanitizer) annotateSize(address, size ir.Value) ir.Value {
	if a.Options.Level == codegen.O0 {
		return address
	}
	return a.Emit(ir.Inst{Op: ir.Bounded, Type: ir.I64, Aux: uint8(ir.BoundObject), Args: [3]ir.Value{address, size}})
}

func (a *addressSanitizer) emitFakeFrameAllocation() {
	fr := &a.frame
	option := a.newAddress(a.frontend.GetRuntimeRef("__asan_option_detect_stack_use_after_return", ir.Object))
	a.emitIf(a.EmitUnary(ir.Load, ir.I32, option), func() {
		fake := a.EmitUnary(ir.Result, ir.I64, a.emitCall("__asan_stack_malloc_"+fr.getSizeClass(), ir.I64, a.newI64(fr.size)))
		isAllocated := a.EmitCompare(ir.Ne, fake, a.newI64(0))
		a.EmitSetVar(fr.base, a.Emit(ir.Inst{Op: ir.Select, Type: ir.I64, Args: [3]ir.Value{isAllocated, fake, a.newStorageAddress()}}))
	})
}

// emitEpilogue unpoisons the function's stack memory, and releases a fake frame.
func (a *addressSanitizer) emitEpilogue() {
	fr := &a.frame
	if fr.hasAllocas {
		a.callRuntime("__asan_allocas_unpoison", a.emitAllocaTop(), a.EmitGetVar(fr.allocaBase))
	}
	if len(fr.protected) == 0 {
		return
	}
	// The whole frame is cleared, since the program may have poisoned parts of its variables.
	a.fillShadow(0, fr.size, 0)
	if fr.canBeFake {
		a.emitIf(a.EmitCompare(ir.Ne, a.EmitGetVar(fr.base), a.newStorageAddress()), func() {
			a.callRuntime("__asan_stack_free_"+fr.getSizeClass(), a.EmitGetVar(fr.base), a.newI64(fr.size))
		})
	}
}

// emitScopeChange poisons or unpoisons a protected slot at one of its lifetime markers.
func (a *addressSanitizer) emitScopeChange(id ir.SlotID, isOutOfScope bool) {
	slot := &a.frame.slots[id]
	if !slot.isScoped {
		return
	}
	value := byte(0)
	if slot.isOutOfScope = isOutOfScope; isOutOfScope {
		value = outOfScope
	}
	a.fillShadow(slot.offset, slot.offset+slot.size&^(redzoneUnit-1), value)
	a.storeTailShadow(slot, isOutOfScope)
}

func (fr *stackFrame) getRedzoneShadow(slot *frameSlot) byte {
	if slot.end == fr.size {
		return rightRedzone
	}
	return middleRedzone
}

// storeTailShadow stores the shadow word that slot shares with its redzone, if any, and returns the frame
// offset that follows it.
func (a *addressSanitizer) storeTailShadow(slot *frameSlot, isOutOfScope bool) int64 {
	tailSize := slot.size % redzoneUnit
	start := slot.offset + slot.size - tailSize
	if tailSize == 0 {
		return start
	}
	var word int64
	for i := range int64(shadowWordSize) {
		switch addressable := tailSize - i*ir.ShadowGranule; {
		case addressable <= 0:
			word |= int64(a.frame.getRedzoneShadow(slot)) << (8 * i)
		case isOutOfScope:
			word |= outOfScope << (8 * i)
		case addressable < ir.ShadowGranule:
			word |= addressable << (8 * i)
		}
	}
	a.emitVolatileStore(a.EmitGetVar(a.frame.shadow), start/ir.ShadowGranule, a.newI32(word))
	return start + redzoneUnit
}

// fillShadow sets the shadow of the frame offsets from start to end, which are multiples of redzoneUnit.
func (a *addressSanitizer) fillShadow(start, end int64, value byte) {
	if start == end {
		return
	}
	shadow := a.EmitGetVar(a.frame.shadow)
	start, end = start/ir.ShadowGranule, end/ir.ShadowGranule
	for ; value == 0 && start+8 <= end && end-start <= 8*maxInlineShadowWords; start += 8 {
		a.emitVolatileStore(shadow, start, a.newI64(0))
	}
	if end-start > shadowWordSize*maxInlineShadowWords {
		a.callRuntime(fmt.Sprintf("__asan_set_shadow_%02x", value), a.emitOffset(shadow, start), a.newI64(end-start))
		return
	}
	for ; start < end; start += shadowWordSize {
		a.emitVolatileStore(shadow, start, a.newI32(int64(value)*0x01010101))
	}
}

func (a *addressSanitizer) emitVolatileStore(address ir.Value, offset int64, x ir.Value) {
	a.Emit(ir.Inst{Op: ir.Store, Flags: ir.Volatile, Args: [3]ir.Value{address, x}, Imm: ir.PackImm(0, int32(offset))})
}

// emitAllocaTop returns the lowest address of the dynamic allocations. The stack pointer is lower, by the
// size of the outgoing arguments.
func (a *addressSanitizer) emitAllocaTop() ir.Value {
	return a.Emit(ir.Inst{Op: ir.Alloca, Type: ir.I64, Args: [3]ir.Value{a.newI64(0)}, Imm: 16})
}

// rewriteAlloca allocates space for the redzones that __asan_alloca_poison puts on both sides of v.
func (a *addressSanitizer) rewriteAlloca(v ir.Value) {
	size, align := a.Insts[v].Args[0], max(a.Insts[v].Imm, redzoneUnit)
	padded := a.emitOffset(size, align+2*redzoneUnit)
	memory := a.Emit(ir.Inst{Op: ir.Alloca, Type: ir.I64, Args: [3]ir.Value{padded}, Imm: align})
	// v keeps its number, since its uses are not rewritten.
	start, zero := a.annotateSize(a.emitOffset(memory, align), size), a.newI64(0)
	a.Insts[v] = ir.Inst{Op: ir.Add, Type: ir.I64, Args: [3]ir.Value{start, zero}, Loc: a.Loc}
	a.Reemit(v)
	a.callRuntime("__asan_alloca_poison", v, size)
}

func (a *addressSanitizer) rewriteStackRestore(v ir.Value) {
	top := a.emitAllocaTop()
	a.Reemit(v)
	a.callRuntime("__asan_allocas_unpoison", top, a.emitAllocaTop())
}
