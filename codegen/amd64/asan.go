package amd64

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// AddressSanitizer's shadow memory check. It is one instruction for the register allocator, with one scratch
// register: it splits no block, and its report call clobbers nothing because it does not return.
//
//	checkaccess v1 (8 bytes at 16)   =>   lea 16(%rbx), %rax; shr $3, %rax; cmpb $0, 0x7fff8000(%rax); jne stub
//	                                      ...
//	                                stub: lea 16(%rbx), %rdi; call __asan_report_load8

// reportFunctions is indexed by ir.CheckWrite, and by the base 2 logarithm of the size or rangeReport.
var reportFunctions = [2][rangeReport + 1]ir.Global{{
	{Name: "__asan_report_load1", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_load2", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_load4", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_load8", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_load_n", Index: -1, Kind: ir.Function},
}, {
	{Name: "__asan_report_store1", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_store2", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_store4", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_store8", Index: -1, Kind: ir.Function},
	{Name: "__asan_report_store_n", Index: -1, Kind: ir.Function},
}}

const rangeReport = 4

// A shadowStub is the out-of-line code for a test that has found a non-zero shadow byte.
type shadowStub struct {
	label, resumeLabel x86.Label
	debugLoc           ir.DebugLocID
	address            x86.Mem // of the access
	scratchReg         x86.Reg
	kind               ir.CheckKind
	size               int32
	probeOffset        int32 // of the tested byte in the access
}

func (s *selector) selectCheckAccess(in *ir.Inst) {
	address, scratch := s.selectAccessAddress(in), s.newReg(ir.I64)
	if address.mem.Kind&(x86.FS|x86.GS) != 0 { // lea ignores the segment
		address = newBaseOperand(s.getReg(in.Args[0])).addOffset(in.Offset())
	}
	out := s.beginInst(opCheckAccess, 8)
	out.Form, out.R[0], out.Mem = x86.FormRM, s.addRegOperand(scratch, regalloc.EarlyClobber), s.addMemOperand(&address)
	out.Imm = ir.PackImm(in.Index(), int32(in.Aux))
	s.endInst()
	s.frame.adjustsStack = true
}

func (e *emitter) emitCheckAccess(i int32) {
	in := e.insts[i]
	e.rewriteOperands(&in, i)
	stub := shadowStub{debugLoc: e.debugLoc, address: in.Mem, scratchReg: in.R[0], kind: ir.CheckKind(in.Imm), size: int32(in.Imm >> 32)}
	e.emitShadowTest(stub)
	for stub.kind&ir.CheckRange != 0 && stub.probeOffset < stub.size-1 {
		stub.probeOffset = min(stub.probeOffset+ir.MinRedzoneSize, stub.size-1)
		e.emitShadowTest(stub)
	}
}

// getProbeSize returns the number of bytes that one test of the access covers.
func (stub *shadowStub) getProbeSize() int32 {
	if stub.kind&ir.CheckRange != 0 {
		return 1
	}
	return stub.size
}

func (e *emitter) emitShadowTest(stub shadowStub) {
	e.emitAddress(stub.scratchReg, stub.address, stub.probeOffset)
	e.emitRegImm(x86.SHR, stub.scratchReg, ir.ShadowScale)
	e.appendInst(x86.CMP, x86.FormMI, 1).Mem = x86.BaseMem(stub.scratchReg, ir.ShadowOffset)
	stub.label = e.newLabel()
	e.emitCondJump(x86.CondNE, stub.label)
	if stub.getProbeSize() < ir.ShadowGranule {
		stub.resumeLabel = e.newLabel()
		e.defineLabel(stub.resumeLabel)
	}
	e.shadowStubs = append(e.shadowStubs, stub)
}

func (e *emitter) emitAddress(dst x86.Reg, mem x86.Mem, offset int32) {
	if mem.Disp += offset; mem.Kind == x86.Plain && mem.Scale == 0 && mem.Disp == 0 {
		e.emitRegReg(x86.MOV, 8, dst, mem.Base)
		return
	}
	in := e.appendInst(x86.LEA, x86.FormRM, 8)
	in.R[0], in.Mem = dst, mem
}

// emitShadowStubs emits the stubs after the function's last block.
func (e *emitter) emitShadowStubs() {
	var symbols [2][rangeReport + 1]x86.Sym // plus one
	e.fixUpCFI(true)
	for i := range e.shadowStubs {
		stub := &e.shadowStubs[i]
		if e.opts.TracksLocations() && stub.debugLoc != e.debugLoc {
			e.emitDebugLoc(stub.debugLoc)
		}
		e.defineLabel(stub.label)
		if stub.getProbeSize() < ir.ShadowGranule {
			e.emitPartialGranuleTest(stub)
		}
		e.emitAddress(x86.RDI, stub.address, 0)
		direction, report := stub.kind&ir.CheckWrite, bits.TrailingZeros32(uint32(stub.size))
		if stub.kind&ir.CheckRange != 0 {
			report = rangeReport
			e.emitRegImm(x86.MOV, x86.RSI, stub.size)
		}
		symbol := &symbols[direction][report]
		if *symbol == 0 {
			*symbol = e.code.AddSym(&reportFunctions[direction][report]) + 1
		}
		call := e.appendInst(x86.CALL, x86.FormSym, 8)
		call.Mem.Ref = int32(*symbol - 1)
	}
	e.appendInst(x86.UD2, x86.FormNone, 0) // keeps the last return address inside the function
	e.shadowStubs = e.shadowStubs[:0]
}

// emitPartialGranuleTest resumes if the last byte of the probe is among the addressable bytes of its granule. A
// function with adjustsStack set keeps nothing in the red zone, so the shadow byte is saved there.
func (e *emitter) emitPartialGranuleTest(stub *shadowStub) {
	shadowByte := x86.BaseMem(x86.RSP, -1)
	emitByteOp := func(op x86.Op, form x86.Form, mem x86.Mem) {
		in := e.appendInst(op, form, 1)
		in.R[0], in.Mem = stub.scratchReg, mem
	}
	emitByteOp(x86.MOV, x86.FormRM, x86.BaseMem(stub.scratchReg, ir.ShadowOffset))
	emitByteOp(x86.MOV, x86.FormMR, shadowByte)
	e.emitAddress(stub.scratchReg, stub.address, stub.probeOffset)
	e.emitRegImm(x86.AND, stub.scratchReg, ir.ShadowGranule-1)
	if size := stub.getProbeSize(); size > 1 {
		e.emitRegImm(x86.ADD, stub.scratchReg, size-1)
	}
	emitByteOp(x86.CMP, x86.FormRM, shadowByte)
	e.emitCondJump(x86.CondL, stub.resumeLabel)
}
