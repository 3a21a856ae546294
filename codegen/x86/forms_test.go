package x86

import (
	"bytes"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/codegen/ir"
	"zcc/internal/elftest"
)

var sampleImmediates = []int64{0, 1, 3, -1, 127, 128, -128, -129, 0xffff, math.MaxInt32, math.MinInt32, math.MaxUint32, math.MinInt64}

func pickRandom[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func pickRegister(random *rand.Rand) Reg { return Reg(random.IntN(16) * min(random.IntN(5), 1)) }

func pickMemOperand(random *rand.Rand) Mem {
	m := BaseMem(pickRandom(random, pickRegister(random), pickRegister(random), RSP, RBP, R12, R13, NoReg), pickRandom[int32](random, 0, 0, 8, -128, 127, 128, -129))
	if m.Index = pickRegister(random); m.Index != RSP {
		m.Scale = pickRandom[uint8](random, 0, 0, 0, 1, 2, 4, 8)
	}
	switch m.Kind = pickRandom(random, Plain, Plain, Plain, Plain, Plain, Abs, RIP, GOTPCRel); m.Kind {
	case Plain:
		m.Kind |= pickRandom(random, 0, 0, 0, FS, GS)
	case GOTPCRel:
		m.Disp = 0
	}
	return m
}

func listOperandSizes(op Op, form Form) (sizes []uint8) {
	flags := op.getDesc().flags
	if flags&size1 != 0 && !(op == IMUL && formInfos[form].operandCount == 2) {
		sizes = append(sizes, 1)
	}
	if flags&size2 != 0 {
		sizes = append(sizes, 2)
	}
	if flags&size8 != 0 {
		return append(sizes, 4, 8)
	}
	if op < firstSSEOp {
		return []uint8{0}
	}
	return []uint8{16, 32}
}

// randomizeOperands assigns random operands to in. For a vector operation, the bit mask general selects the
// operands that are general registers.
func randomizeOperands(random *rand.Rand, in Inst, general int) Inst {
	r := in.Op.getDesc()
	in.Cond, in.Mem, in.Imm = Cond(random.IntN(16)), pickMemOperand(random), pickRandom(random, sampleImmediates...)
	for i := range in.Form.countRegs() {
		if in.R[i] = pickRegister(random); in.Op >= firstSSEOp && general>>i&1 == 0 {
			in.R[i] += XMM0
		}
	}
	switch {
	case r.flags&stackOperand != 0:
		in.Imm &= 7
	case r.flags&vectorIndex != 0:
		// The three vector registers must differ.
		in.R[1], in.Mem.Index, in.Mem.Scale, in.Mem.Kind = in.R[0]^9, in.R[0]^4|XMM0, 4, Plain
	case in.Op == XCHG && in.Form == FormRR && in.R[0] == in.R[1]:
		in.R[1] ^= 1
	case in.Op == LEA:
		in.Mem.Kind &^= FS | GS
	case r.flags&indirect != 0 && in.Mem.Kind < FS:
		in.Flags |= pickRandom(random, 0, NoTrack)
	case in.Op == MOVS || in.Op == STOS:
		in.Flags |= pickRandom(random, 0, Rep)
	case (in.Op == XADD || in.Op == CMPXCHG || in.Op == OR) && formInfos[in.Form].memIndex == 0:
		in.Flags |= pickRandom(random, 0, Lock)
	}
	return in
}

// generateInstances returns random instances of op in form. The tables do not record which operands of a
// vector operation are general registers, nor which operations have a ymm version, so it generates every
// combination for the assembler to filter.
func generateInstances(random *rand.Rand, op Op, form Form) (list []Inst) {
	generals, count, flags := []int{0}, 48, []Flags{0}
	if op >= firstSSEOp {
		generals, count, flags = []int{0, 1, 2, 4}[:min(form.countRegs(), 3)+1], 4, []Flags{0, VEX}
	}
	for _, size := range listOperandSizes(op, form) {
		for _, general := range generals {
			for i := range count * len(flags) {
				in := randomizeOperands(random, Inst{Op: op, Form: form, Size: size, Flags: flags[i%len(flags)]}, general)
				if in.IsValid() && isUnambiguous(&in) {
					list = append(list, in)
				}
			}
		}
	}
	return list
}

// isUnambiguous rejects generated instructions that the assembler would parse as a different instruction.
func isUnambiguous(in *Inst) bool {
	r := in.Op.getDesc()
	if in.Size == 32 && r.flags&suffixedXY == 0 && !strings.Contains(formatInst(in), "ymm") {
		return false
	}
	return r.flags&crossesRegisterFiles == 0 || in.R[0].IsXMM() || in.R[1].IsXMM()
}

func formatInst(in *Inst) string {
	c := Code{Syms: []*ir.Global{{Name: "sym"}}}
	return string(c.appendInst(nil, in))
}

// filterByAssembler returns the instructions that the assembler accepts. It fails the test if a non-vector
// instruction is rejected.
func filterByAssembler(t *testing.T, list []Inst) (kept []Inst) {
	text := []byte(".arch .noavx512f; ")
	for i := range list {
		text = append(append(text, formatInst(&list[i])...), '\n')
	}
	_, messages := elftest.TryAssemble(t, text)
	rejected := make(map[int]bool)
	for _, match := range regexp.MustCompile(`(?m)^[^:]*:(\d+): `).FindAllStringSubmatch(messages, -1) {
		line, _ := strconv.Atoi(match[1])
		rejected[line-1] = true
	}
	for i, in := range list {
		if !rejected[i] {
			kept = append(kept, in)
		} else if in.Op < firstSSEOp {
			t.Fatalf("the assembler rejects %s", formatInst(&in))
		}
	}
	return kept
}

func TestEveryFormAgreesWithTheAssembler(t *testing.T) {
	type opForm struct {
		op   Op
		form Form
	}
	random := rand.New(rand.NewPCG(3, 4))
	untested := make(map[opForm]string)
	var list []Inst
	for op := firstIntegerOp; op < NumOps; op++ {
		before := len(list)
		for form := range numForms {
			if form == FormLabel || form == FormSym {
				continue
			}
			if instances := generateInstances(random, op, form); len(instances) > 0 {
				list, untested[opForm{op, form}] = append(list, instances...), formatInst(&instances[0])
			}
		}
		if len(list) == before && op != JCC {
			t.Errorf("operation %d (%s) has no form", op, op)
		}
	}
	list = filterByAssembler(t, list)

	const slotBits, slot = 4, 16
	var p testProgram
	c := p.addFunction("f", ir.External)
	c.AddSym(p.addGlobal(ir.Global{Name: "sym", Linkage: ir.External}))
	for _, in := range list {
		c.addInsts(in, Inst{Op: Align, Imm: slotBits})
		delete(untested, opForm{in.Op, in.Form})
	}
	for _, example := range untested {
		t.Errorf("the assembler rejects every instruction of the form of %s", example)
	}

	assembled, encoded := p.buildObjects(t, Options{})
	expected, actual := assembled.Sections[".text"], encoded.Sections[".text"]
	isReported := make(map[Op]bool)
	for i, in := range list {
		if w, g := expected.Data[i*slot:][:slot], actual.Data[i*slot:][:slot]; !bytes.Equal(w, g) && !isReported[in.Op] {
			t.Errorf("%s:\n  actual % x\nexpected % x", formatInst(&in), g, w)
			isReported[in.Op] = true
		}
	}
	for offset, w := range expected.Relocs {
		if in := list[offset/slot]; actual.Relocs[offset] != w && !isReported[in.Op] {
			t.Errorf("%s: relocation %v, expected %v", formatInst(&in), actual.Relocs[offset], w)
			isReported[in.Op] = true
		}
	}
}

func TestFoldMemoryOperand(t *testing.T) {
	makeRegs := func(r ...Reg) (all [4]Reg) { copy(all[:], r); return all }
	for _, test := range []struct {
		in       Inst
		k        int
		expected string // empty if folding fails
	}{
		{Inst{Op: ADD, Form: FormRR, Size: 4, R: makeRegs(RAX, RCX)}, 0, "add %ecx,8(%rsp)"},
		{Inst{Op: ADD, Form: FormRR, Size: 4, R: makeRegs(RAX, RCX)}, 1, "add 8(%rsp),%eax"},
		{Inst{Op: SHL, Form: FormR, Size: 8}, 0, "shlq %cl,8(%rsp)"},
		{Inst{Op: MOV, Form: FormRI, Size: 8, Imm: -1}, 0, "movq $-1,8(%rsp)"},
		{Inst{Op: MOV, Form: FormRI, Size: 8, Imm: 1 << 40}, 0, ""},
		{Inst{Op: IMUL, Form: FormRR, Size: 4}, 0, ""},
		{Inst{Op: BT, Form: FormRR, Size: 4}, 0, ""},
		{Inst{Op: SHLX, Form: FormRRR, Size: 4, R: makeRegs(RAX, RBX, RCX)}, 1, "shlx %ecx,8(%rsp),%eax"},
		{Inst{Op: SHLX, Form: FormRRR, Size: 4}, 2, ""},
		{Inst{Op: MOVD, Form: FormRR, R: makeRegs(XMM1, RAX)}, 1, "movd 8(%rsp),%xmm1"},
		{Inst{Op: MOVD, Form: FormRR, R: makeRegs(XMM1, RAX)}, 0, ""},
		{Inst{Op: ADDSD, Form: FormRR, Flags: VEX, R: makeRegs(XMM1, XMM2)}, 1, "vaddsd 8(%rsp),%xmm1,%xmm1"},
	} {
		actual, before := "", formatInst(&test.in)
		if test.in.FoldMemoryOperand(test.k, BaseMem(RSP, 8)) {
			actual = formatInst(&test.in)
		}
		if diff := cmp.Diff(test.expected, actual); diff != "" {
			t.Errorf("operand %d of %s (-expected +actual):\n%s", test.k, before, diff)
		}
	}
}

func TestSwappedConditions(t *testing.T) {
	for a, b := range map[Cond]Cond{CondB: CondA, CondAE: CondBE, CondL: CondG, CondGE: CondLE, CondE: CondE, CondNE: CondNE} {
		if a.SwapOperands() != b || b.SwapOperands() != a {
			t.Errorf("%v and %v swap to %v and %v", a, b, a.SwapOperands(), b.SwapOperands())
		}
	}
}

// countRegs returns how many elements of Inst.R the form uses.
func (f Form) countRegs() int {
	if f.HasMem() {
		return int(formInfos[f].operandCount) - 1
	}
	return int(formInfos[f].operandCount)
}
