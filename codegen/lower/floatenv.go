package lower

import "zcc/codegen/ir"

// constrainFloatOperations orders the instructions from first on with respect to accesses to the floating-point
// environment (C17 7.6.1). Arithmetic becomes volatile, and calls lose const and pure: functions such as rint and
// __divtf3 also read the rounding mode and raise exceptions.
func (f *funcLowerer) constrainFloatOperations(first ir.Value) {
	for v := first; int(v) < len(f.Insts); v++ {
		switch in := &f.Insts[v]; {
		case in.Op == ir.Call:
			f.Calls[in.Imm].Traits &^= ir.CallConst | ir.CallPure
		case in.Op.Is(ir.FloatEnv), in.Op == ir.Intrinsic:
			in.Flags |= ir.Volatile
		}
	}
}
