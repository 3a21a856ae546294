package constant

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestIntAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		width, signed := []int{8, 32, 64, 100, 128}[r.IntN(5)], r.IntN(2) == 0
		generateInt := func() Int {
			return Int{r.Uint64(), r.Uint64()}.Shr(r.UintN(128), true).Wrap(width, signed)
		}
		x, y := generateInt(), generateInt()
		a, b := x.Big(signed), y.Big(signed)
		checkOperation := func(op string, f func(Int, Int, int, bool) (Int, bool), exact *big.Int) {
			expected := FromBig(exact).Wrap(width, signed)
			if actual, overflow := f(x, y, width, signed); actual != expected || overflow != (expected.Big(signed).Cmp(exact) != 0) {
				t.Fatalf("%v %s %v in %d bits = %s, overflow %v", a, op, b, width, actual.Text(signed), overflow)
			}
		}
		checkOperation("+", Int.AddOverflow, new(big.Int).Add(a, b))
		checkOperation("-", Int.SubOverflow, new(big.Int).Sub(a, b))
		checkOperation("*", Int.MulOverflow, new(big.Int).Mul(a, b))
		if x.Cmp(y, signed) != a.Cmp(b) {
			t.Fatalf("Cmp(%v, %v) = %d", a, b, x.Cmp(y, signed))
		}
		if !y.IsZero() {
			quo, rem := x.QuoRem(y, signed)
			if q, m := new(big.Int).QuoRem(a, b, new(big.Int)); quo != FromBig(q) || rem != FromBig(m) {
				t.Fatalf("QuoRem(%v, %v) = %v, %v", a, b, quo, rem)
			}
		}
	}
}

func TestExactArithmeticAgreesWithHardware(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		a, b := math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64())
		x, y := FromFloat64(a), FromFloat64(b)
		if !x.IsFinite() || !y.IsFinite() {
			continue
		}
		actual := []float64{
			x.toDyadic().add(y.toDyadic()).roundToFormat(Binary64).Float64(),
			x.toDyadic().multiply(y.toDyadic()).roundToFormat(Binary64).Float64(),
			x.toDyadic().divide(y.toDyadic(), Binary64).Float64(),
			x.Convert(Binary32).Float64(),
			x.Convert(Extended).Convert(Binary128).Float64(),
		}
		if diff := cmp.Diff([]float64{a + b, a * b, a / b, float64(float32(a)), a}, actual); diff != "" {
			t.Fatalf("%x, %x:\n%s", a, b, diff)
		}
	}
}

func TestParse(t *testing.T) {
	for _, test := range []struct {
		format Format
		text   string
		bits   Int
		err    error
	}{
		{Binary16, "65504.", Int{Lo: 0x7bff}, nil},
		{Binary32, "0.1", Int{Lo: 0x3dcccccd}, nil},
		{Binary32, "1e39", Int{Lo: 0x7f800000}, ErrOverflow},
		{Binary64, "0x1p-1074", Int{Lo: 1}, nil},
		{Binary64, "1e-400", Int{}, ErrUnderflow},
		{Binary64, "0e99999999999999999999", Int{}, nil},
		{Binary64, "0x1.8", Int{}, ErrSyntax},
		{Extended, "0.1", Int{0xcccccccccccccccd, 0x3ffb}, nil},
		{Extended, "3.6451995318824746025e-4951", Int{Lo: 1}, nil},
		{Extended, "1e99999999999", Int{1 << 63, 0x7fff}, ErrOverflow},
		{Binary128, "0.1", Int{0x999999999999999a, 0x3ffb999999999999}, nil},
		{Binary128, "0X.8P+1", Int{Hi: 0x3fff << 48}, nil},
	} {
		if x, err := test.format.Parse(test.text); x.Bits() != test.bits || err != test.err {
			t.Errorf("Parse(%q) = %#x, %v; expected %#x, %v", test.text, x.Bits(), err, test.bits, test.err)
		}
	}
}

func TestToInt(t *testing.T) {
	for _, test := range []struct {
		x        float64
		signed   bool
		expected int64
		ok       bool
	}{
		{-128.9, true, -128, true}, {128, true, 127, false}, {-0.9, false, 0, true},
		{-1, false, 0, false}, {math.Inf(1), false, 255, false}, {math.NaN(), true, 0, false},
	} {
		if actual, ok := FromFloat64(test.x).ToInt(8, test.signed); actual != FromInt64(test.expected) || ok != test.ok {
			t.Errorf("ToInt(%v) = %v, %v", test.x, actual, ok)
		}
	}
}

func TestComplex(t *testing.T) {
	makeComplex := func(re, im float64) Complex { return Complex{FromFloat64(re), FromFloat64(im)}.Convert(Extended) }
	var actual []string
	for _, x := range []Complex{
		makeComplex(1, 2).Mul(makeComplex(3, 4)), makeComplex(-5, 10).Quo(makeComplex(3, 4)), makeComplex(1, 1).Quo(makeComplex(0, 0)),
		makeComplex(math.Inf(1), math.NaN()).Mul(makeComplex(1, 1)), makeComplex(1, 0).Quo(makeComplex(math.Inf(1), 0)),
	} {
		actual = append(actual, x.Re.String()+" "+x.Im.String())
	}
	if diff := cmp.Diff([]string{"-5 10", "1 2", "inf inf", "inf inf", "0 0"}, actual); diff != "" {
		t.Error(diff)
	}
}
