package amd64

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// Switch lowering by case clustering. The sorted cases are partitioned into clusters, each of which becomes a jump
// table, bit tests or a range check. A binary search tree selects the cluster.
//
//	switch x: 1, 2, 3, 5, 6, 100    =>    if x <=u 6 jmp *table[x]; if x == 100 jmp case100; jmp default

const (
	minJumpTableCases = 5
	maxEntriesPerCase = 8  // a jump table has at most this many entries per case,
	extraTableEntries = 24 // plus this many
	minBitTestCases   = 3  // per successor
	maxBitTests       = 2
	maxLinearTests    = 3
)

// A caseCluster is a run of consecutive cases, sorted by value.
type caseCluster []ir.Case

func (c caseCluster) getLow() int64 { return c[0].Low }

// getRange returns the difference between the highest and the lowest value of c.
func (c caseCluster) getRange() uint64 { return uint64(c[len(c)-1].High - c[0].Low) }

// switchState describes the switch being selected.
type switchState struct {
	value          vreg
	size           uint8
	succs          []ir.BlockID
	cases          []ir.Case // without those whose successor is the default
	clusters       []caseCluster
	tableSuccIndex []int32 // by index in succs: 1 plus its index among the jump table's successors, or 0
}

func (w *switchState) getLabel(succ int32) x86.Label { return x86.Label(w.succs[succ]) }

func (s *selector) selectSwitch(in *ir.Inst) {
	w, start, firstNewReg := &s.switchState, len(s.insts), vreg(len(s.ra.VRegs))
	w.value, w.size, w.succs = s.getReg(in.Args[0]), getSize(s.getType(in.Args[0])), s.f.Blocks[s.block].Succs
	w.tableSuccIndex = grow.Zeroed(w.tableSuccIndex, len(w.succs))
	w.clusters = w.clusters[:0]
	w.cases = w.cases[:0]
	for _, c := range s.f.Switches[in.Imm] {
		if c.Succ != 0 {
			w.cases = grow.Append(w.cases, c)
		}
	}
	for rest := w.cases; len(rest) > 0; {
		n := s.getClusterLength(rest)
		w.clusters, rest = append(w.clusters, rest[:n]), rest[n:]
	}
	s.emitBinarySearch(w.clusters)
	if w.value >= firstNewReg {
		s.markMultiBlockTemp(w.value, start)
	}
}

// getClusterLength returns how many leading cases form the next cluster.
func (s *selector) getClusterLength(cases caseCluster) int {
	limit := len(cases)
	if !s.f.Options.Has(codegen.JumpTables) {
		limit = min(limit, 64)
	}
	n := 1
	for n < limit && cases[:n+1].getRange() < uint64(n+1)*maxEntriesPerCase+extraTableEntries {
		n++
	}
	if isSuitableForBitTests(cases[:n]) || n >= minJumpTableCases && s.f.Options.Has(codegen.JumpTables) {
		return n
	}
	return 1
}

// findBitTestSuccessors returns the n distinct successors of c. ok is false if there are more than maxBitTests.
func findBitTestSuccessors(c caseCluster) (succs [maxBitTests]int32, n int, ok bool) {
	for _, k := range c {
		if !slices.Contains(succs[:n], k.Succ) {
			if n == maxBitTests {
				return succs, n, false
			}
			succs[n] = k.Succ
			n++
		}
	}
	return succs, n, true
}

func isSuitableForBitTests(c caseCluster) bool {
	if c.getRange() >= 64 {
		return false
	}
	_, n, ok := findBitTestSuccessors(c)
	return ok && len(c) >= n*minBitTestCases
}

// emitBinarySearch ends the current block with a binary search over clusters.
func (s *selector) emitBinarySearch(clusters []caseCluster) {
	w := &s.switchState
	if len(clusters) > maxLinearTests {
		half := len(clusters) / 2
		below, rest := s.code.NewLabel(), s.code.NewLabel()
		s.emitCompare(x86.CMP, w.size, newRegOperand(w.value), s.getImmOrReg(clusters[half].getLow()))
		s.emitBranch(condition{code: x86.CondL}, below, rest)
		s.beginBlock(below)
		s.emitBinarySearch(clusters[:half])
		s.beginBlock(rest)
		s.emitBinarySearch(clusters[half:])
		return
	}
	if len(clusters) == 0 {
		s.emitJump(w.getLabel(0))
	}
	for i, c := range clusters {
		if i == len(clusters)-1 {
			s.emitClusterTest(c, w.getLabel(0))
		} else {
			next := s.code.NewLabel()
			s.emitClusterTest(c, next)
			s.beginBlock(next)
		}
	}
}

