package ir

// Constant folding of binary integer operations.
//
//	v1 = shl.i32 3 4   =>   48

// FoldBinary evaluates op on two constants of the integer type t. It handles addition, subtraction,
// multiplication, division, remainder, bitwise operations, shifts and rotates, and fails for other ops and for
// division by zero. The result is not truncated to t.
func FoldBinary(op Op, t Type, x, y int64) (int64, bool) {
	width := int64(8 * t.Size())
	count, unsigned := y&(width-1), uint64(x)<<(64-width)>>(64-width)
	switch op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case SDiv, SRem, UDiv, URem:
		return foldDivision(op, x, y, unsigned, uint64(y)<<(64-width)>>(64-width))
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << count, true
	case Shr:
		return int64(unsigned >> count), true
	case Sar:
		return x >> count, true
	case Rotl:
		return int64(unsigned<<count | unsigned>>(width-count)), true
	case Rotr:
		return int64(unsigned>>count | unsigned<<(width-count)), true
	}
	return 0, false
}

// FoldCompare evaluates the integer predicate c on two constants. Sign extension preserves their unsigned order.
func FoldCompare(c Cond, x, y int64) bool {
	if c.IsUnsigned() {
		c, x, y = c.ToSigned(), x^I64.MinSigned(), y^I64.MinSigned()
	}
	return [...]bool{Eq: x == y, Ne: x != y, Lt: x < y, Ge: x >= y, Gt: x > y, Le: x <= y}[c]
}

func foldDivision(op Op, x, y int64, ux, uy uint64) (int64, bool) {
	switch {
	case y == 0:
		return 0, false
	case op == SDiv:
		return x / y, true
	case op == SRem:
		return x % y, true
	case op == UDiv:
		return int64(ux / uy), true
	}
	return int64(ux % uy), true
}
