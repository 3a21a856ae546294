package constfold

import (
	"testing"

	"zcc/codegen/ir"
)

func TestEvaluateInt(t *testing.T) {
	for _, c := range []struct {
		op             ir.Op
		aux            uint8
		t              ir.Type
		x, y, expected int64
	}{
		{ir.Shr, 0, ir.I32, -8, 33, 0x7ffffffc},
		{ir.Sar, 0, ir.I64, -8, 1, -4},
		{ir.Rotl, 0, ir.I32, -0x7fffffff, 4, 0x18},
		{ir.UDiv, 0, ir.I32, -2, 2, 0x7fffffff},
		{ir.SRem, 0, ir.I64, -7, 2, -1},
		{ir.SMulHigh, 0, ir.I64, -1, 5, -1},
		{ir.UMulHigh, 0, ir.I32, -1, 5, 4},
		{ir.Clz, 0, ir.I32, 1, 0, 31},
		{ir.Bswap, 0, ir.I32, 0x01020304, 0, 0x04030201},
		{ir.Cmp, uint8(ir.ULt), ir.I32, 1, -1, 1},
		{ir.Cmp, uint8(ir.Lt), ir.I32, 1, -1, 0},
		{ir.Cmp, uint8(ir.UGe), ir.I64, -2, -1, 0},
		{ir.Overflows, uint8(ir.SignedMul), ir.I32, 1 << 16, 1 << 15, 1},
		{ir.Overflows, uint8(ir.SignedMul), ir.I32, -1 << 16, 1 << 15, 0},
	} {
		if actual, _ := EvaluateInt(&ir.Inst{Op: c.op, Aux: c.aux}, c.t, c.x, c.y); c.t.Wrap(actual) != c.expected {
			t.Errorf("%s.%s %d %d = %d, expected %d", c.op, c.t, c.x, c.y, actual, c.expected)
		}
	}
}
