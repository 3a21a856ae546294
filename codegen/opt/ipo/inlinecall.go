package ipo

import (
	"slices"
	"strconv"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/internal/grow"
)

// A calleeCloner implements inline expansion: it replaces a call by a clone of the callee's body.
//
//	b0: v2 = call @f v1              b0: jump -> b1
//	    v3 = result.i32 v2 #0   =>   b1: v4 = add.i32 v1 1; jump -> b2
//	    return v3                    b2: v3 = phi.i32 b1:v4; return v3
type calleeCloner struct {
	*edit.Editor
	graph  *CallGraph
	caller *Node

	valueMap       []ir.Value // by value of the callee
	arguments      []ir.Value
	returns        []ir.Value // the cloned Return instructions
	returnedValues []ir.Value
	blockOrder     []ir.BlockID
	invokes        []inlinedInvoke
	lastBlocks     []ir.BlockID // by original block that has been split: its last part, plus one
	// The callee's slots whose lifetimes start at its entry, and those that end at its returns.
	startedSlots, endedSlots []int64
}

// maxEndMarkers, divided by n, bounds the slots that end at the nth return of an inlined body.
const maxEndMarkers = 1024

// tableOffsets are where the callee's tables begin in the caller's.
type tableOffsets struct {
	block                        ir.BlockID
	site                         ir.DebugLocID
	scope                        ir.ScopeID
	slots, calls, asms, switches int64
	locals                       int32
}

// inlineCalls inlines each call for which selectBody returns a body, and reports whether there was any.
func (c *calleeCloner) inlineCalls(selectBody func(call ir.Value) *ir.Func) bool {
	changed := false
	c.blockOrder = append(c.blockOrder[:0], c.Order...)
	c.lastBlocks = grow.Zeroed(c.lastBlocks, len(c.Blocks))
	c.Order, c.invokes = c.Order[:0], c.invokes[:0]
	for _, b := range c.blockOrder {
		c.Order = append(c.Order, b)
		last, pad := c.Blocks[b].Last(), ir.NoBlock
		var invoked *ir.Func
		if c.Insts[last].Op == ir.Invoke {
			if invoked = selectBody(last); invoked != nil {
				pad = c.convertInvokeToCall(last)
			}
		}
		current, insts, succs, start := b, c.Blocks[b].Insts, c.Blocks[b].Succs, 0
		for i, v := range insts {
			c.Insts[v].Block = current
			if c.Insts[v].Op != ir.Call {
				continue
			}
			callee := invoked
			if v != last {
				callee = selectBody(v)
			}
			if callee == nil {
				continue
			}
			firstIndex := len(c.Order)
			next := c.inlineCallSite(v, callee, insts[i+1:])
			if v == last {
				c.invokes = append(c.invokes, inlinedInvoke{pad, firstIndex, len(c.Order) - 1})
			}
			c.Blocks[current].Insts = insts[start : i+1 : i+1]
			current, start = next, i+1
		}
		if current != b {
			c.Blocks[current].Insts, c.Blocks[current].Succs = insts[start:], succs
			c.lastBlocks[b], changed = current+1, true
		}
	}
	// An edge that left a split block now leaves its last part.
	for _, b := range c.blockOrder {
		for i, pred := range c.Blocks[b].Preds {
			if c.lastBlocks[pred] != 0 {
				c.Blocks[b].Preds[i] = c.lastBlocks[pred] - 1
			}
		}
	}
	for _, invoke := range c.invokes {
		c.connectLandingPad(invoke)
	}
	return changed
}

// inlineCallSite turns a call into a jump to a clone of the callee. It returns the continuation block,
// which is to begin with the instructions that followed the call.
func (c *calleeCloner) inlineCallSite(call ir.Value, callee *ir.Func, following []ir.Value) ir.BlockID {
	from, site := c.Insts[call].Block, c.Insts[call].Loc
	c.arguments = append(c.arguments[:0], c.Operands(call)[1:]...)
	base := c.importTables(callee, site)
	c.mapValues(callee, base)
	c.importBindings(callee, site, base)
	next := base.block + ir.BlockID(len(callee.Blocks))
	c.Blocks = append(c.Blocks, make([]ir.Block, len(callee.Blocks)+1)...)
	c.Blocks[next].Freq = c.Blocks[from].Freq
	c.returns = c.returns[:0]
	c.limitSlotLifetimes(base.slots)
	for _, b := range callee.Order {
		c.cloneBlock(callee, b, base)
		c.Blocks[base.block+b].Freq = callee.Blocks[b].Freq * c.Blocks[from].Freq
	}
	c.Order = append(c.Order, next)
	c.Insts[call] = ir.Inst{Op: ir.Jump, Block: from, Loc: site}
	c.Blocks[from].Succs = c.NewEdges(base.block)

	for _, v := range following {
		if c.Insts[v].Op != ir.Result {
			break
		}
		c.replaceResult(v)
	}
	for _, v := range c.returns {
		b := c.Insts[v].Block
		c.SetJump(b, next)
		c.Blocks[next].Preds = append(c.Blocks[next].Preds, b)
	}
	c.Blocks[base.block].Preds = c.NewEdges(from)
	return next
}

