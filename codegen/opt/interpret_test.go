package opt

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
)

// An interpreter is an interpreter for integer IR, with which tests compare a function and its optimized form.
type interpreter struct {
	f                    *ir.Func
	values               []int64
	vars                 []int64
	memory               map[int64]byte
	hasUndefinedBehavior bool // the function had undefined behavior
}

const (
	slotBase   = 1 << 40
	slotStride = 1 << 12
)

// An executionResult is the observable behavior of a call.
type executionResult struct {
	Result int64
	Memory map[int64]byte
}

// interpretFunction runs f. Memory begins as a fixed function of its address.
func interpretFunction(f *ir.Func, args ...int64) (result executionResult, defined bool) {
	m := interpreter{f: f, values: make([]int64, len(f.Insts)), vars: make([]int64, len(f.Vars)), memory: map[int64]byte{}}
	for v := range f.Insts {
		switch in := &f.Insts[v]; in.Op {
		case ir.Const:
			m.values[v] = in.Imm
		case ir.Param:
			m.values[v] = in.Type.Wrap(args[in.Imm])
		case ir.SlotAddr:
			m.values[v] = slotBase + slotStride*int64(in.Index()) + int64(in.Offset())
		}
	}
	from, b := ir.NoBlock, ir.Entry
	for f.Terminator(b).Op != ir.Return {
		from, b = b, m.runBlock(from, b)
	}
	m.runBlock(from, b)
	for address, content := range m.memory {
		if address >= slotBase || content == getInitialByte(address) {
			delete(m.memory, address)
		}
	}
	return executionResult{m.values[f.Args(f.Terminator(b))[0]], m.memory}, !m.hasUndefinedBehavior
}

func getInitialByte(address int64) byte { return byte(uint64(address) * edit.HashMultiplier >> 56) }

func (m *interpreter) runBlock(from, b ir.BlockID) ir.BlockID {
	block, phis := &m.f.Blocks[b], m.f.Phis(b)
	var incoming []int64
	for _, phi := range phis {
		incoming = append(incoming, m.values[m.f.Args(m.f.Inst(phi))[slices.Index(block.Preds, from)]])
	}
	for i, v := range block.Insts[:len(block.Insts)-1] {
		if in := m.f.Inst(v); i < len(phis) {
			m.values[v] = incoming[i]
		} else if in.Op != ir.Param {
			m.values[v] = in.Type.Wrap(m.runInst(in))
		}
	}
	switch last := m.f.Terminator(b); last.Op {
	case ir.Return:
		return ir.NoBlock
	case ir.Branch:
		return block.Succs[constfold.FromBool(m.values[last.Args[0]] == 0)]
	}
	return block.Succs[0]
}

func (m *interpreter) runInst(in *ir.Inst) int64 {
	x, y := m.values[in.Args[0]], m.values[in.Args[1]]
	switch in.Op {
	case ir.GetVar:
		return m.vars[in.Imm]
	case ir.SetVar:
		m.vars[in.Imm] = x
		return 0
	case ir.Select:
		return m.values[in.Args[1+constfold.FromBool(x == 0)]]
	case ir.Bitcast:
		return x
	case ir.Load:
		return m.runLoad(in, x+int64(in.Offset()))
	case ir.Store:
		for i := range int64(in.Access().Size(m.f.Inst(in.Args[1]).Type)) {
			m.memory[x+int64(in.Offset())+i] = byte(y >> (8 * i))
		}
		return 0
	}
	t := m.f.Inst(in.Args[0]).Type
	result, ok := constfold.EvaluateInt(in, t, x, y)
	kind := map[ir.Op]ir.OverflowOp{ir.Add: ir.SignedAdd, ir.Sub: ir.SignedSub, ir.Mul: ir.SignedMul}[in.Op]
	if !ok || in.Flags&ir.NoSignedWrap != 0 && constfold.Overflows(kind, t, x, y) ||
		(in.Op == ir.SDiv || in.Op == ir.SRem) && x == t.MinSigned() && y == -1 {
		m.hasUndefinedBehavior = true
	}
	return result
}

func (m *interpreter) runLoad(in *ir.Inst, address int64) (n int64) {
	for i := range int64(in.Access().Size(in.Type)) {
		content, ok := m.memory[address+i]
		if !ok {
			content = getInitialByte(address + i)
		}
		n |= int64(content) << (8 * i)
	}
	if in.Access() != ir.FullWidth {
		return constfold.ExtensionOf(in.Access().ExtensionOp()).Apply(n)
	}
	return n
}
