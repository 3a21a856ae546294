package amd64

import (
	"math"
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// Frame lowering: stack frame layout and frame index elimination.
//
//	mov slot0+4, %eax    =>    mov 20(%rsp), %eax

// A frame describes the stack frame of a function. From high addresses to low:
//
//	incoming stack arguments            <- the canonical frame address (CFA)
//	return address
//	saved rbp                           <- rbp, if there is a frame pointer
//	other callee-saved registers
//	padding, of unknown size if the stack is realigned
//	canary, arrays, other slots, spill slots
//	dynamic allocations (alloca)
//	outgoing arguments                  <- rsp
type frame struct {
	// Set by planFrame, before instruction selection.
	outgoingArgsSize       int64
	callAlign              int32 // of rsp
	align                  int32 // of the slots
	isRealigned            bool  // rsp is rounded down to align
	hasDynamicAlloca       bool  // rsp changes in the function body
	hasFramePointer        bool  // rbp is the frame pointer
	localBytes             int64 // of local variables and spill slots
	isFramePointerOptional bool  // only the options request a frame pointer, so an empty frame omits it
	hasCanary              bool
	base                   x86.Reg // the base register of slot addresses

	// Set by instruction selection.
	adjustsStack bool // a call, a check or an outgoing argument uses the stack at rsp, which disables the red zone
	canary       ir.SlotID
	isSlotUsed   []bool // by slot

	// Set by layOutFrame.
	savedRegs          []x86.Reg // in push order, without the frame pointer
	size               int32     // the bytes that the prologue subtracts from rsp after the pushes
	localAreaOffset    int32     // from base to the lowest spill slot
	canUseRSPForSpills bool      // a spill slot may be addressed from rsp instead of rbp
	slotOffsets        []int64   // from the lowest spill slot
	spillOffsets       []int32
	colorer            stackColorer
}

const (
	stackAlign  = 16
	redZoneSize = 128
	pageSize    = 4096
	// maxUnrolledProbes limits the pages that a prologue probes without a loop. The loop needs a frame pointer.
	maxUnrolledProbes = 8
	maxFrameSize      = math.MaxInt32 - 2*maxSymbolOffset
)

// getReservedRegs returns the stack pointer, the base register and any frame pointer.
func (fr *frame) getReservedRegs() regalloc.RegSet {
	set := makeRegSet(x86.RSP) | makeRegSet(fr.base)
	if fr.hasFramePointer {
		set |= makeRegSet(x86.RBP)
	}
	return set
}

func (fr *frame) markSlotUsed(id ir.SlotID) {
	for int(id) >= len(fr.isSlotUsed) {
		fr.isSlotUsed = append(fr.isSlotUsed, false)
	}
	fr.isSlotUsed[id] = true
}

// getPushedSize returns the distance from the CFA to the last saved register.
func (fr *frame) getPushedSize() int32 {
	n := 1 + len(fr.savedRegs)
	if fr.hasFramePointer {
		n++
	}
	return int32(8 * n)
}

// isEmpty reports whether the prologue has no instructions.
func (fr *frame) isEmpty() bool { return fr.getPushedSize() == 8 && fr.size == 0 }

// planFrame selects the frame pointer, the base register and stack realignment, which determine the allocatable
// registers.
func (s *selector) planFrame() {
	f, fr := s.f, &s.frame
	fr.outgoingArgsSize, fr.callAlign, fr.adjustsStack = 0, stackAlign, false
	for i := range f.Calls {
		sig := f.Calls[i].Sig
		fr.outgoingArgsSize, fr.callAlign = max(fr.outgoingArgsSize, sig.StackSize), max(fr.callAlign, sig.StackAlign)
	}
	fr.align, fr.isSlotUsed = fr.callAlign, grow.Zeroed(fr.isSlotUsed, len(f.Slots))
	total := fr.outgoingArgsSize
	for i := range f.Slots {
		fr.align, total = max(fr.align, f.Slots[i].Align), total+f.Slots[i].Size
		fr.isSlotUsed[i] = !s.optimize // unused variables remain visible in a debugger
	}
	fr.outgoingArgsSize = alignUp(fr.outgoingArgsSize, int64(fr.align))
	fr.isRealigned = fr.align > stackAlign || f.RealignStack
	fr.hasDynamicAlloca = s.containsOp[ir.Alloca] || s.containsOp[ir.StackRestore]
	fr.hasCanary = s.needsStackProtector()
	needsPointer := fr.hasDynamicAlloca || fr.isRealigned || s.containsOp[ir.FrameAddr] || f.Options.Has(codegen.CallsMcount) ||
		s.f.Options.Has(codegen.StackClashProtection) && total > maxUnrolledProbes*pageSize
	fr.isFramePointerOptional = !needsPointer && !f.Options.Has(codegen.OmitFramePointer) && !f.Naked && !s.isRBPRequested()
	fr.hasFramePointer = needsPointer || fr.isFramePointerOptional
	switch {
	case fr.hasDynamicAlloca && fr.isRealigned:
		fr.base = x86.Reg((calleeSaved&^regalloc.RegSet(f.Reserved)&^(1<<x86.R12-1) | 1<<x86.R15).First())
	case fr.hasFramePointer && !fr.isRealigned:
		fr.base = x86.RBP
	default:
		fr.base = x86.RSP
	}
}

// isRBPRequested reports whether a global register variable or an asm statement uses rbp.
func (s *selector) isRBPRequested() bool {
	requested := s.f.Reserved
	for _, asm := range s.f.Asms {
		requested |= asm.Clobbers
		for _, o := range asm.Operands {
			if o.Kind == ir.AsmFixed && o.Reg == ir.RBP {
				return true
			}
		}
	}
	return requested&(1<<ir.RBP) != 0
}

// layOutFrame assigns the offsets of all stack objects and computes the frame size, after register allocation.
func (m *machineFunc) layOutFrame(allocation *regalloc.Result) {
	fr := &m.frame
	fr.savedRegs = fr.savedRegs[:0]
	for set := allocation.UsedCalleeSaved | makeRegSet(fr.base)&calleeSaved&^makeRegSet(x86.RBP); set != 0; set &= set - 1 {
		fr.savedRegs = append(fr.savedRegs, x86.Reg(set.First()))
	}
	locals := fr.assignSpillOffsets(allocation.Slots)
	fr.slotOffsets = grow.Zeroed(fr.slotOffsets, len(m.f.Slots))
	fr.colorer.reset(m.f)
	for _, arrays := range [...]bool{false, true} { // arrays are adjacent to the canary
		locals = fr.colorer.assignOffsets(m.f, fr.slotOffsets, locals, func(id ir.SlotID) bool {
			return fr.isSlotUsed[id] && m.f.Slots[id].Array == arrays && !(fr.hasCanary && id == fr.canary)
		})
	}
	if fr.hasCanary {
		fr.slotOffsets[fr.canary] = alignUp(locals, 8)
		locals = fr.slotOffsets[fr.canary] + 8
	}
	if fr.isFramePointerOptional && locals == 0 && len(fr.savedRegs) == 0 && !fr.adjustsStack && len(m.asms) == 0 && m.areParametersInIncomingRegs(allocation) {
		fr.hasFramePointer, fr.base = false, x86.RSP
	}
	fr.localBytes = locals
	size, pushed := fr.outgoingArgsSize+locals, int64(fr.getPushedSize())
	switch {
	case size > maxFrameSize:
		m.reportError(m.f.Pos, "total size of local objects exceeds the maximum of %d bytes", maxFrameSize)
	case fr.isRealigned:
		size = alignUp(size, int64(fr.align))
	case size > 0 || fr.adjustsStack || fr.hasDynamicAlloca || len(m.asms) > 0 && fr.hasFramePointer:
		size = alignUp(pushed+size, stackAlign) - pushed
	}
	fr.size, fr.localAreaOffset = int32(size), int32(fr.outgoingArgsSize)
	inRedZone := size <= redZoneSize && !fr.adjustsStack && !fr.hasDynamicAlloca && !fr.isRealigned && !m.opts.NoRedZone
	if fr.base == x86.RBP {
		fr.localAreaOffset -= fr.size + fr.getPushedSize() - 16
	} else if inRedZone {
		fr.localAreaOffset -= fr.size
	}
	if inRedZone {
		fr.size = 0
	}
	// An asm statement may change rsp, and the debug locations of optimized code use a single base register.
	fr.canUseRSPForSpills = fr.base == x86.RBP && !fr.hasDynamicAlloca && len(m.asms) == 0 && !m.optimize
	if m.f.Naked {
		if locals > 0 {
			m.reportError(m.f.Pos, "naked function '%s' cannot have local variables on the stack", m.f.Global.Name)
		}
		fr.savedRegs, fr.size = fr.savedRegs[:0], 0
	}
}

// areParametersInIncomingRegs reports whether every parameter is assigned to its incoming register. Only then may an
// unoptimized function have no prologue, because gdb then sets its breakpoint at the first instruction.
func (m *machineFunc) areParametersInIncomingRegs(allocation *regalloc.Result) bool {
	if m.optimize {
		return true
	}
	if len(allocation.Moves) > 0 && allocation.Moves[0].Before <= m.bodyStart {
		return false
	}
	return !slices.ContainsFunc(m.ra.Insts[1:m.bodyStart], func(in regalloc.Inst) bool { return in.Flags&regalloc.Omit == 0 })
}

func (fr *frame) assignSpillOffsets(sizes []uint8) (end int64) {
	fr.spillOffsets = fr.spillOffsets[:0]
	for _, size := range sizes {
		end = alignUp(end, int64(min(size, stackAlign)))
		fr.spillOffsets = append(fr.spillOffsets, int32(end))
		end += int64(size)
	}
	return end
}

// getSpillAddress returns the address of the spill slot loc that has the shortest encoding. The slots of the most
// used variables come first, and so are nearest to rsp.
func (fr *frame) getSpillAddress(loc regalloc.Loc) x86.Mem {
	mem := fr.getSpillAddressFromBase(loc)
	if fromRSP := mem.Disp + fr.size + fr.getPushedSize() - 16; fr.canUseRSPForSpills && mem.Disp < math.MinInt8 && fromRSP <= math.MaxInt8 {
		return x86.BaseMem(x86.RSP, fromRSP)
	}
	return mem
}

func (fr *frame) getSpillAddressFromBase(loc regalloc.Loc) x86.Mem {
	return x86.BaseMem(fr.base, fr.localAreaOffset+fr.spillOffsets[loc.Slot()])
}

// eliminateFrameIndex replaces the base frameIndexBase or incomingArgsBase of mem by a register and an offset.
func (fr *frame) eliminateFrameIndex(mem *x86.Mem) {
	switch {
	case mem.Base == frameIndexBase:
		mem.Base, mem.Disp, mem.Ref = fr.base, mem.Disp+fr.localAreaOffset+int32(fr.slotOffsets[mem.Ref]), 0
	case fr.hasFramePointer:
		mem.Base, mem.Disp = x86.RBP, mem.Disp+16
	default:
		mem.Base, mem.Disp = x86.RSP, mem.Disp+fr.size+fr.getPushedSize()
	}
}
