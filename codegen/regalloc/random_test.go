package regalloc

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

var seedCount = flag.Int("seeds", 1500, "number of random functions per allocator")

// firstFloatReg puts the Float class in the upper half of a RegSet.
const firstFloatReg = 32

// newTestMachine returns a machine with n registers per class, the integers from 0 and the floats
// from firstFloatReg. The last two fifths of the integer registers are callee-saved.
func newTestMachine(n int) *Machine {
	m := new(Machine)
	for r := range Reg(n) {
		m.Order[Int] = append(m.Order[Int], r)
		m.Order[Float] = append(m.Order[Float], firstFloatReg+r)
		m.Allocatable |= r.Set() | (firstFloatReg + r).Set()
		if int(r) >= n-n*2/5 {
			m.CalleeSaved |= r.Set()
		}
	}
	return m
}

// A generator generates random functions with satisfiable constraints.
type generator struct {
	*rand.Rand
	m              *Machine
	f              *Func
	globalVRegs    []VReg
	localVRegs     []VReg // first defined in the current block
	redefinedVRegs []VReg // redefined by the current instruction
	newDefs        []VReg // first defined by the current instruction
}

func generateFunc(seed uint64, m *Machine, blocks int) *Func {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), m: m, f: new(Func)}
	f := g.f
	f.CallsSetjmp = g.IntN(20) == 0
	for range 2 + g.IntN(24) {
		g.globalVRegs = append(g.globalVRegs, g.newVReg(g.pickClass()))
	}
	variables := slices.Clone(g.globalVRegs[:g.IntN(len(g.globalVRegs))])
	for _, r := range g.pickRegs(4) {
		f.AddOperand(g.pickDestination(getRegClass(r)), Def|Fixed(r))
	}
	g.endInst(0, 0)
	for _, v := range g.globalVRegs {
		if g.IntN(8) > 0 {
			f.AddOperand(v, Def|g.pickOptional(Mem))
			g.endInst(0, 0)
		}
	}
	for b := range blocks {
		for range g.IntN(12) {
			g.generateInst()
		}
		g.generateTerminator(b, blocks)
		if start := f.Blocks[b].Start; len(g.localVRegs) > 0 && g.IntN(2) == 0 {
			if v := g.localVRegs[g.IntN(len(g.localVRegs))]; !f.VRegs[v].Remat {
				f.Variables = append(f.Variables, Variable{VReg: v, Start: start, End: int32(len(f.Insts))})
			}
		} else if len(g.localVRegs) > 0 {
			g.globalVRegs = append(g.globalVRegs, g.localVRegs[g.IntN(len(g.localVRegs))])
			g.globalVRegs = g.globalVRegs[max(0, len(g.globalVRegs)-30):]
		}
		g.localVRegs = g.localVRegs[:0]
	}
	for _, v := range variables {
		f.Variables = append(f.Variables, Variable{VReg: v, End: int32(len(f.Insts))})
	}
	return f
}

func getRegClass(r Reg) Class { return Class(r / firstFloatReg) }

func (g *generator) pickClass() Class { return Class(g.IntN(5) / 4) }

func (g *generator) pickOptional(c Constraint) Constraint { return c * Constraint(g.IntN(2)) }

func (g *generator) newVReg(c Class) VReg { return g.f.NewVReg(c, 4<<g.IntN(2+2*int(c))) }

// pickRegs returns up to n distinct registers, mostly caller-saved.
func (g *generator) pickRegs(n int) (regs []Reg) {
	for range g.IntN(n + 1) {
		order := g.m.Order[g.pickClass()]
		r := order[g.IntN(len(order))]
		if !slices.Contains(regs, r) && (!g.m.CalleeSaved.Has(r) || g.IntN(20) == 0) {
			regs = append(regs, r)
		}
	}
	return regs
}

func (g *generator) pickSource(c Class) VReg {
	for range 50 {
		from := g.globalVRegs
		if len(g.localVRegs) > 0 && g.IntN(3) > 0 {
			from = g.localVRegs[g.IntN(len(g.localVRegs)):]
		}
		if v := from[g.IntN(len(from))]; g.f.VRegs[v].Class == c {
			return v
		}
	}
	return g.newVReg(c) // undefined
}

// pickRedefinition returns an existing register that the current instruction may write.
func (g *generator) pickRedefinition(c Class) VReg {
	v := g.pickSource(c)
	if g.f.VRegs[v].Remat || slices.Contains(g.redefinedVRegs, v) {
		v = g.newVReg(c)
	}
	g.redefinedVRegs = append(g.redefinedVRegs, v)
	return v
}

func (g *generator) pickDestination(c Class) VReg {
	if g.IntN(3) == 0 {
		return g.pickRedefinition(c)
	}
	g.newDefs = append(g.newDefs, g.newVReg(c))
	return g.newDefs[len(g.newDefs)-1]
}

func (g *generator) endInst(clobbers RegSet, flags InstFlags) {
	g.f.EndInst(clobbers, flags)
	g.localVRegs = append(g.localVRegs, g.newDefs...)
	g.redefinedVRegs, g.newDefs = g.redefinedVRegs[:0], g.newDefs[:0]
}

