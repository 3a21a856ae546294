package legalize_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"zcc/codegen"
	"zcc/codegen/amd64"
	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/codegen/ir/vecfold"
	"zcc/codegen/x86"
	"zcc/cpu"
)

var signature = &ir.Signature{Params: []ir.ArgLocation{{Type: ir.I64, Reg: ir.RDI}, {Type: ir.I64, Reg: ir.RSI}}, IntRegs: 2}

// buildFunc returns a function that loads the operands of c from its first parameter, and stores the result
// through its second.
func buildFunc(c testCase, global *ir.Global) *ir.Func {
	var b ir.Builder
	b.BeginFunc(new(ir.Func))
	b.Global, b.Sig = global, signature
	input, output := b.Emit(ir.Inst{Op: ir.Param, Type: ir.I64}), b.Emit(ir.Inst{Op: ir.Param, Type: ir.I64, Imm: 1})
	for i, o := range c.operands {
		switch {
		case o.constant == nil:
			c.in.Args[i] = b.Emit(ir.Inst{Op: ir.Load, Type: o.t, Args: [3]ir.Value{input}, Imm: int64(32 * i)})
		case o.t.IsVector():
			c.in.Args[i] = b.NewWideConst(o.t, *o.constant)
		default:
			c.in.Args[i] = b.NewConst(o.t, int64(o.constant[0]))
		}
	}
	b.Emit(ir.Inst{Op: ir.Store, Args: [3]ir.Value{output, b.Emit(c.in)}})
	b.EmitVariadic(ir.Return, ir.Void, 0, nil)
	b.EndBlock()
	return b.Func
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildProgram links the cases with testdata/runner.c. It uses assembly text at -O2 only.
func buildProgram(t *testing.T, cases []testCase, features cpu.Features, level codegen.Level) string {
	options := codegen.Options{Function: codegen.FunctionOptions{Level: level}, Features: features, Verify: true}
	var output bytes.Buffer
	var writerOptions x86.Options
	writerOptions.Options.Options.Options = options
	newWriter, file := x86.NewELFWriter, filepath.Join(t.TempDir(), "cases.o")
	if level != codegen.O0 {
		newWriter, file = x86.NewTextWriter, file+".s"
	}
	writer, compiler, unit := newWriter(&output, writerOptions), amd64.NewCompiler(&options), new(ir.Unit)
	emitter := writer.NewEmitter()
	for i, c := range cases {
		global := &ir.Global{Name: fmt.Sprint("case", i), Index: int32(i), Kind: ir.Function, Linkage: ir.External, Defined: true}
		unit.Globals = append(unit.Globals, global)
		f := buildFunc(c, global)
		f.Features, f.Options = features, options.Function
		code, err := compiler.Compile(f)
		requireNoError(t, err)
		requireNoError(t, ir.Verify(f))
		var fragment x86.Fragment
		requireNoError(t, emitter.EmitFunc(code, &fragment))
		requireNoError(t, writer.AddFunc(&fragment))
	}
	requireNoError(t, writer.FinishUnit(unit))
	requireNoError(t, os.WriteFile(file, output.Bytes(), 0o666))
	if messages, err := exec.Command("gcc", "-rdynamic", "testdata/runner.c", file, "-ldl", "-o", file+".out").CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%.2000s", err, messages)
	}
	return file + ".out"
}

// The constant evaluator and the legalized code share no logic, so each is a reference for the other.
func TestCodeAgreesWithEvaluator(t *testing.T) {
	host, allCases := cpu.DetectHost(), listCases(rand.New(rand.NewPCG(1, 2)))
	for _, extension := range []cpu.Features{cpu.SSE2, cpu.SSSE3, cpu.SSE41, cpu.AVX, cpu.AVX2} {
		features := cpu.Baseline.With(extension)
		cases := slices.DeleteFunc(slices.Clone(allCases), func(c testCase) bool { return c.isWide() && !features.Has(cpu.AVX) })
		for name, level := range map[string]codegen.Level{"O0": codegen.O0, "O2": codegen.O2} {
			t.Run(extension.String()+","+name, func(t *testing.T) {
				t.Parallel()
				program := buildProgram(t, cases, features, level)
				if !host.Has(features) {
					t.Skip("the CPU lacks these extensions")
				}
				compareResults(t, program, cases)
			})
		}
	}
}

