package valuerange

import (
	"math"
	"math/rand/v2"
	"testing"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
)

func (r Range) contains(t ir.Type, n int64) bool {
	return r.Min <= n && n <= r.Max && t.ZeroExtend(n)&^r.PossibleOnes == 0 && (n != 0 || !r.NonZero)
}

// generateRange returns a random value of type t, and a random range that contains it.
func generateRange(random *rand.Rand, t ir.Type) (int64, Range) {
	generateValue := func() int64 {
		base := []int64{0, 0, 0, t.MinSigned(), math.MaxInt32, 255}[random.IntN(6)]
		return t.Wrap(base + int64(random.Uint64())>>(random.IntN(8)*random.IntN(10)%64|random.IntN(2)*56))
	}
	n := generateValue()
	r := NewExactRange(t, n)
	for range random.IntN(3) {
		r = r.Union(NewExactRange(t, generateValue()))
	}
	return n, New(t, r.Min, r.Max, r.PossibleOnes|random.Uint64()*uint64(random.IntN(2)))
}

func TestTransferContainsConcreteResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for op := range ir.NumOps {
		if !op.Is(ir.IntArithmetic) {
			continue
		}
		for range 20_000 {
			in := ir.Inst{Op: op, Type: []ir.Type{ir.I32, ir.I64}[random.IntN(2)]}
			operandType := in.Type
			switch bits := constfold.ExtensionOf(op).Bits; {
			case op == ir.Trunc:
				in.Type, operandType = ir.I32, ir.I64
			case bits == 32:
				in.Type, operandType = ir.I64, ir.I32
			case bits != 0:
				operandType = ir.I32
			}
			x, rangeX := generateRange(random, operandType)
			y, rangeY := generateRange(random, operandType)
			result, isDefined := constfold.EvaluateInt(&in, operandType, x, y)
			if !isDefined || op == ir.SDiv && x == operandType.MinSigned() && y == -1 {
				continue
			}
			if r := ComputeResultRange(&in, rangeX, rangeY); !r.contains(in.Type, in.Type.Wrap(result)) {
				t.Fatalf("%s.%s %d %d = %d, outside %+v; operand ranges %+v and %+v", op, in.Type, x, y, result, r, rangeX, rangeY)
			}
		}
	}
}

func TestComparisonsAgreeWithConcreteValues(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200_000 {
		typ, c := []ir.Type{ir.I32, ir.I64}[random.IntN(2)], ir.Cond(random.IntN(int(ir.ULe)+1))
		x, rangeX := generateRange(random, typ)
		y, rangeY := generateRange(random, typ)
		expected := ir.FoldCompare(c, x, y)
		if actual, isKnown := Compare(rangeX, rangeY).EvaluateRelation(c); isKnown && actual != expected {
			t.Fatalf("%d %s %d decided as %t from %+v and %+v", x, c, y, actual, rangeX, rangeY)
		}
		if r := rangeX.Constrain(typ, c, rangeY); expected && !r.contains(typ, x) {
			t.Fatalf("%d %s %d holds, but %+v constrained by %+v is %+v", x, c, y, rangeX, rangeY, r)
		}
	}
}

func TestTransferIsPrecise(t *testing.T) {
	masked := ComputeResultRange(&ir.Inst{Op: ir.And, Type: ir.I32}, NewFullRange(ir.I32), NewExactRange(ir.I32, 15))
	actual := ComputeResultRange(&ir.Inst{Op: ir.Shl, Type: ir.I32}, masked, NewExactRange(ir.I32, 2))
	if expected := (Range{Min: 0, Max: 60, PossibleOnes: 60}); actual != expected {
		t.Errorf("(x & 15) << 2 has range %+v, expected %+v", actual, expected)
	}
}

func TestTrackerRefinesAndRestoresRanges(t *testing.T) {
	_, funcs, err := ir.Parse(`func f
		b0:
		  v1 = param.i32 #0
		  v2 = cmp.i32 ult v1 10
		  branch v2 -> b1 b2
		b1:
		  return
		b2:
		  return`)
	if err != nil {
		t.Fatal(err)
	}
	f := &edit.Editor{Func: *funcs[0]}
	var dom ir.DomTree
	dom.Build(&f.Func)
	tracker := NewTracker(f, nil)
	tracker.Reset()
	param, condition := f.Blocks[0].Insts[0], f.Blocks[0].Insts[1]
	tracker.Set(param, NewFullRange(ir.I32))
	tracker.Set(condition, FromBits(ir.I32, 1))

	tracker.AssumeEdge(0, 1)
	if r := tracker.Get(param); r.Min != 0 || r.Max != 9 {
		t.Errorf("range in b1 = %+v, expected [0, 9]", r)
	}
	tracker.EnterBlock(2, &dom)
	if r := tracker.Get(param); r != NewFullRange(ir.I32) {
		t.Errorf("range in b2 = %+v, expected the full range", r)
	}
}

func TestIntervalUnion(t *testing.T) {
	digits := Interval{Value: 1, Type: ir.I32, Low: 48, Span: 9}
	if union, ok := digits.Union(Interval{Value: 1, Type: ir.I32, Low: 58, Span: 2}); !ok || union.Low != 48 || union.Span != 12 {
		t.Errorf("union of adjacent intervals = %+v, %t", union, ok)
	}
	if union, ok := digits.Union(Interval{Value: 1, Type: ir.I32, Low: 65, Span: 25}); ok {
		t.Errorf("separate intervals have the union %+v", union)
	}
}
