package amd64

import (
	"math"
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Expression tree formation for tree-covering instruction selection, comparable to GCC's temporary expression
// replacement (TER). The selector walks each block forward and matches trees: a load as a memory operand, an
// addition as an addressing mode, a comparison as the flags of a branch. This backward pass forms the trees
// independently of any pattern. It defers an instruction to its user wherever that is safe. The user then either
// folds it, or selects it into a register that the user chooses.
//
//	v1 = load p; v2 = add x, v1; store q, v2    =>    store q, (add x, (load p))

// A selectionMode specifies at which point a value is selected.
type selectionMode uint8

const (
	selectAtEachUse selectionMode = iota // recomputed by each user, as constants are
	selectAtUse                          // deferred to its only user
	selectAtDef                          // at its own position, as the root of a tree
	selectNever
)

// A valueInfo is the selector's state for an ir.Value.
type valueInfo struct {
	reg      vreg
	useCount int32
	// lastUsePosition is the position of the last tree that reads the value, or unboundedPosition.
	lastUsePosition int32
	mode            selectionMode
	flags           valueFlags
}

// valueFlags summarize the uses and the state of a value.
type valueFlags uint8

const (
	usedInOtherBlock  valueFlags = 1 << iota // or by a phi
	usedInHotterBlock                        // with a higher frequency than the defining block
	usedInRegister                           // by an instruction that cannot fold it
	// zeroExtended marks an I32 that has a Zext32 user. Its defining instruction clears the upper half implicitly,
	// so one 64-bit register holds both values.
	zeroExtended
	hasIncrement // a phi that has an increment; see findIncrements
	isSelected   // a selectAtDef value whose instruction has been emitted
)

const (
	unboundedPosition = math.MaxInt32
	// maxFoldDistance bounds how far an instruction is deferred, and therefore the size of a tree.
	maxFoldDistance = 24
)

// findReachableBlocks lists in s.order the blocks that are reachable from the entry or from an address-taken
// label.
func (s *selector) findReachableBlocks() {
	f := s.f
	s.isReachable = grow.Zeroed(s.isReachable, len(f.Blocks))
	worklist := append(s.order[:0], ir.Entry)
	if len(f.Labels) > 0 {
		for _, b := range f.Order {
			if f.Blocks[b].Label != nil {
				worklist = append(worklist, b)
			}
		}
	}
	for len(worklist) > 0 {
		b := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		if !s.isReachable[b] {
			s.isReachable[b] = true
			worklist = append(worklist, f.Blocks[b].Succs...)
		}
	}
	for _, b := range f.Order {
		if s.isReachable[b] {
			worklist = append(worklist, b)
		}
	}
	s.order = worklist
}

// countUses computes the use count and the flags of each value, and s.containsOp.
func (s *selector) countUses() {
	f := s.f
	s.values = grow.Zeroed(s.values, len(f.Insts))
	s.containsOp = [ir.NumOps]bool{}
	values := s.values
	for _, b := range s.order {
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			s.containsOp[in.Op] = true
			for k, a := range f.Args(in) {
				arg, state := &f.Insts[a], &values[a]
				state.useCount++
				if arg.Block != b || in.Op == ir.Phi {
					state.lastUsePosition = unboundedPosition
					state.flags |= usedInOtherBlock
				}
				if in.Op == ir.Sext32 && s.isNonNegative(arg) {
					in.Op = ir.Zext32
				}
				if in.Op == ir.Zext32 {
					s.markZeroExtended(a)
				}
				if s.optimize && arg.Block != ir.NoBlock {
					state.flags |= s.classifyUse(arg, in, k)
				}
			}
		}
	}
}

// isNonNegative reports whether the sign bit of in, an I32, is known to be zero from that instruction alone.
func (s *selector) isNonNegative(in *ir.Inst) bool {
	if in.Op != ir.And && in.Op != ir.Shr {
		return in.Op == ir.Zext8 || in.Op == ir.Zext16
	}
	n, isConst := s.matchIntConst(in.Args[1])
	return isConst && (in.Op == ir.And && n >= 0 || in.Op == ir.Shr && n&31 != 0)
}