// emitClusterTest ends the current block with the test of the cluster c. Values outside its range branch to miss.
func (s *selector) emitClusterTest(c caseCluster, miss x86.Label) {
	w := &s.switchState
	if c.getRange() == 0 {
		s.emitCompare(x86.CMP, w.size, newRegOperand(w.value), s.getImmOrReg(c.getLow()))
		s.emitBranch(condition{code: x86.CondE}, w.getLabel(c[0].Succ), miss)
		return
	}
	low := c.getLow()
	if len(c) > 1 && low > 0 && low <= 2 && !isSuitableForBitTests(c) {
		low = 0 // up to two extra table entries avoid the subtraction
	}
	width := c.getRange() + uint64(c.getLow()-low)
	isMissUnreachable := miss == w.getLabel(0) && s.f.Insts[s.f.Blocks[w.succs[0]].Insts[0]].Op == ir.Unreachable
	start := len(s.insts)
	index := s.emitCaseIndex(low)
	if len(c) == 1 || !isMissUnreachable {
		hit := w.getLabel(c[0].Succ)
		if len(c) > 1 {
			hit = s.code.NewLabel()
		}
		limit := newImmOperand(int32(width))
		if w.size == 8 {
			limit = s.getImmOrReg(int64(width))
		}
		s.emitCompare(x86.CMP, w.size, newRegOperand(index), limit)
		s.emitBranch(condition{code: x86.CondBE}, hit, miss)
		if len(c) == 1 {
			return
		}
		s.beginBlock(hit)
	}
	if isSuitableForBitTests(c) {
		s.emitBitTests(c, index)
	} else {
		s.emitJumpTable(c, index, low, width)
	}
	s.markMultiBlockTemp(index, start)
}

// emitCaseIndex returns a register with the switch value minus low, zero-extended.
func (s *selector) emitCaseIndex(low int64) vreg {
	w, index := &s.switchState, s.newReg(ir.I64)
	switch {
	case low == 0:
		s.emitDef(x86.MOV, w.size, index, newRegOperand(w.value))
	case isSymbolOffsetInRange(low):
		s.emitLEA(index, w.size, newBaseOperand(w.value).addOffset(int32(-low)))
	default:
		s.emitCopy(index, w.value)
		s.emitUseDef(x86.SUB, w.size, index, s.getImmOrReg(low))
	}
	return index
}

func (s *selector) emitBitTests(c caseCluster, index vreg) {
	w := &s.switchState
	succs, n, _ := findBitTestSuccessors(c)
	for i, succ := range succs[:n] {
		var mask uint64
		for _, k := range c {
			if k.Succ == succ {
				mask |= (2<<(k.High-k.Low) - 1) << (k.Low - c.getLow())
			}
		}
		word := s.materializeInt(int64(mask))
		s.emitBitTest(8, word, index)
		next := w.getLabel(0)
		if i < n-1 {
			next = s.code.NewLabel()
		}
		s.emitBranch(condition{code: x86.CondB}, w.getLabel(succ), next)
		if i < n-1 {
			s.beginBlock(next)
		}
	}
}

func (s *selector) emitJumpTable(c caseCluster, index vreg, low int64, width uint64) {
	w := &s.switchState
	var used []int32 // indices in w.succs
	getEntryLabel := func(succ int32) x86.Label {
		if w.tableSuccIndex[succ] == 0 {
			used = append(used, succ)
			w.tableSuccIndex[succ] = int32(len(used))
		}
		return x86.Label(w.tableSuccIndex[succ] - 1)
	}
	entries := make([]x86.Label, 0, width+1)
	for _, k := range c {
		for uint64(len(entries)) < uint64(k.Low-low) {
			entries = append(entries, getEntryLabel(0))
		}
		for uint64(len(entries)) <= uint64(k.High-low) {
			entries = append(entries, getEntryLabel(k.Succ))
		}
	}
	table := s.code.AddTable(entries)
	base, target := s.newReg(ir.I64), s.newReg(ir.I64)
	s.emitLEA(base, 8, newMemOperand(table))
	s.emitDef(x86.MOVSXL, 8, target, operand{kind: memoryOperand, reg: base, index: index, mem: x86.Mem{Scale: 4}})
	s.emitUseDef(x86.ADD, 8, target, newRegOperand(base))
	s.emitUnary(opJumpTable, 8, newRegOperand(target))
	s.getLastInst().Imm = int64(table.Ref)
	for _, succ := range used {
		s.ra.AddSucc(int32(w.getLabel(succ)))
		w.tableSuccIndex[succ] = 0
	}
	s.endBlock()
}
