package simplify

import (
	"encoding/binary"
	"sort"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/valuerange"
)

// This file has the instruction combining rules for memory accesses: constant offsets fold into
// addresses, loads from constant data fold, and word-sized block operations become loads and stores.
//
//	v2 = add.i64 v1 8L
//	v3 = load.i32 v2      =>    v3 = load.i32 v1 offset=8

// foldAddress moves the constant part of a Load's or Store's address into its offset.
func (s *simplifier) foldAddress(in *ir.Inst) {
	address, offset := s.SplitAddend(in.Args[0])
	if sum := s.Insts[address]; sum.Op == ir.Add && s.Insts[sum.Args[1]].Op != ir.Const {
		if index, extra := s.splitIndex(sum.Args[1], 0); index != sum.Args[1] {
			address, offset = s.buildOffset(sum.Flags, ir.Add, sum.Args[0], index), offset+extra
		}
	}
	if offset += int64(in.Offset()); edit.IsSmallOffset(offset) {
		in.Args[0] = address
		in.SetOffset(int32(offset))
	}
}

// splitIndex builds an index without its constant addend, so that a[i] and a[i+1] can share it.
func (s *simplifier) splitIndex(v ir.Value, depth int) (ir.Value, int64) {
	in := s.Insts[v]
	if x, n, ok := s.MatchConstOperand(v, ir.Add); ok && edit.IsSmallOffset(n) {
		return x, n
	}
	if x, factor := s.SplitFactor(v); x != v && depth == 0 && edit.IsSmallOffset(factor) {
		if index, n := s.splitIndex(x, depth+1); index != x {
			return s.buildWithConst(ir.Mul, index, factor), n * factor
		}
	}
	if in.Op != ir.Sext32 && in.Op != ir.Zext32 {
		return v, 0
	}
	x, n, ok := s.MatchConstOperand(in.Args[0], ir.Add)
	if !ok || !edit.IsSmallOffset(n) || !s.HasOneUse(in.Args[0]) {
		return v, 0
	}
	switch r := s.ranges.Get(x); {
	case s.HasNoSignedWrap(in.Args[0]) && (in.Op == ir.Sext32 || s.ranges.Get(in.Args[0]).Min >= 0):
		return s.buildUnary(ir.Sext32, ir.I64, x), n
	case r.Min >= 0 && r.Min+n >= 0 && in.Op == ir.Zext32:
		return s.buildUnary(ir.Zext32, ir.I64, x), n
	}
	return v, 0
}

func (s *simplifier) simplifyLoad(in ir.Inst, v ir.Value) ir.Value {
	s.foldAddress(&in)
	if in.Flags&ir.Volatile == 0 {
		if value := s.foldConstantLoad(&in); value != ir.None {
			return value
		}
		if s.loadElim.Enabled {
			if value := s.loadElim.findAvailableValue(&in, v); value != ir.None {
				return value
			}
		}
	}
	return s.appendInst(in, v, valuerange.ComputeResultRange(&in, valuerange.Range{}, valuerange.Range{}))
}

func (s *simplifier) simplifyStore(in ir.Inst, v ir.Value) ir.Value {
	s.foldAddress(&in)
	if x := in.Args[1]; in.Access() != ir.FullWidth {
		in.Args[1] = s.simplifyDemandedBits(x, constfold.LowBits(8*int64(in.Access().Size(ir.Void))))
	} else if cast := &s.Insts[x]; cast.Op == ir.Bitcast && cast.Type.Size() == s.TypeOf(cast.Args[0]).Size() {
		in.Args[1] = cast.Args[0]
	}
	if in.Flags&ir.Volatile == 0 && s.Insts[in.Args[1]].Op == ir.Undef {
		return ir.None
	}
	if s.loadElim.Enabled {
		s.loadElim.recordAccess(in.Args[0], int64(in.Offset()))
	}
	return s.appendInst(in, v, valuerange.Range{})
}

