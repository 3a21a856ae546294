package ir

// Bits returns the width of an integer type.
func (t Type) Bits() int64 { return int64(t.Size()) * 8 }

// Wrap truncates n to the integer type t and sign-extends it, which is the canonical form of a Const.
func (t Type) Wrap(n int64) int64 {
	if t == I32 {
		return int64(int32(n))
	}
	return n
}

// ZeroExtend truncates n to the integer type t and zero-extends it.
func (t Type) ZeroExtend(n int64) uint64 {
	if t == I32 {
		return uint64(uint32(n))
	}
	return uint64(n)
}

// AllOnes returns the largest unsigned value of an integer type.
func (t Type) AllOnes() uint64 { return t.ZeroExtend(-1) }

// MaxSigned returns the largest signed value of an integer type.
func (t Type) MaxSigned() int64 { return int64(t.AllOnes() >> 1) }

// MinSigned returns the smallest signed value of an integer type.
func (t Type) MinSigned() int64 { return ^t.MaxSigned() }

var extensionOps = [...]Op{S8: Sext8, U8: Zext8, S16: Sext16, U16: Zext16, S32: Sext32, U32: Zext32}

// ExtensionOp returns the op that extends a value as a load with this access does, or Nop for FullWidth.
func (a Access) ExtensionOp() Op { return extensionOps[a] }

// IsEquality reports whether c is Eq or Ne.
func (c Cond) IsEquality() bool { return c == Eq || c == Ne }

// IsUnsigned reports whether c is an unsigned integer ordering.
func (c Cond) IsUnsigned() bool { return c == ULt || c == ULe || c == UGt || c == UGe }

// ToUnsigned returns the unsigned counterpart of a signed integer ordering, and otherwise c.
func (c Cond) ToUnsigned() Cond {
	return [...]Cond{Eq, Ne, ULt, UGe, UGt, ULe, ULt, UGe, UGt, ULe}[c]
}

// ToSigned returns the signed counterpart of an unsigned integer ordering, and otherwise c.
func (c Cond) ToSigned() Cond { return [...]Cond{Eq, Ne, Lt, Ge, Gt, Le, Lt, Ge, Gt, Le}[c] }
