package intrinsic

import (
	"slices"
	"strconv"
	"strings"
)

// A Kind is the type of an operand or result, or of its pointee.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Char
	Short
	Int
	LongLong
	UChar
	UShort
	UInt
	ULongLong
	Float
	Double
	M64
	M128i
	M128
	M128d
	M256i
	M256
	M256d

	Immediate   // an int constant of Type.Bits bits
	Scale       // an int constant that is 1, 2, 4 or 8
	FeatureName // a string literal for LookupFeature; the operand is its CPUProperty
	ModelName   // likewise, for LookupModel
)

var kinds = [...]struct {
	word     string // in a signature
	spelling string // in C
	size     uint8
}{
	Void: {"void", "void", 0}, Char: {"char", "char", 1}, Short: {"short", "short", 2},
	Int: {"int", "int", 4}, LongLong: {"llong", "long long", 8},
	UChar: {"uchar", "unsigned char", 1}, UShort: {"ushort", "unsigned short", 2}, UInt: {"uint", "unsigned", 4},
	ULongLong: {"ullong", "unsigned long long", 8},
	Float:     {"float", "float", 4}, Double: {"double", "double", 8}, M64: {"m64", "__m64", 8},
	M128i: {"xsi", "__m128i", 16}, M128: {"xps", "__m128", 16}, M128d: {"xpd", "__m128d", 16},
	M256i: {"", "__m256i", 32}, M256: {"", "__m256", 32}, M256d: {"", "__m256d", 32},
	Immediate: {"#", "int", 4}, Scale: {"scale", "int", 4},
	FeatureName: {"feature", "const char *", 4}, ModelName: {"model", "const char *", 4},
}

// String returns the type in C.
func (k Kind) String() string { return kinds[k].spelling }

// Size returns the size of an operand in bytes.
func (k Kind) Size() int { return int(kinds[k].size) }

// IsVector reports whether k is one of the __m types.
func (k Kind) IsVector() bool { return M64 <= k && k <= M256d }

// A Type is the C type of an operand or result.
type Type struct {
	Kind    Kind
	Pointer bool
	Const   bool  // of the pointee
	Bits    uint8 // of an Immediate
}

// IsImmediate reports whether the operand is encoded in the instruction.
func (t Type) IsImmediate() bool { return t.Kind == Immediate || t.Kind == Scale }

// IsInRange reports whether an immediate can have the value n.
func (t Type) IsInRange(n int64) bool {
	if t.Kind == Scale {
		return n == 1 || n == 2 || n == 4 || n == 8
	}
	return n>>t.Bits == 0
}

// DescribeRange describes, for an error message, the values that IsInRange accepts.
func (t Type) DescribeRange() string {
	if t.Kind == Scale {
		return "the constant 1, 2, 4 or 8"
	}
	return "a constant from 0 to " + strconv.Itoa(1<<t.Bits-1)
}

// A Signature is an intrinsic's prototype.
type Signature struct {
	Result Type
	Params []Type
}

// Signature returns the prototype.
//
// The table writes it as "result(operand,...)", with the words of kinds and these:
//
//	si ps pd  a vector of integers, floats or doubles, of the intrinsic's own width
//	*t &t     a pointer to t, and to const t
//	#4 #4/8   an immediate of 4 bits; of 8 in the 256-bit variant
//	t...      as many operands as the result has lanes
func (id ID) Signature() Signature {
	result, params, _ := strings.Cut(strings.TrimSuffix(id.getRow().signature, ")"), "(")
	sig := Signature{Result: id.parseType(result)}
	if lane, ok := strings.CutSuffix(params, "..."); ok {
		t := id.parseType(lane)
		sig.Params = slices.Repeat([]Type{t}, sig.Result.Kind.Size()/t.Kind.Size())
		return sig
	}
	sig.Params = make([]Type, 0, 5)
	for params != "" {
		var word string
		word, params, _ = strings.Cut(params, ",")
		sig.Params = append(sig.Params, id.parseType(word))
	}
	return sig
}

func (id ID) parseType(word string) (t Type) {
	switch word[0] {
	case '#':
		bits := word[1]
		if id.isWideVariant() {
			bits = word[len(word)-1]
		}
		return Type{Kind: Immediate, Bits: bits - '0'}
	case '*', '&':
		t.Pointer, t.Const, word = true, word[0] == '&', word[1:]
	}
	if i := slices.Index([]string{"si", "ps", "pd"}, word); i >= 0 {
		if t.Kind = M128i + Kind(i); id.isWide() {
			t.Kind = M256i + Kind(i)
		}
		return t
	}
	for kinds[t.Kind].word != word {
		t.Kind++
	}
	return t
}

// IsPure reports whether the result depends only on the operands, and is the only effect.
func (id ID) IsPure() bool { return Unary <= id.Shape() && id.Shape() <= StringCompare }

// The signatures that most rows have.
const (
	si1, si2, si3 = "si(si)", "si(si,si)", "si(si,si,si)"
	ps1, ps2, ps3 = "ps(ps)", "ps(ps,ps)", "ps(ps,ps,ps)"
	pd1, pd2, pd3 = "pd(pd)", "pd(pd,pd)", "pd(pd,pd,pd)"
	m1, m2        = "m64(m64)", "m64(m64,m64)"
	u1, u2        = "uint(uint)", "uint(uint,uint)"
	q1, q2        = "ullong(ullong)", "ullong(ullong,ullong)"

	si1imm, si2imm = "si(si,#8)", "si(si,si,#8)"
	shiftBy        = "si(si,int)"
	shiftByLow     = "si(si,xsi)"
	extend         = "si(xsi)"
	noOperands     = "void()"
)