func (g *generator) generateInst() {
	f, c := g.f, g.pickClass()
	switch g.IntN(12) {
	case 0, 1, 2:
		f.AddOperand(g.pickDestination(c), Def|Mem)
		f.AddOperand(g.pickSource(c), Use|Mem)
		g.endInst(0, IsCopy)
	case 3:
		v := g.newVReg(c)
		f.VRegs[v].Remat = true
		f.AddOperand(v, Def)
		g.newDefs = append(g.newDefs, v)
		g.endInst(0, 0)
	case 4:
		for _, r := range g.pickRegs(4) {
			f.AddOperand(g.pickSource(getRegClass(r)), Use|Fixed(r))
		}
		for _, r := range g.pickRegs(2) {
			f.AddOperand(g.pickDestination(getRegClass(r)), Def|Fixed(r))
		}
		if len(g.m.Order[Int]) > 6 && g.IntN(3) == 0 {
			f.AddOperand(g.pickSource(Int), Use|g.pickOptional(Mem))
		}
		g.endInst(g.m.Allocatable&^g.m.CalleeSaved, IsCall)
	case 5:
		g.generateAsm()
	case 6, 7:
		f.AddOperand(g.pickRedefinition(c), UseDef|g.pickOptional(Mem))
		f.AddOperand(g.pickSource(c), Use|g.pickOptional(Mem))
		g.endInst(0, 0)
	default:
		f.AddOperand(g.pickDestination(c), Def|g.pickOptional(Mem))
		for range g.IntN(3) {
			f.AddOperand(g.pickSource(g.pickClass()), Use|g.pickOptional(Mem)|g.pickOptional(Hint))
		}
		g.endInst(0, 0)
	}
}

// generateAsm adds an instruction with a random combination of constraints.
func (g *generator) generateAsm() {
	var clobbers RegSet
	var flags InstFlags
	if g.IntN(2) == 0 {
		flags = AvoidClobbers
	}
	addRandomOperand := func(c Class, modifiers Constraint) {
		switch role := [...]Constraint{Use, Use, Def, UseDef, EarlyClobber, EarlyClobber | Use}[g.IntN(6)]; role {
		case Use:
			g.f.AddOperand(g.pickSource(c), role|modifiers)
		case UseDef, EarlyClobber | Use:
			g.f.AddOperand(g.pickRedefinition(c), role|modifiers)
		default:
			g.f.AddOperand(g.pickDestination(c), role|modifiers)
		}
	}
	regs := g.pickRegs(3)
	for _, r := range regs {
		if g.IntN(3) == 0 {
			clobbers |= r.Set()
		} else {
			addRandomOperand(getRegClass(r), Fixed(r))
		}
	}
	for range g.IntN(1 + g.IntN(len(g.m.Order[Int])-len(regs)+1)) {
		addRandomOperand(g.pickClass(), g.pickOptional(Mem))
	}
	g.endInst(clobbers, flags)
}

func (g *generator) generateTerminator(b, blocks int) {
	var succs []int32
	for range [...]int{0, 1, 1, 1, 2, 2, 2, 2, 2, 5}[g.IntN(10)] {
		to := b + 1
		if len(succs) > 0 || g.IntN(4) == 0 {
			to += g.IntN(13) - 6
		}
		if to > 0 && to < blocks && !slices.Contains(succs, int32(to)) {
			succs = append(succs, int32(to))
			g.f.AddSucc(int32(to))
		}
	}
	switch g.IntN(8) {
	case 0:
		g.generateAsm()
	case 1, 2, 3:
		g.f.AddOperand(g.pickSource(Int), Use|g.pickOptional(Mem))
		fallthrough
	default:
		g.endInst(0, 0)
	}
	g.f.EndBlock([...]float32{0, 0.01, 0.5, 1, 1, 8, 64}[g.IntN(7)])
}

type allocateFunc func(*Allocator, *Machine, *Func) (*Result, error)

var allocators = map[string]allocateFunc{"Fast": (*Allocator).AllocateFast, "Greedy": (*Allocator).AllocateGreedy}

func TestRandomFunctions(t *testing.T) {
	for name, allocate := range allocators {
		t.Run(name, func(t *testing.T) {
			var a Allocator
			hasCacheRange := false
			for seed := range uint64(*seedCount) {
				m := newTestMachine([]int{5, 8, 15, 32}[seed%4])
				f := generateFunc(seed, m, 1+int(seed/4%20))
				res, err := allocate(&a, m, f)
				if err == nil {
					err = Check(m, f, res)
				}
				if err != nil {
					t.Fatalf("seed %d: %v\n%s%v", seed, err, formatAllocation(f, res), f.Variables)
				}
				// The allocator has consumed its events, which remain in the slice's capacity.
				hasCacheRange = hasCacheRange || slices.ContainsFunc(a.fast.events[:cap(a.fast.events)], func(event intervalEvent) bool {
					return event.getKind() == cacheStartWithLoad
				})
			}
			if name == "Fast" && !hasCacheRange {
				t.Error("no variable was cached in a register")
			}
		})
	}
}

// BenchmarkAllocate reports the time per instruction, which should not grow with the function's
// size.
func BenchmarkAllocate(b *testing.B) {
	for name, allocate := range allocators {
		for _, blocks := range []int{10, 1000, 10000} {
			b.Run(fmt.Sprintf("%s/%d", name, blocks), func(b *testing.B) {
				var a Allocator
				m := newTestMachine(15)
				f := generateFunc(1, m, blocks)
				insts, operands := slices.Clone(f.Insts), slices.Clone(f.Operands)
				for b.Loop() {
					copy(f.Insts, insts)
					copy(f.Operands, operands)
					if _, err := allocate(&a, m, f); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(insts)), "ns/inst")
			})
		}
	}
}
