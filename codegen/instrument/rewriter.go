package instrument

import (
	"strings"

	"zcc/codegen/ir"
)

// A rewriter rebuilds a function in layout order, so that a pass can emit instructions and blocks
// between the existing instructions.
type rewriter struct {
	*ir.Builder
	runtime    RuntimeResolver
	oldOrder   []ir.BlockID
	signatures map[signatureKey]*ir.Signature
}

func makeRewriter(builder *ir.Builder, runtime RuntimeResolver) rewriter {
	return rewriter{Builder: builder, runtime: runtime, signatures: map[signatureKey]*ir.Signature{}}
}

// rewriteBlocks calls rewrite with each block open and empty. It must emit the block's instructions, with
// the terminator last.
func (r *rewriter) rewriteBlocks(rewrite func(id ir.BlockID, old ir.Block)) {
	r.oldOrder, r.Order = append(r.oldOrder[:0], r.Order...), r.Order[:0]
	for _, id := range r.oldOrder {
		old := r.Blocks[id]
		r.Freq = old.Freq
		r.StartBlock(id)
		rewrite(id, old)
		r.EndBlock(old.Succs...)
	}
}

// emitLeadingInsts emits the instructions that must start a block, and returns the others.
func (r *rewriter) emitLeadingInsts(insts []ir.Value) []ir.Value {
	for ; r.Insts[insts[0]].Op.Is(ir.Pinned); insts = insts[1:] {
		r.Reemit(insts[0])
	}
	return insts
}

// emitIf emits the code of body, to run if cond is not zero.
func (r *rewriter) emitIf(cond ir.Value, body func()) {
	then, end, freq := r.NewBlock(), r.NewBlock(), r.Freq
	r.EmitBranch(cond, ir.Unlikely, then, end)
	r.Freq = 0
	r.StartBlock(then)
	body()
	r.Freq = freq
	r.StartBlock(end)
}

func (r *rewriter) newI32(n int64) ir.Value { return r.NewConst(ir.I32, n) }
func (r *rewriter) newI64(n int64) ir.Value { return r.NewConst(ir.I64, n) }

func (r *rewriter) newAddress(ref ir.Ref) ir.Value {
	return r.NewConstantOperand(ir.GlobalAddr, ir.I64, ir.PackImm(r.InternRef(ref), 0))
}

func (r *rewriter) emitOffset(address ir.Value, offset int64) ir.Value {
	if offset == 0 {
		return address
	}
	return r.EmitBinary(ir.Add, address, r.newI64(offset))
}

// A signatureKey has the types of a runtime function's result and parameters, padded with Void.
type signatureKey struct {
	result ir.Type
	params [len(integerArgumentRegs)]ir.Type
}

var integerArgumentRegs = [...]ir.Reg{ir.RDI, ir.RSI, ir.RDX, ir.RCX, ir.R8}

func (r *rewriter) getSignature(result ir.Type, args []ir.Value) *ir.Signature {
	key := signatureKey{result: result}
	for i, arg := range args {
		key.params[i] = r.Insts[arg].Type
	}
	if sig := r.signatures[key]; sig != nil {
		return sig
	}
	sig := new(ir.Signature)
	for _, t := range key.params[:len(args)] {
		if t.IsFloat() {
			sig.Params = append(sig.Params, ir.ArgLocation{Type: t, Reg: ir.XMM0 + ir.Reg(sig.VectorRegs)})
			sig.VectorRegs++
		} else {
			sig.Params = append(sig.Params, ir.ArgLocation{Type: t, Reg: integerArgumentRegs[sig.IntRegs]})
			sig.IntRegs++
		}
	}
	if result != ir.Void {
		sig.Results = []ir.ArgLocation{{Type: result, Reg: ir.RAX}}
	}
	r.signatures[key] = sig
	return sig
}

// emitCall emits a call of a runtime function that returns an integer of type result, or Void.
func (r *rewriter) emitCall(name string, result ir.Type, args ...ir.Value) ir.Value {
	var buffer [1 + len(integerArgumentRegs)]ir.Value
	operands := append(append(buffer[:0], r.newAddress(r.runtime.GetRuntimeRef(name, ir.Function))), args...)
	r.Calls = append(r.Calls, ir.CallInfo{Sig: r.getSignature(result, args), Traits: ir.CallNoThrow})
	return r.EmitVariadic(ir.Call, ir.Void, int64(len(r.Calls)-1), operands)
}

func (r *rewriter) callRuntime(name string, args ...ir.Value) { r.emitCall(name, ir.Void, args...) }

// getCalleeName returns the symbol that a Call or Invoke calls directly, or "".
func (r *rewriter) getCalleeName(call *ir.Inst) string {
	if callee := &r.Insts[r.Args(call)[0]]; callee.Op == ir.GlobalAddr {
		return r.Refs[callee.Index()].Global.Name
	}
	return ""
}

// preventInlineExpansion prevents the optimizer from expanding a call of a string function inline, where
// neither the runtime's interceptor nor a check would detect its accesses.
func (r *rewriter) preventInlineExpansion(call *ir.Inst) {
	info := &r.Calls[call.Imm]
	if info.Traits&ir.CallLibrary == 0 {
		return
	}
	name := r.getCalleeName(call)
	for _, prefix := range [...]string{"mem", "str", "stp", "bcmp", "bcopy", "bzero"} {
		if strings.HasPrefix(name, prefix) {
			info.Traits &^= ir.CallLibrary
		}
	}
}
