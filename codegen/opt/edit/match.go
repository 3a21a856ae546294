package edit

import (
	"zcc/codegen/ir"
)

// IsConstant reports whether v is a constant of any kind, which includes fixed addresses and Undef.
func (e *Editor) IsConstant(v ir.Value) bool { return e.Insts[v].Block == ir.NoBlock }

// AsConst returns the bits of v, and whether v is a scalar constant.
func (e *Editor) AsConst(v ir.Value) (int64, bool) {
	in := &e.Insts[v]
	return in.Imm, in.Op == ir.Const
}

// EqualsConst reports whether v is the scalar constant n.
func (e *Editor) EqualsConst(v ir.Value, n int64) bool {
	return e.Insts[v].Op == ir.Const && e.Insts[v].Imm == n
}

// AsGlobal returns the global of which v is the address, with no offset, or nil.
func (e *Editor) AsGlobal(v ir.Value) *ir.Global {
	if in := &e.Insts[v]; in.Op == ir.GlobalAddr && in.Offset() == 0 {
		return e.Refs[in.Index()].Global
	}
	return nil
}

// MatchConstOperand reports whether v is op(x, n) for a constant n.
func (e *Editor) MatchConstOperand(v ir.Value, op ir.Op) (x ir.Value, n int64, ok bool) {
	in := &e.Insts[v]
	if in.Op != op || e.Insts[in.Args[1]].Op != ir.Const {
		return ir.None, 0, false
	}
	return in.Args[0], e.Insts[in.Args[1]].Imm, true
}

// SplitAddend returns v as the sum of a value and a constant, which may be zero.
func (e *Editor) SplitAddend(v ir.Value) (ir.Value, int64) {
	if x, n, ok := e.MatchConstOperand(v, ir.Add); ok {
		return x, n
	}
	if in := &e.Insts[v]; (in.Op == ir.SlotAddr || in.Op == ir.GlobalAddr) && in.Offset() != 0 {
		offset := int64(in.Offset())
		return e.Intern(in.Op, ir.I64, ir.PackImm(in.Index(), 0)), offset
	}
	return v, 0
}

// SplitFactor returns v as the product of a value and a constant, which may be one.
func (e *Editor) SplitFactor(v ir.Value) (ir.Value, int64) {
	if x, n, ok := e.MatchConstOperand(v, ir.Mul); ok {
		return x, n
	}
	if x, n, ok := e.MatchConstOperand(v, ir.Shl); ok {
		return x, 1 << (n & (e.TypeOf(v).Bits() - 1))
	}
	return v, 1
}

// MatchStep reports whether next is phi plus a constant, and returns the constant.
func (e *Editor) MatchStep(phi, next ir.Value) (int64, bool) {
	if in := &e.Insts[next]; in.Op == ir.Add && e.Resolve(in.Args[0]) == phi {
		return e.AsConst(e.Resolve(in.Args[1]))
	}
	return 0, false
}

// HasNoSignedWrap reports whether v has the NoSignedWrap flag.
func (e *Editor) HasNoSignedWrap(v ir.Value) bool { return e.Insts[v].Flags&ir.NoSignedWrap != 0 }

// maxOffset bounds the displacements that are folded into addresses, so that a symbol plus one of them
// stays within range of a 32-bit relocation.
const maxOffset = 1 << 24

// IsSmallOffset reports whether n may be folded into an address.
func IsSmallOffset(n int64) bool { return -maxOffset < n && n < maxOffset }

// IsWordSize reports whether size is that of an integer load or store.
func IsWordSize(size int64) bool { return size == 1 || size == 2 || size == 4 || size == 8 }

// AccessOfSize returns the type and access with which to load or store an integer of a word size.
func AccessOfSize(size int64) (ir.Type, ir.Access) {
	switch size {
	case 1:
		return ir.I32, ir.U8
	case 2:
		return ir.I32, ir.U16
	case 4:
		return ir.I32, ir.FullWidth
	}
	return ir.I64, ir.FullWidth
}

// IntTypeFor returns the integer type that is as wide as a scalar type.
func IntTypeFor(t ir.Type) ir.Type {
	if t.Size() == 4 {
		return ir.I32
	}
	return ir.I64
}

// IsMustAlias reports whether in is a non-volatile Load or Store of exactly the bytes that store
// writes, with the same type.
func (e *Editor) IsMustAlias(in, store *ir.Inst) bool {
	t := in.Type
	if in.Op == ir.Store {
		t = e.TypeOf(in.Args[1])
	} else if in.Op != ir.Load {
		return false
	}
	return in.Args[0] == store.Args[0] && in.Offset() == store.Offset() && in.Flags&ir.Volatile == 0 &&
		t == e.TypeOf(store.Args[1]) && in.Access().Size(t) == store.Access().Size(t)
}
