package ir

import (
	"fmt"
	"slices"
)

// The IR verifier. It checks block structure, predecessor lists, SSA dominance and operand types.
//
//	v2 = add.i32 v1 1L   =>   b0: v2 = add.i32 v1 1L: invalid operand or result types

// Verify returns an error for the first IR invariant that f violates. Preds are checked if any block has them.
// Unreachable blocks are allowed.
func Verify(f *Func) error {
	c := verifier{Func: *f, position: make([]int32, len(f.Insts))}
	for _, check := range []func() error{c.checkBlocks, c.checkPreds, c.checkInsts, c.checkLifetimes} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// A verifier works on a shallow copy of the function, so that it can set Preds.
type verifier struct {
	Func
	position []int32 // by value: its index in its block, plus one
	dom      DomTree
}

func (c *verifier) checkBlocks() error {
	if len(c.Order) == 0 || c.Order[0] != Entry {
		return fmt.Errorf("the entry block is not first")
	}
	listed := make([]bool, len(c.Blocks))
	for _, b := range c.Order {
		if listed[b] || len(c.Blocks[b].Insts) == 0 {
			return fmt.Errorf("b%d is empty or listed twice", b)
		}
		listed[b] = true
	}
	from := make([]BlockID, len(c.Blocks)) // by block: the last predecessor visited, plus one
	for _, b := range c.Order {
		block := &c.Blocks[b]
		for i, v := range block.Insts {
			switch in := &c.Insts[v]; {
			case in.Block != b || c.position[v] != 0 || in.Op == Nop || in.Op.Is(Constant):
				return fmt.Errorf("v%d (%s) does not belong in b%d", v, in.Op, b)
			case in.Op.Is(Terminator) != (i == len(block.Insts)-1):
				return fmt.Errorf("b%d must end with its only terminator", b)
			case (in.Op == Phi || in.Op == Param) && i > 0 && c.Insts[block.Insts[i-1]].Op != in.Op:
				return fmt.Errorf("%s: must come first in b%d", c.FormatInst(v), b)
			}
			c.position[v] = int32(i + 1)
		}
		for _, s := range block.Succs {
			if s <= Entry || !listed[s] || from[s] == b+1 {
				return fmt.Errorf("b%d has the invalid or repeated successor b%d", b, s)
			}
			from[s] = b + 1
		}
		if !isValidSuccCount(c.Terminator(b).Op, len(block.Succs)) {
			return fmt.Errorf("%s: wrong number of successors", c.FormatInst(block.Last()))
		}
	}
	return nil
}

func isValidSuccCount(op Op, n int) bool {
	switch op {
	case Jump:
		return n == 1
	case Branch, Invoke:
		return n == 2
	case Switch, AsmGoto:
		return n >= 1
	case IndirectJump:
		return true
	}
	return n == 0
}

func (c *verifier) checkPreds() error {
	preds, hasPreds := make([][]BlockID, len(c.Blocks)), false
	for _, b := range slices.Sorted(slices.Values(c.Order)) {
		hasPreds = hasPreds || len(c.Blocks[b].Preds) > 0
		for _, s := range c.Blocks[b].Succs {
			preds[s] = append(preds[s], b)
		}
	}
	c.Blocks = slices.Clone(c.Blocks)
	for _, b := range c.Order {
		if !hasPreds {
			c.Blocks[b].Preds = preds[b]
		} else if actual := c.Blocks[b].Preds; !slices.Equal(slices.Sorted(slices.Values(actual)), preds[b]) {
			return fmt.Errorf("b%d lists the predecessors %v, but has %v", b, actual, preds[b])
		}
	}
	c.dom.Build(&c.Func)
	return nil
}

func (c *verifier) checkInsts() error {
	for _, b := range c.dom.RPO {
		for _, v := range c.Blocks[b].Insts {
			in := &c.Insts[v]
			violation := c.checkOperands(v)
			if violation == "" && !c.hasValidTypes(in) {
				violation = "invalid operand or result types"
			}
			if violation == "" && (in.Loc < 0 || int(in.Loc) >= len(c.DebugLocs)) {
				violation = fmt.Sprintf("debug location %d is out of range", in.Loc)
			}
			if violation != "" {
				return fmt.Errorf("b%d: %s: %s", b, c.FormatInst(v), violation)
			}
		}
	}
	return nil
}

func (c *verifier) checkOperands(v Value) string {
	in := &c.Insts[v]
	args, block := c.Args(in), &c.Blocks[in.Block]
	if in.Op == Phi && len(args) != len(block.Preds) {
		return "needs an operand for each predecessor"
	}
	if in.Op == Invoke && slices.ContainsFunc(block.Succs, func(s BlockID) bool { return len(c.Blocks[s].Preds) != 1 }) {
		return "must be the only predecessor of its successors"
	}
	if in.Op == Result && c.Insts[args[0]].Op == Invoke {
		invoke := &c.Insts[args[0]]
		succs, isException := c.Blocks[invoke.Block].Succs, in.Imm == c.Calls[invoke.Imm].ExceptionIndex()
		if isException && in.Block != succs[1] || !isException && in.Block != succs[0] {
			return "is not in the successor of its invoke that receives it"
		}
	}
	if in.Op == Result && !c.Insts[args[0]].Op.Is(Terminator) {
		before := block.Insts[max(c.position[v]-2, 0)]
		if before == v || before != args[0] && c.Insts[before].Op != Result {
			return "must follow its call"
		}
	}
	for i, a := range args {
		def := &c.Insts[a]
		switch {
		case def.Op == Const && def.Type == I32 && def.Imm != int64(int32(def.Imm)):
			return fmt.Sprintf("the i32 constant %d is not sign-extended", def.Imm)
		case def.Op.Is(Constant):
		case c.position[a] == 0:
			return fmt.Sprintf("v%d is in no block", a)
		case def.Type == Void && in.Op != Result:
			return fmt.Sprintf("v%d has no value", a)
		case in.Op == Phi:
			if p := block.Preds[i]; c.dom.RPONumber[p] != 0 && !c.dom.Dominates(def.Block, p) {
				return fmt.Sprintf("v%d does not dominate b%d", a, p)
			}
		case !c.dom.Dominates(def.Block, in.Block) || def.Block == in.Block && c.position[a] >= c.position[v]:
			return fmt.Sprintf("v%d does not dominate its use", a)
		}
	}
	return ""
}

func (c *verifier) hasValidTypes(in *Inst) bool {
	args, t := c.Args(in), in.Type
	var types [3]Type
	for i, a := range args[:min(len(args), len(types))] {
		types[i] = c.Insts[a].Type
	}
	x, y, z := types[0], types[1], types[2]
	uniform := !slices.ContainsFunc(args, func(a Value) bool { return !c.Insts[a].Type.IsCompatible(t) })
	if in.Op.Is(Vector) {
		return c.checkVectorTypes(in)
	}
	switch in.Op {
	case Phi:
		return uniform && t != F80
	case Param:
		return in.Block == Entry && int(in.Imm) < len(c.Sig.Params)
	case GetVar:
		return t.IsCompatible(c.Vars[in.Imm].Type)
	case SetVar:
		return x.IsCompatible(c.Vars[in.Imm].Type)
	case Add, Sub, Mul, SDiv, UDiv, SRem, URem, SMulHigh, UMulHigh, Neg, Not, Clz, Ctz, Popcount, Bswap:
		return uniform && t.IsInt()
	case And, Or, Xor:
		return uniform && !t.IsFloat()
	case Shl, Shr, Sar, Rotl, Rotr:
		return t.IsInt() && x == t && y == I32
	case Sext8, Zext8, Sext16, Zext16:
		return t.IsInt() && x == I32
	case Sext32, Zext32:
		return t == I64 && x == I32
	case Trunc:
		return t == I32 && x == I64
	case Cmp, Overflows:
		return t == I32 && x.IsInt() && x == y
	case FCmp:
		return t == I32 && x.IsFloat() && x == y
	case Select:
		return x.IsInt() && t.IsInt() && y == t && z == t
	case FAdd, FSub, FMul, FDiv, FMin, FMax, FNeg, FAbs, Sqrt:
		return uniform && t.IsFloat()
	case IntToFloat:
		return t.IsFloat() && x.IsInt()
	case FloatToInt:
		return t.IsInt() && x.IsFloat()
	case FloatConv:
		return t.IsFloat() && x.IsFloat()
	case Load:
		return x == I64 && isValidAccess(in.Access(), t)
	case Store:
		return x == I64 && isValidAccess(in.Access(), y) && !in.Access().IsSigned()
	case Copy:
		return x == I64 && y == I64
	case Zero, Prefetch, CheckAccess, Alloca, StackRestore, VaStart, IndirectJump, AtomicSwap, AtomicAdd, AtomicCAS,
		BuiltinSetjmp, BuiltinLongjmp:
		return x == I64
	case AtomicCASPair:
		return t == I32 && len(args) == 4 && x == I64 && y == I64 && z == I64 && c.Insts[args[3]].Type == I64
	case Check:
		return x.IsInt() && y.IsInt() && z.IsInt()
	case CheckPointer:
		return x == I64
	case Branch, Switch:
		return x.IsInt()
	case Call, Invoke:
		return x == I64 && c.matchesLocations(args[1:], c.Calls[in.Imm].Sig.Params)
	case Return:
		return len(args) == 0 || c.matchesLocations(args, c.Sig.Results)
	}
	return true
}

func isValidAccess(a Access, t Type) bool {
	return t != Void && (a == FullWidth || t.IsInt() && a.Size(t) < t.Size())
}

func (c *verifier) matchesLocations(args []Value, locations []ArgLocation) bool {
	return slices.EqualFunc(args, locations, func(a Value, p ArgLocation) bool { return p.ByValue || c.Insts[a].Type.IsCompatible(p.Type) })
}