// simplifyBlockAccess handles Copy and Zero.
func (s *simplifier) simplifyBlockAccess(in ir.Inst, v ir.Value) ir.Value {
	switch {
	case in.Flags&ir.Volatile != 0:
	case in.Imm == 0, in.Args[0] == in.Args[1]:
		return ir.None
	case edit.IsWordSize(in.Imm) && in.Op == ir.Zero:
		s.buildStore(in.Args[0], s.Const(ir.I64, 0), in.Imm)
		return ir.None
	case edit.IsWordSize(in.Imm):
		s.buildStore(in.Args[0], s.buildLoad(in.Args[1], in.Imm), in.Imm)
		return ir.None
	case in.Op == ir.Zero && s.loadElim.Enabled:
		address, _ := s.SplitAddend(in.Args[0])
		s.loadElim.recordAccess(address, anyOffset)
	}
	return s.appendInst(in, v, valuerange.Range{})
}

// findConstantObject returns the global that address points into and the offset, if the global is read-only. Otherwise
// it returns nil.
func (s *simplifier) findConstantObject(address ir.Value) (*ir.Global, int64) {
	if in := &s.Insts[address]; in.Op == ir.GlobalAddr {
		if g, unit := s.Refs[in.Index()].Global, s.Analyses.Unit; unit.IsReadOnly(g) && unit.HasExactDefinition(g) {
			return g, int64(in.Offset())
		}
	}
	return nil, 0
}

// readInitializer fills buffer from the initial value of g. It fails out of bounds, and at a relocation.
func readInitializer(g *ir.Global, offset int64, buffer []byte) bool {
	end := offset + int64(len(buffer))
	if r := findRelocAfter(g, offset); offset < 0 || end > g.Size || r != nil && r.Offset < end {
		return false
	}
	clear(buffer)
	first := sort.Search(len(g.Chunks), func(i int) bool { return g.Chunks[i].Offset+int64(len(g.Chunks[i].Bytes)) > offset })
	for _, c := range g.Chunks[first:] {
		if c.Offset >= end {
			break
		}
		copy(buffer[max(c.Offset-offset, 0):], c.Bytes[max(offset-c.Offset, 0):])
	}
	return true
}

// findRelocAfter returns the first relocation of g that ends after offset, or nil.
func findRelocAfter(g *ir.Global, offset int64) *ir.Reloc {
	i := sort.Search(len(g.Relocs), func(i int) bool { return g.Relocs[i].Offset+int64(g.Relocs[i].Size) > offset })
	if i == len(g.Relocs) {
		return nil
	}
	return &g.Relocs[i]
}

// foldConstantLoad returns the value that a load reads from constant data, or None.
func (s *simplifier) foldConstantLoad(in *ir.Inst) ir.Value {
	g, offset := s.findConstantObject(in.Args[0])
	if g == nil {
		return ir.None
	}
	offset += int64(in.Offset())
	size := in.Access().Size(in.Type)
	var bytes [32]byte
	if !readInitializer(g, offset, bytes[:size]) {
		r := findRelocAfter(g, offset)
		if r == nil || r.Offset != offset || in.Type != ir.I64 || size != 8 || r.Size != 8 || r.Subtrahend != nil {
			return ir.None
		}
		return s.internAddress(r.Target, r.Addend)
	}
	if size > 8 {
		return s.WideConst(in.Type, bytes)
	}
	n := int64(binary.LittleEndian.Uint64(bytes[:]))
	if in.Access() != ir.FullWidth {
		n = constfold.ExtensionOf(in.Access().ExtensionOp()).Apply(n)
	}
	return s.Const(in.Type, n)
}

// internAddress returns the address of g plus offset, or None if no Ref for g is available.
func (s *simplifier) internAddress(g *ir.Global, offset int64) ir.Value {
	ref := s.Analyses.Unit.Lookup(g).Ref
	if ref.Global == nil && g.Linkage <= ir.Internal && g.Defined && g.Target == nil {
		ref = ir.Ref{Global: g, Access: ir.Direct}
	}
	if ref.Global == nil || ref.Access.IsThreadLocal() || g.ThreadLocal || g.Kind == ir.CodeLabel || !edit.IsSmallOffset(offset) {
		return ir.None
	}
	return s.Intern(ir.GlobalAddr, ir.I64, ir.PackImm(s.InternRef(ref), int32(offset)))
}
