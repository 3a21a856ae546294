package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/libc"
)

// maxReturnPathLength bounds the instructions between a tail call and the return.
const maxReturnPathLength = 96

// A returnPath is the straight-line code from a call to a Return. It decides whether the returned values
// are the call's results, byte by byte: small records and narrow integers are split and recombined along the path.
type returnPath struct {
	*edit.Editor
	call, ret ir.Value
	steps     []pathStep
	budget    int
}

// A pathStep is an instruction on the path. For a Phi, incoming is its operand for the edge taken.
type pathStep struct{ inst, incoming ir.Value }

// A byteOrigin is the source of a byte: byte index of value, or the constant zero if value is None.
type byteOrigin struct {
	value ir.Value
	index int64
}

// isRemovableBeforeReturn reports whether an instruction has no effect that is observable after the return.
func isRemovableBeforeReturn(f *ir.Func, in *ir.Inst) bool {
	switch {
	case in.Flags&ir.Volatile != 0:
		return false
	case in.Op == ir.Store:
		return f.Insts[in.Args[0]].Op == ir.SlotAddr
	}
	return in.Op.Is(ir.Pure|ir.Lifetime) || in.Op == ir.Result || in.Op == ir.Phi || in.Op == ir.Load
}

// traceToReturn follows the instructions after a call through jumps, and reports whether they reach a Return.
func (p *returnPath) traceToReturn(e *edit.Editor, call ir.Value, insts []ir.Value, predIndex []int32) bool {
	p.Editor, p.call, p.steps = e, call, p.steps[:0]
	edge := int32(-1)
	for blockCount := 0; blockCount < maxReturnPathLength && len(p.steps)+len(insts) <= 2*maxReturnPathLength; blockCount++ {
		last := insts[len(insts)-1]
		for _, v := range insts[:len(insts)-1] {
			step := pathStep{inst: v}
			if !isRemovableBeforeReturn(&e.Func, &e.Insts[v]) {
				return false
			} else if e.Insts[v].Op == ir.Phi {
				step.incoming = e.Operands(v)[edge]
			}
			p.steps = append(p.steps, step)
		}
		if in := &e.Insts[last]; in.Op != ir.Jump {
			p.ret = last
			return in.Op == ir.Return
		}
		b := e.Insts[last].Block
		insts, edge = e.Blocks[e.Blocks[b].Succs[0]].Insts, predIndex[b]
	}
	return false
}

// returnsCallResults reports whether each result register already holds the corresponding operand of the Return.
func (p *returnPath) returnsCallResults() bool {
	info := &p.Calls[p.Insts[p.call].Imm]
	callee, returned := info.Sig, p.Operands(p.ret)
	// The caller pops exactly the results that its own signature puts on the x87 stack.
	if (callee.ReturnsF80() || p.Sig.ReturnsF80()) && (callee.ReturnsF80() != p.Sig.ReturnsF80() || len(callee.Results) != len(p.Sig.Results)) {
		return false
	}
	p.budget = 16 * maxReturnPathLength
	for i, v := range returned {
		piece := &p.Sig.Results[i]
		size := int64(piece.Width)
		if size == 0 {
			size = int64(piece.Type.Size())
		}
		for index := range size {
			source := p.findByteOrigin(v, index)
			switch in := &p.Insts[source.value]; {
			case in.Op == ir.Undef:
			case source.value == ir.None || source.index != index:
				return false
			case in.Op == ir.Result && in.Args[0] == p.call && callee.Results[in.Imm].Reg == piece.Reg:
			case !p.returnsFirstArgument(info) || source.value != p.Operands(p.call)[1] || callee.Results[0].Reg != piece.Reg:
				return false
			}
		}
	}
	return true
}

// returnsFirstArgument reports whether the call's result is its first argument: the address of a result
// in memory, or the destination of a function such as memcpy.
func (p *returnPath) returnsFirstArgument(info *ir.CallInfo) bool {
	if info.Sig.ReturnsInMemory {
		return true
	}
	g := p.AsGlobal(p.Operands(p.call)[0])
	if g == nil || info.Traits&ir.CallLibrary == 0 || len(info.Sig.Results) == 0 || len(info.Sig.Params) == 0 {
		return false
	}
	callee, _ := libc.Lookup(g.Name)
	return callee.Is(libc.ReturnsFirstArgument)
}