// markZeroExtended sets the zeroExtended flag of v if its instruction permits. A phi always does, because its
// copies can zero-extend.
func (s *selector) markZeroExtended(v ir.Value) {
	in, state := &s.f.Insts[v], &s.values[v]
	if state.flags&zeroExtended != 0 || !clearsUpperHalf[in.Op] && in.Op != ir.Phi {
		return
	}
	state.flags |= zeroExtended
	if in.Op == ir.Phi {
		for _, a := range s.f.Args(in) {
			s.markZeroExtended(a)
		}
	}
}

// clearsUpperHalf holds the operations whose last selected instruction has the size of the result, so that an I32
// is implicitly zero-extended.
var clearsUpperHalf = [ir.NumOps]bool{
	ir.Load: true, ir.Add: true, ir.Sub: true, ir.Mul: true, ir.UDiv: true, ir.URem: true, ir.UMulHigh: true,
	ir.And: true, ir.Or: true, ir.Xor: true, ir.Neg: true, ir.Not: true,
	ir.Shl: true, ir.Shr: true, ir.Sar: true, ir.Rotl: true, ir.Rotr: true,
	ir.Clz: true, ir.Ctz: true, ir.Popcount: true, ir.Bswap: true,
	ir.Sext8: true, ir.Zext8: true, ir.Sext16: true, ir.Zext16: true, ir.Cmp: true, ir.Select: true,
}

// classifyUse returns the flags for the use of def as operand k of user: whether user is hotter, and whether it
// cannot fold def.
func (s *selector) classifyUse(def, user *ir.Inst, k int) (flags valueFlags) {
	if s.f.Blocks[user.Block].Freq > s.f.Blocks[def.Block].Freq {
		flags = usedInHotterBlock
	}
	folds := false
	switch def.Op {
	case ir.Cmp, ir.FCmp, ir.Overflows:
		folds = k == 0 && (user.Op == ir.Branch || user.Op == ir.Select)
	case ir.Add, ir.ThreadAddr:
		folds = k == 0 && (user.Op == ir.Load || user.Op == ir.Store || user.Op == ir.Prefetch || user.Op == ir.CheckAccess)
	case ir.Shl, ir.Mul:
		folds = user.Op == ir.Add && s.getScale(def) != 0
	}
	if !folds {
		flags |= usedInRegister
	}
	return flags
}

// markFoldableValues sets the selectionMode of each value. It walks backward, so that users are decided before
// their operands.
func (s *selector) markFoldableValues() {
	f, values := s.f, s.values
	s.nextSetVar = grow.Zeroed(s.nextSetVar, len(f.Vars))
	for i := range s.nextSetVar {
		s.nextSetVar[i] = unboundedPosition - 1
	}
	// Variables are in memory, and sanitizer checks would each reload the pointer that they share with an access.
	loadsVariablesOnce := !s.optimize && s.opts.Debug == codegen.DebugFull && f.Options.Sanitizers != 0
	position, nextEffect, debugLoc := int32(len(f.Insts)), int32(0), ir.DebugLocID(0)
	for _, b := range slices.Backward(s.order) {
		for _, v := range slices.Backward(f.Blocks[b].Insts) {
			in, state := &f.Insts[v], &values[v]
			position--
			selectedAt := position
			if in.Loc != debugLoc && !s.optimize {
				// Deferring an instruction out of its scope would drop the line entries of an inlined body.
				if f.DebugLocs[in.Loc].Scope != f.DebugLocs[debugLoc].Scope {
					nextEffect = position
				}
				debugLoc = in.Loc
			}
			switch {
			case in.Op == ir.SetVar:
				if x := &values[in.Args[0]]; x.useCount > 1 && x.lastUsePosition <= s.nextSetVar[in.Imm] && x.flags&zeroExtended == 0 && s.isVariableIncrement(v) {
					x.useCount, x.lastUsePosition = 1, 0 // later users read the variable instead
				}
				state.mode, s.nextSetVar[in.Imm] = selectAtDef, position
			case in.HasSideEffect():
				state.mode, nextEffect = selectAtDef, position
			case state.useCount == 0:
				state.mode = selectNever
				for _, a := range f.Args(in) {
					values[a].useCount--
				}
				continue
			case in.Op == ir.GetVar:
				// Users read the variable's register directly, unless it is assigned before the last use.
				if state.lastUsePosition > s.nextSetVar[in.Imm] || loadsVariablesOnce && state.useCount > 1 {
					state.mode = selectAtDef
				}
			case state.useCount == 1 && state.lastUsePosition <= min(nextEffect, position+maxFoldDistance) && s.canSelectAtUse(in):
				state.mode, selectedAt = selectAtUse, state.lastUsePosition
			case s.isFreeToRecompute(in, state):
				selectedAt = unboundedPosition
			default:
				state.mode = selectAtDef
			}
			for k, a := range f.Args(in) {
				values[a].lastUsePosition = max(values[a].lastUsePosition, selectedAt)
				if arg := &f.Insts[a]; (arg.Type == ir.F80 || arg.Op == ir.FCmp) && s.mayIncreaseX87Depth(arg, in, k) {
					values[a].lastUsePosition = unboundedPosition
				}
			}
		}
	}
}

