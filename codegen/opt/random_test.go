package opt

import (
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"zcc/codegen/ir"
)

var functionCount = flag.Int("functions", 2500, "how many random functions to try")

// A generator emits functions with a high density of the patterns that the rewrite rules match: it uses few
// constants, and mostly on the latest values.
type generator struct {
	ir.Builder
	*rand.Rand
	values   [ir.I64 + 1][]ir.Value
	pointers [3]ir.Value
	depth    int
}

var divisionOps = []ir.Op{ir.SDiv, ir.UDiv, ir.SRem, ir.URem}

var boundaryValues = []int64{
	0, 0, 1, 1, -1, -1, 2, 3, 4, 7, 8, 8, 10, 16, 16, 24, 31, 32, 48, 56, 63, 64, 127, 128, 255, 255, 256, 0xff00, 0xffff,
	-2, -8, -128, -256, math.MaxInt32, math.MinInt32, math.MaxUint32, 1 << 32, math.MaxInt64, math.MinInt64,
}

func chooseElement[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

func (g *generator) chooseType() ir.Type { return chooseElement(g.Rand, ir.I32, ir.I32, ir.I64) }

func (g *generator) chooseValue(t ir.Type) ir.Value {
	list := g.values[t]
	return list[len(list)-1-min(g.IntN(len(list)), g.IntN(4))]
}

func (g *generator) chooseOperand(t ir.Type) ir.Value {
	if g.IntN(2) == 0 {
		return g.NewConst(t, chooseElement(g.Rand, boundaryValues...))
	}
	return g.chooseValue(t)
}

func (g *generator) emitCondition() ir.Value {
	t := g.chooseType()
	if g.IntN(5) == 0 {
		return g.chooseValue(t)
	}
	return g.EmitCompare(ir.Cond(g.IntN(int(ir.ULe)+1)), g.chooseValue(t), g.chooseOperand(t))
}

func (g *generator) emitAccess(op ir.Op, t ir.Type, x ir.Value) ir.Value {
	access := chooseElement(g.Rand, ir.FullWidth, ir.FullWidth, ir.U8, ir.U8, ir.U16)
	if op == ir.Load && access != ir.FullWidth {
		access -= ir.Access(g.IntN(2))
	}
	return g.Emit(ir.Inst{
		Op: op, Type: t, Aux: uint8(access), Args: [3]ir.Value{chooseElement(g.Rand, g.pointers[:]...), x},
		Imm: chooseElement[int64](g.Rand, 0, 0, 1, 2, 4, 8),
	})
}

func (g *generator) emitExpression(t ir.Type) ir.Value {
	switch g.IntN(16) {
	case 0, 1, 2:
		v := g.EmitBinary(chooseElement(g.Rand, ir.Add, ir.Add, ir.Sub, ir.Mul), g.chooseOperand(t), g.chooseOperand(t))
		g.Inst(v).Flags = chooseElement(g.Rand, 0, ir.NoSignedWrap)
		return v
	case 3, 4, 5:
		return g.EmitBinary(chooseElement(g.Rand, ir.And, ir.And, ir.Or, ir.Or, ir.Xor), g.chooseValue(t), g.chooseOperand(t))
	case 6, 7:
		return g.EmitBinary(chooseElement(g.Rand, ir.Shl, ir.Shl, ir.Shr, ir.Shr, ir.Sar, ir.Rotr), g.chooseValue(t), g.chooseOperand(ir.I32))
	case 8:
		return g.EmitBinary(chooseElement(g.Rand, divisionOps...), g.chooseValue(t), g.chooseOperand(t))
	case 9:
		return g.EmitUnary(chooseElement(g.Rand, ir.Neg, ir.Not, ir.Bswap, ir.Popcount), t, g.chooseValue(t))
	case 10:
		return g.EmitUnary(chooseElement(g.Rand, ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16), t, g.chooseValue(ir.I32))
	case 11:
		return g.Emit(ir.Inst{Op: ir.Select, Type: t, Args: [3]ir.Value{g.emitCondition(), g.chooseOperand(t), g.chooseOperand(t)}})
	case 12:
		return g.emitAccess(ir.Load, t, ir.None)
	case 13:
		return g.EmitGetVar(ir.VarID(t - ir.I32))
	}
	if t == ir.I64 {
		return g.EmitUnary(chooseElement(g.Rand, ir.Sext32, ir.Zext32), t, g.chooseValue(ir.I32))
	}
	if g.IntN(2) == 0 {
		return g.EmitUnary(ir.Trunc, t, g.chooseValue(ir.I64))
	}
	return g.EmitCompare(ir.Cond(g.IntN(int(ir.ULe)+1)), g.chooseValue(t), g.chooseOperand(t))
}

// emitStatements emits a scope, which ends by assigning one of its values to a variable.
func (g *generator) emitStatements(n int) {
	outer := g.values
	g.depth++
	for range n {
		switch t, choice := g.chooseType(), g.IntN(20); {
		case choice < 3 && g.depth < 4:
			g.emitConditional()
		case choice == 3 && g.depth < 3:
			g.emitLoop()
		case choice < 6:
			g.emitAccess(ir.Store, ir.Void, g.chooseOperand(t))
		default:
			g.values[t] = append(g.values[t], g.emitExpression(t))
		}
	}
	t := g.chooseType()
	g.EmitSetVar(ir.VarID(t-ir.I32), chooseElement(g.Rand, g.chooseValue(t), g.chooseOperand(t)))
	g.depth--
	g.values = outer
}

func (g *generator) emitConditional() {
	yes, no, join := g.NewBlock(), g.NewBlock(), g.NewBlock()
	if g.IntN(3) == 0 {
		second := g.NewBlock()
		g.EmitBranch(g.emitCondition(), ir.Unknown, second, chooseElement(g.Rand, yes, no))
		g.StartBlock(second)
	}
	g.EmitBranch(g.emitCondition(), ir.Unknown, yes, no)
	for _, arm := range []ir.BlockID{yes, no} {
		g.StartBlock(arm)
		g.emitStatements(g.IntN(4))
		g.EmitJump(join)
	}
	g.StartBlock(join)
	t := g.chooseType()
	g.values[t] = append(g.values[t], g.EmitGetVar(ir.VarID(t-ir.I32)))
}

func (g *generator) emitLoop() {
	header, body, exit, counter := g.NewBlock(), g.NewBlock(), g.NewBlock(), g.NewVar(ir.Var{Type: ir.I32})
	limit := g.NewConst(ir.I32, 3)
	if g.IntN(2) == 0 {
		limit = g.EmitBinary(ir.And, g.chooseValue(ir.I32), limit)
	}
	g.EmitSetVar(counter, g.NewConst(ir.I32, chooseElement[int64](g.Rand, 0, -2)))
	g.StartBlock(header)
	i := g.EmitGetVar(counter)
	g.EmitBranch(g.EmitCompare(ir.Lt, i, limit), ir.Unknown, body, exit)
	g.StartBlock(body)
	outer := g.values
	g.values[ir.I32], g.values[ir.I64] = append(outer[ir.I32], i), append(outer[ir.I64], g.EmitUnary(ir.Sext32, ir.I64, i))
	g.emitStatements(1 + g.IntN(5))
	g.values = outer
	g.EmitSetVar(counter, g.Emit(ir.Inst{Op: ir.Add, Type: ir.I32, Flags: ir.NoSignedWrap, Args: [3]ir.Value{i, g.NewConst(ir.I32, 1)}}))
	g.EmitJump(header)
	g.StartBlock(exit)
}

// beginFunction starts a function whose parameters have these types, and returns them.
func (g *generator) beginFunction(types ...ir.Type) []ir.Value {
	g.BeginFunc(new(ir.Func))
	g.Global = &ir.Global{Name: "f", Kind: ir.Function, Linkage: ir.External, Defined: true}
	g.Sig = &ir.Signature{Results: []ir.ArgLocation{{Type: types[0]}}}
	var params []ir.Value
	for i, t := range types {
		g.Sig.Params = append(g.Sig.Params, ir.ArgLocation{Type: t})
		params = append(params, g.Emit(ir.Inst{Op: ir.Param, Type: t, Imm: int64(i)}))
	}
	return params
}

func (g *generator) endFunction(result ir.Value) *ir.Func {
	g.EmitVariadic(ir.Return, ir.Void, 0, []ir.Value{result})
	g.EndBlock()
	return g.Func
}

func generateFunction(r *rand.Rand) *ir.Func {
	g := generator{Rand: r}
	params := g.beginFunction(ir.I64, ir.I32, ir.I32, ir.I64, ir.I64)
	g.values[ir.I64], g.values[ir.I32] = params[:1:1], params[1:3:3]
	g.NewSlot(ir.Slot{Size: 16, Align: 8})
	g.pointers = [3]ir.Value{params[3], params[4], g.NewConstantOperand(ir.SlotAddr, ir.I64, 0)}
	for offset := range int64(2) {
		g.Emit(ir.Inst{Op: ir.Store, Args: [3]ir.Value{g.pointers[2], params[0]}, Imm: 8 * offset})
	}
	g.EmitSetVar(g.NewVar(ir.Var{Type: ir.I32}), params[1])
	g.EmitSetVar(g.NewVar(ir.Var{Type: ir.I64}), params[0])
	g.emitStatements(2 + g.IntN(14))
	return g.endFunction(g.EmitBinary(ir.Xor, g.EmitGetVar(1), g.EmitUnary(ir.Zext32, ir.I64, g.EmitGetVar(0))))
}

// checkEquivalence requires f and its optimized form to have equal results for each list of arguments.
func checkEquivalence(t *testing.T, f *ir.Func, inputs [][]int64) (optimized *ir.Func) {
	t.Helper()
	original := new(ir.Func)
	new(ir.Cloner).CloneFunc(original, f)
	optimized = optimizeUnit(&ir.Unit{Globals: []*ir.Global{f.Global}}, []*ir.Func{f}, Options{Options: newO2Options()}, 1)[0]
	for _, args := range inputs {
		expected, defined := interpretFunction(original, args...)
		if actual, _ := interpretFunction(optimized, args...); defined && !reflect.DeepEqual(actual, expected) {
			t.Fatalf("for %d actual %v, expected %v\n%s\n%s", args, actual, expected, original, optimized)
		}
	}
	return optimized
}

func TestRandomFunctionsPreserveSemantics(t *testing.T) {
	for seed := range *functionCount {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		generateInteger := func() int64 {
			return chooseElement(r, chooseElement(r, boundaryValues...)+chooseElement[int64](r, 0, 0, 1, -1), int64(r.Uint64()))
		}
		inputs := make([][]int64, 12)
		for i := range inputs {
			inputs[i] = []int64{generateInteger(), generateInteger(), generateInteger(), 4096, 4096 + chooseElement[int64](r, 0, 1, 4, 64)}
		}
		checkEquivalence(t, generateFunction(r), inputs)
	}
}

func TestDivisionByConstants(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	divisors := []int64{641, 1000000007, 1<<31 - 1, 1<<31 + 1, 1<<62 + 1, 1<<63 - 1, -1<<63 + 1}
	for d := range int64(40) {
		divisors = append(divisors, d+2, -d-2, int64(r.Uint64())>>r.IntN(56))
	}
	for _, typ := range []ir.Type{ir.I32, ir.I64} {
		for _, op := range divisionOps {
			for _, d := range divisors {
				var inputs [][]int64
				d = typ.Wrap(d)
				for _, edge := range []int64{0, d, typ.MinSigned(), typ.MinSigned() / d * d, typ.MaxSigned() / d * d,
					int64(typ.AllOnes() / typ.ZeroExtend(d) * typ.ZeroExtend(d)), int64(r.Uint64())} {
					inputs = append(inputs, []int64{edge - 1}, []int64{edge}, []int64{edge + 1})
				}
				var g generator
				x := g.beginFunction(typ)[0]
				for _, in := range checkEquivalence(t, g.endFunction(g.EmitBinary(op, x, g.NewConst(typ, d))), inputs).Insts {
					size := max(d, -d)
					isExpandedBySelector := in.Op == ir.SDiv && size&(size-1) == 0
					if slices.Contains(divisionOps, in.Op) && !isExpandedBySelector {
						t.Errorf("%s.%s by %d is still a division", op, typ, d)
					}
				}
			}
		}
	}
}