// limitSlotLifetimes limits the lifetimes of the slots from index first on to the inlined body. No slot of a
// function that calls setjmp is scoped.
func (c *calleeCloner) limitSlotLifetimes(first int64) {
	c.startedSlots, c.endedSlots = c.startedSlots[:0], c.endedSlots[:0]
	for id := first; id < int64(len(c.Slots)); id++ {
		switch slot := &c.Slots[id]; {
		case c.CallsSetjmp:
			slot.Scoped = false
		case slot.Size > 0:
			if c.endedSlots = append(c.endedSlots, id); !slot.Scoped {
				slot.Scoped, c.startedSlots = true, append(c.startedSlots, id)
			}
		}
	}
}

// importTables appends the callee's tables to the caller's.
func (c *calleeCloner) importTables(callee *ir.Func, call ir.DebugLocID) tableOffsets {
	base := tableOffsets{
		block: ir.BlockID(len(c.Blocks)), site: ir.DebugLocID(len(c.DebugLocs)), scope: ir.ScopeID(len(c.Scopes)),
		slots: int64(len(c.Slots)), calls: int64(len(c.Calls)),
		asms: int64(len(c.Asms)), switches: int64(len(c.Switches)), locals: int32(len(c.Locals)),
	}
	c.Calls, c.Asms = append(c.Calls, callee.Calls...), append(c.Asms, callee.Asms...)
	c.Switches = append(c.Switches, callee.Switches...)
	for range callee.Labels {
		c.Labels = append(c.Labels, c.newLabel())
	}
	if len(callee.Files) > len(c.Files) {
		c.Files = callee.Files
	}
	c.Scopes = append(c.Scopes, ir.Scope{Parent: c.DebugLocs[call].Scope, Inlined: callee.Global, CallLoc: call})
	for _, scope := range callee.Scopes[1:] {
		scope.Parent, scope.CallLoc = scope.Parent+base.scope, scope.CallLoc+base.site
		c.Scopes = append(c.Scopes, scope)
	}
	for _, site := range callee.DebugLocs {
		site.Scope += base.scope
		c.DebugLocs = append(c.DebugLocs, site)
	}
	c.Slots = append(c.Slots, callee.Slots...)
	for _, local := range callee.Locals {
		if local.Scope += base.scope; local.Storage == ir.InSlot {
			local.Index += int32(base.slots)
		}
		c.Locals = append(c.Locals, local)
	}
	return base
}

// mapValues fills valueMap. The instructions are copied with their operands not yet remapped.
func (c *calleeCloner) mapValues(callee *ir.Func, base tableOffsets) {
	c.valueMap = grow.Zeroed(c.valueMap, len(callee.Insts))
	for v := 1; v < len(callee.Insts); v++ {
		switch in := &callee.Insts[v]; in.Op {
		case ir.Const, ir.Undef:
			c.valueMap[v] = c.Intern(in.Op, in.Type, in.Imm)
		case ir.WideConst:
			c.valueMap[v] = c.WideConst(in.Type, callee.WideConsts[in.Imm])
		case ir.GlobalAddr:
			c.valueMap[v] = c.Intern(in.Op, in.Type, ir.PackImm(c.importRef(callee, in.Index()), in.Offset()))
		case ir.SlotAddr:
			c.valueMap[v] = c.Intern(in.Op, in.Type, in.Imm+base.slots<<32)
		case ir.Param:
			c.valueMap[v] = c.arguments[in.Imm]
			if piece := callee.Sig.Params[in.Imm]; piece.ByValue {
				align := max(callee.Sig.StackAlign, 16)
				slot := c.NewSlot(ir.Slot{Size: piece.Size, Align: align})
				c.valueMap[v] = c.SlotAddress(slot)
			}
		default:
			c.valueMap[v] = c.NewInst(*in)
		}
	}
}