// mayIncreaseX87Depth reports whether arg, if folded as operand k of user, might be evaluated while the x87 stack
// holds another value. Excluding such operands keeps every tree within the eight stack registers.
func (s *selector) mayIncreaseX87Depth(arg, user *ir.Inst, k int) bool {
	if arg.Op == ir.FCmp {
		return user.Op != ir.Branch && s.getType(arg.Args[0]) == ir.F80
	}
	return k > 0 && arg.Op != ir.Load
}

// isVariableIncrement reports whether the SetVar set completes "++x" or a similar update: it directly follows an
// Add or Sub whose first operand is the same variable.
func (s *selector) isVariableIncrement(set ir.Value) bool {
	in := &s.f.Insts[set]
	sum := &s.f.Insts[in.Args[0]]
	if in.Args[0] != set-1 || sum.Op != ir.Add && sum.Op != ir.Sub || s.optimize {
		return false
	}
	old := &s.f.Insts[sum.Args[0]]
	return old.Op == ir.GetVar && old.Imm == in.Imm
}

func (s *selector) canSelectAtUse(in *ir.Inst) bool {
	switch in.Op {
	case ir.Load:
		return true
	case ir.FloatToInt, ir.FloatConv:
		return s.getType(in.Args[0]) != ir.F80 // otherwise it might run while the x87 stack is in use
	case ir.Bitcast:
		return in.Type != s.getType(in.Args[0]) // otherwise it is a hoisted constant, which needs its own register
	case ir.ThreadAddr:
		return s.f.Refs[in.Index()].Access != ir.GeneralDynamic
	}
	return in.Op.Is(ir.Pure)
}

// isFreeToRecompute reports whether each user can recompute in at no more cost than reading a register.
func (s *selector) isFreeToRecompute(in *ir.Inst, state *valueInfo) bool {
	switch in.Op {
	case ir.Trunc, ir.Result:
		return true
	case ir.Zext32:
		return s.values[in.Args[0]].flags&zeroExtended != 0
	case ir.Param:
		location := &s.f.Sig.Params[in.Imm]
		return location.ByValue || location.Type == ir.F80
	}
	if !s.optimize || state.flags&usedInRegister != 0 {
		return false
	}
	if in.Op == ir.ThreadAddr {
		return s.f.Refs[in.Index()].Access == ir.LocalExec
	}
	if s.getType(in.Args[0]) == ir.F80 {
		return false
	}
	// Recomputation extends the live ranges of the operands, so across blocks one register operand is preferred to
	// two.
	switch {
	case s.needsNoRegister(in.Args[0]) || s.needsNoRegister(in.Args[1]):
		return true
	case state.flags&usedInHotterBlock != 0:
		return false
	}
	return in.Op != ir.Add || state.useCount == 1 || state.flags&usedInOtherBlock == 0
}

func (s *selector) needsNoRegister(v ir.Value) bool {
	op := s.f.Insts[v].Op
	return op == ir.Const || op == ir.SlotAddr
}