func compareResults(t *testing.T, program string, cases []testCase) {
	const roundCount = 12
	random := rand.New(rand.NewPCG(3, 4))
	var input, expected []byte
	for i, c := range cases {
		for range roundCount {
			operands := generateOperands(random, c)
			result, ok := vecfold.Evaluate(&c.in, &operands, false)
			if !ok {
				t.Fatalf("%v: cannot evaluate on %x", c, operands)
			}
			input = binary.LittleEndian.AppendUint32(input, uint32(i))
			input = append(input, slices.Concat(operands[0].Bytes[:], operands[1].Bytes[:], operands[2].Bytes[:])...)
			expected = append(expected, result[:]...)
		}
	}
	command := exec.Command(program)
	command.Stdin = bytes.NewReader(input)
	actual, err := command.Output()
	requireNoError(t, err)
	for i, c := range cases {
		for start := 32 * roundCount * i; start < 32*roundCount*(i+1); start += 32 {
			if !bytes.Equal(actual[start:start+32], expected[start:start+32]) {
				t.Errorf("%v:\n  actual %x\nexpected %x", c, actual[start:start+32], expected[start:start+32])
				break
			}
		}
	}
}

func TestCosts(t *testing.T) {
	for _, test := range []struct {
		extension cpu.Features
		in        ir.Inst
		expected  int
	}{
		{cpu.SSE2, ir.Inst{Op: ir.VAdd, Type: ir.I32x4}, 1},
		{cpu.SSE2, ir.Inst{Op: ir.Xor, Type: ir.I32x4}, 1},
		{cpu.SSE2, ir.Inst{Op: ir.VUMin, Type: ir.I16x8}, 2},
		{cpu.SSE41, ir.Inst{Op: ir.VUMin, Type: ir.I16x8}, 1},
		{cpu.SSE2, ir.Inst{Op: ir.VMul, Type: ir.I32x4}, 6},
		{cpu.SSE2, ir.Inst{Op: ir.VSplat, Type: ir.F32x4}, 1},
		{cpu.SSE2, ir.Inst{Op: ir.VSplat, Type: ir.I8x16}, 4},
		{cpu.SSE2, ir.Inst{Op: ir.VZext, Type: ir.I16x8, Aux: uint8(ir.I8x16), Imm: 8}, 1},
		{cpu.SSE2, ir.Inst{Op: ir.VReduce, Type: ir.I32, Aux: uint8(ir.I32x4), Imm: int64(ir.VAdd)}, 5},
		{cpu.SSE42, ir.Inst{Op: ir.VAdd, Type: ir.I32x8}, legalize.IllegalCost},
		{cpu.AVX, ir.Inst{Op: ir.VAdd, Type: ir.I32x8}, 5},
		{cpu.AVX2, ir.Inst{Op: ir.VAdd, Type: ir.I32x8}, 1},
	} {
		if actual := legalize.NewCostModel(cpu.Baseline.With(test.extension)).GetCost(test.in); actual != test.expected {
			t.Errorf("%v.%v with %v costs %d, expected %d", test.in.Op, test.in.Type, test.extension, actual, test.expected)
		}
	}
}

func TestShuffleCosts(t *testing.T) {
	for _, test := range []struct {
		extension cpu.Features
		t         ir.Type
		mask      []byte
		expected  int
	}{
		{cpu.SSE2, ir.I32x4, []byte{0, 1, 2, 3}, 0},
		{cpu.SSE2, ir.I32x4, []byte{3, 2, 1, 0}, 1},
		{cpu.SSE2, ir.F32x4, []byte{1, 3, 5, 7}, 1},
		{cpu.SSE2, ir.I16x8, []byte{4, 12, 5, 13, 6, 14, 7, 15}, 1},
		{cpu.SSE2, ir.I16x8, []byte{7, 6, 5, 4, 3, 2, 1, 0}, 3},
		{cpu.SSSE3, ir.I16x8, []byte{7, 6, 5, 4, 3, 2, 1, 0}, 1},
		{cpu.SSSE3, ir.I16x8, []byte{3, 4, 5, 6, 7, 8, 9, 10}, 1},
		{cpu.SSE41, ir.I16x8, []byte{0, 9, 2, 3, 12, 5, 6, 15}, 1},
		{cpu.AVX2, ir.I32x8, []byte{7, 6, 5, 4, 3, 2, 1, 0}, 1},
		{cpu.AVX2, ir.F64x4, []byte{0, 4, 2, 6}, 1},
		{cpu.AVX2, ir.I32x8, []byte{0, 8, 1, 9, 2, 10, 3, 11}, 3},
	} {
		if actual := legalize.NewCostModel(cpu.Baseline.With(test.extension)).GetShuffleCost(test.t, test.mask); actual != test.expected {
			t.Errorf("shuffle %v of %v with %v costs %d, expected %d", test.mask, test.t, test.extension, actual, test.expected)
		}
	}
}