// importRef returns the caller's index for one of the callee's Refs. Each clone of a label has a distinct address,
// although nothing can jump to it.
func (c *calleeCloner) importRef(callee *ir.Func, index uint32) uint32 {
	ref := callee.Refs[index]
	if i := slices.Index(callee.Labels, ref.Global); i >= 0 {
		ref.Global = c.Labels[len(c.Labels)-len(callee.Labels)+i]
	}
	return c.InternRef(ref)
}

func (c *calleeCloner) cloneBlock(callee *ir.Func, b ir.BlockID, base tableOffsets) {
	block := &callee.Blocks[b]
	c.BeginList(base.block + b)
	if b == ir.Entry {
		c.CurrentLoc = base.site
		for _, id := range c.startedSlots {
			c.Emit(ir.Inst{Op: ir.LifetimeStart, Imm: id})
		}
	}
	for _, old := range block.Insts {
		v, original := c.valueMap[old], &callee.Insts[old]
		if original.Op == ir.Param {
			if piece := callee.Sig.Params[original.Imm]; piece.ByValue && piece.Size > 0 {
				c.CurrentLoc = base.site
				c.Emit(ir.Inst{Op: ir.Copy, Args: [3]ir.Value{v, c.arguments[original.Imm]}, Imm: piece.Size})
			}
			continue
		}
		in := &c.Insts[v]
		in.Block, in.Loc = c.ListBlock, in.Loc+base.site
		if in.Op.Is(ir.Variadic) {
			c.SetArgs(in, callee.Args(original))
		}
		args := c.Args(in)
		for i, a := range args {
			args[i] = c.valueMap[a]
		}
		switch in.Op {
		case ir.ThreadAddr:
			in.Imm = ir.PackImm(c.InternRef(callee.Refs[in.Index()]), in.Offset())
		case ir.Call, ir.Invoke:
			in.Imm += base.calls
		case ir.Asm, ir.AsmGoto:
			in.Imm += base.asms
		case ir.LifetimeStart, ir.LifetimeEnd:
			in.Imm += base.slots
		case ir.Switch:
			in.Imm += base.switches
		case ir.Return:
			c.returns = append(c.returns, v)
			c.CurrentLoc = in.Loc
			for _, id := range c.endedSlots[:min(len(c.endedSlots), maxEndMarkers/len(c.returns))] {
				c.Emit(ir.Inst{Op: ir.LifetimeEnd, Imm: id})
			}
		}
		c.List = append(c.List, v)
	}
	c.CommitList()
	remapEdges := func(blocks []ir.BlockID) []ir.BlockID {
		edges := c.NewEdges(blocks...)
		for i := range edges {
			edges[i] += base.block
		}
		return edges
	}
	c.Blocks[c.ListBlock].Succs, c.Blocks[c.ListBlock].Preds = remapEdges(block.Succs), remapEdges(block.Preds)
	c.Order = append(c.Order, c.ListBlock)
}

// replaceResult turns a Result of the call into a phi of the values that the callee returns.
func (c *calleeCloner) replaceResult(v ir.Value) {
	result := c.Insts[v]
	c.returnedValues = c.returnedValues[:0]
	for _, ret := range c.returns {
		if values := c.Operands(ret); len(values) > 0 {
			c.returnedValues = append(c.returnedValues, values[result.Imm])
		} else {
			c.returnedValues = append(c.returnedValues, c.Undef(result.Type))
		}
	}
	in := ir.Inst{Op: ir.Phi, Type: result.Type, Loc: result.Loc}
	c.SetArgs(&in, c.returnedValues)
	c.Insts[v] = in
}

// newLabel creates a label symbol. Until inlining ends, all such symbols share the index after the
// unit's last.
func (c *calleeCloner) newLabel() *ir.Global {
	name := ".LO" + strconv.Itoa(int(c.Global.Index)) + "_" + strconv.Itoa(len(c.caller.newLabels))
	g := &ir.Global{Name: name, Index: int32(len(c.graph.symbols) - 1), Kind: ir.CodeLabel, Defined: true}
	c.caller.newLabels = append(c.caller.newLabels, g)
	return g
}