// findByteOrigin follows the byte of v with the given index back through the instructions on the path.
func (p *returnPath) findByteOrigin(v ir.Value, index int64) byteOrigin {
	self, in := byteOrigin{v, index}, &p.Insts[v]
	position := p.findStep(v)
	if p.budget--; position < 0 || p.budget < 0 {
		if in.Op == ir.Const && index < 8 && byte(in.Imm>>(8*index)) == 0 {
			return byteOrigin{}
		}
		return self
	}
	x, y := in.Args[0], in.Args[1]
	switch in.Op {
	case ir.Phi:
		return p.findByteOrigin(p.steps[position].incoming, index)
	case ir.Load:
		return p.findStoredByte(position, self)
	case ir.Trunc, ir.Bitcast:
		if index < int64(p.TypeOf(x).Size()) {
			return p.findByteOrigin(x, index)
		}
	case ir.Zext8, ir.Zext16, ir.Zext32, ir.Sext8, ir.Sext16, ir.Sext32:
		if width, isSigned := getExtensionInfo(in.Op); index < width {
			return p.findByteOrigin(x, index)
		} else if !isSigned {
			return byteOrigin{}
		}
	case ir.Cmp:
		if index > 0 {
			return byteOrigin{}
		}
		if in.Cond() == ir.Ne && p.EqualsConst(y, 0) && p.isBoolResult(x) {
			return p.findByteOrigin(x, 0)
		}
	case ir.And:
		if mask, ok := p.AsConst(y); ok && byte(mask>>(8*index)) == 0 {
			return byteOrigin{}
		} else if ok && byte(mask>>(8*index)) == 0xff {
			return p.findByteOrigin(x, index)
		}
	case ir.Or:
		if a, b := p.findByteOrigin(x, index), p.findByteOrigin(y, index); a.value == ir.None {
			return b
		} else if b.value == ir.None {
			return a
		}
	case ir.Shl, ir.Shr, ir.Sar:
		size := int64(in.Type.Size())
		count, ok := p.AsConst(y)
		if !ok || count%8 != 0 || count < 0 || count >= 8*size {
			break
		}
		if in.Op == ir.Shl {
			count = -count
		}
		if index += count / 8; 0 <= index && index < size {
			return p.findByteOrigin(x, index)
		} else if in.Op != ir.Sar {
			return byteOrigin{}
		}
	}
	return self
}

// findStep returns the position of v on the path, or -1.
func (p *returnPath) findStep(v ir.Value) int {
	return slices.IndexFunc(p.steps, func(s pathStep) bool { return s.inst == v })
}

// isBoolResult reports whether v is the zero-extended result of a call that returns _Bool.
func (p *returnPath) isBoolResult(v ir.Value) bool {
	for index := int64(1); index < int64(p.TypeOf(v).Size()); index++ {
		if p.findByteOrigin(v, index).value != ir.None {
			return false
		}
	}
	low := p.findByteOrigin(v, 0)
	in := &p.Insts[low.value]
	return p.Calls[p.Insts[p.call].Imm].ReturnsBool && in.Op == ir.Result && in.Args[0] == p.call && low.index == 0
}

// getExtensionInfo returns the operand width of an extension in bytes, and whether it extends the sign.
func getExtensionInfo(op ir.Op) (width int64, isSigned bool) {
	switch op {
	case ir.Zext8, ir.Sext8:
		return 1, op == ir.Sext8
	case ir.Zext16, ir.Sext16:
		return 2, op == ir.Sext16
	}
	return 4, op == ir.Sext32
}

// findStoredByte follows a byte of the Load at position to the latest Store of it on the path.
func (p *returnPath) findStoredByte(position int, loaded byteOrigin) byteOrigin {
	load := &p.Insts[loaded.value]
	if loaded.index >= int64(load.Access().Size(load.Type)) {
		if load.Access().IsSigned() {
			return loaded
		}
		return byteOrigin{}
	}
	address := &p.Insts[load.Args[0]]
	for v := load.Args[0]; address.Op == ir.Phi && p.findStep(v) >= 0; address = &p.Insts[v] {
		v = p.steps[p.findStep(v)].incoming
	}
	if address.Op != ir.SlotAddr {
		return loaded
	}
	offset := int64(address.Offset()) + int64(load.Offset()) + loaded.index
	for _, step := range slices.Backward(p.steps[:position]) {
		store := &p.Insts[step.inst]
		if store.Op != ir.Store || p.Insts[store.Args[0]].Index() != address.Index() {
			continue
		}
		index := offset - int64(p.Insts[store.Args[0]].Offset()) - int64(store.Offset())
		if 0 <= index && index < int64(store.Access().Size(p.TypeOf(store.Args[1]))) {
			return p.findByteOrigin(store.Args[1], index)
		}
	}
	return loaded
}
