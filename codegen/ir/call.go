package ir

import (
	"slices"

	"zcc/diag"
	"zcc/source"
)

// A Reg is a machine register that the ABI or the source specifies. The order is: general registers by hardware
// encoding, vector registers, x87 stack registers.
type Reg uint8

// The registers.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	XMM0
	ST0     = XMM0 + 16
	ST1     = ST0 + 1
	OnStack = ST0 + 8
)

// A RegSet has a bit for each general and vector register.
type RegSet uint64

// An ArgLocation is the register or stack location of one part of an argument or result.
type ArgLocation struct {
	Type Type
	Reg  Reg
	// ByValue marks an object that is copied to the stack (LLVM's byval). The caller's operand is its address, and
	// the callee's parameter is the address of the copy.
	ByValue  bool
	Restrict bool // a restrict-qualified pointer, or the hidden address of a result in memory
	// Width is the number of bytes of a result that the caller may use, or 0 for all of Type.
	Width  uint8
	Offset int64 // from the start of the stack arguments, if Reg is OnStack
	Size   int64 // if ByValue
}

// A Signature lists the locations of a call's arguments and results, and is immutable. A call's signature includes
// the variadic arguments; a definition's has only the named parameters.
type Signature struct {
	Params     []ArgLocation
	Results    []ArgLocation
	StackSize  int64 // of the arguments on the stack, a multiple of 8
	StackAlign int32 // of the stack arguments; values below 16 mean 16
	IntRegs    uint8 // number of general registers that Params use
	VectorRegs uint8
	// ReturnsInMemory is set if the first parameter is the address of the result, and is returned.
	ReturnsInMemory bool
	Variadic        bool // or without a prototype: the caller puts VectorRegs in al
}

// FitsArgumentsOf reports whether the stack arguments of s fit in the incoming argument area of caller.
func (s *Signature) FitsArgumentsOf(caller *Signature) bool {
	return s.StackSize <= caller.StackSize && s.StackAlign <= max(caller.StackAlign, 16)
}

// CallInfo describes a Call or an Invoke.
type CallInfo struct {
	Sig    *Signature
	Traits CallTraits
	// ReturnsBool is set if the low byte of the result is 0 or 1.
	ReturnsBool bool
	// MustTail is set if it is an error not to emit the call as a jump.
	MustTail bool
	// AllocSize holds the indices of the one or two operands whose product is the size of the returned
	// block, padded with 0.
	AllocSize  [2]uint8
	Diagnostic *DeferredDiagnostic // or nil
}

// ExceptionIndex returns the Imm of the Result that is the exception object of an Invoke.
func (c *CallInfo) ExceptionIndex() int64 { return int64(len(c.Sig.Results)) }

// A DeferredDiagnostic is the diagnostic of an error or warning attribute. It is reported only if the call remains
// after optimization.
type DeferredDiagnostic struct {
	Message      *diag.Message
	Pos          source.Pos
	Callee, Text string
}

// Report reports the diagnostic to r.
func (c *DeferredDiagnostic) Report(r *diag.Reporter) { r.Report(c.Message, c.Pos, c.Callee, c.Text) }

// CollectDiagnostics returns the deferred diagnostics of the calls that remain in f.
func (f *Func) CollectDiagnostics() (list []*DeferredDiagnostic) {
	if !slices.ContainsFunc(f.Calls, func(call CallInfo) bool { return call.Diagnostic != nil }) {
		return nil
	}
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			if in := &f.Insts[v]; in.Op.Is(Calls) && f.Calls[in.Imm].Diagnostic != nil {
				list = append(list, f.Calls[in.Imm].Diagnostic)
			}
		}
	}
	return list
}

// CallTraits are the function attributes of a callee.
type CallTraits uint8

const (
	CallConst        CallTraits = 1 << iota // neither reads nor writes memory
	CallPure                                // writes no memory
	CallNoReturn                            // an Unreachable follows
	CallReturnsTwice                        // as setjmp does
	CallCold                                // is rarely executed
	CallLibrary                             // is the C library's function of that name
	CallNoThrow                             // never unwinds, and so needs no landing pad
	CallNoCFCheck                           // the target of an indirect call need not be marked for branch tracking
)
