package types

// A Kind is the category of a type: a basic type, a tag kind or the outermost
// derivation.
type Kind uint8

// The order is significant: the integer kinds lie from Bool to Enum, the real
// floating kinds from Float16 to Float128, and the scalar kinds from Bool to
// NullPtr.
const (
	Invalid Kind = iota // the type of an erroneous construct that has been diagnosed
	Void

	Bool
	Char  // plain char where it is signed
	CharU // plain char where it is unsigned
	SChar
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	LongLong
	ULongLong
	Int128
	UInt128
	BitInt
	UBitInt
	Enum

	// The floating kinds are in the order of the usual arithmetic conversions.
	Float16
	Float
	Float32
	Float32x
	Double
	Float64
	Float64x
	LongDouble
	Float128

	Complex // of Elem, which may be an integer type in GNU C
	Pointer
	NullPtr // nullptr_t

	Vector // Len lanes of Elem
	Array
	Function
	Struct
	Union

	numKinds
)

var kindNames = [numKinds]string{
	Invalid: "<invalid>", Void: "void", Bool: "_Bool",
	Char: "char", CharU: "char", SChar: "signed char", UChar: "unsigned char",
	Short: "short", UShort: "unsigned short", Int: "int", UInt: "unsigned int",
	Long: "long", ULong: "unsigned long", LongLong: "long long", ULongLong: "unsigned long long",
	Int128: "__int128", UInt128: "unsigned __int128", BitInt: "_BitInt", UBitInt: "unsigned _BitInt",
	Enum: "enum", Float16: "_Float16", Float: "float", Float32: "_Float32", Float32x: "_Float32x",
	Double: "double", Float64: "_Float64", Float64x: "_Float64x", LongDouble: "long double",
	Float128: "_Float128", Complex: "_Complex", Pointer: "pointer", NullPtr: "nullptr_t",
	Vector: "vector", Array: "array", Function: "function", Struct: "struct", Union: "union",
}

func (k Kind) String() string { return kindNames[k] }

// Type returns the predeclared type of kind k, which must be a basic kind such
// as Int or Void.
func (k Kind) Type() *Type { return &predeclared[k] }

// predeclared is shared by all translation units and never written.
var predeclared = [numKinds]Type{
	Invalid:    {Kind: Invalid, size: 4, align: 4, isPredeclared: true},
	Void:       {Kind: Void, size: 1, align: 1, isPredeclared: true},
	Bool:       {Kind: Bool, size: 1, align: 1, isPredeclared: true},
	Char:       {Kind: Char, size: 1, align: 1, isPredeclared: true},
	CharU:      {Kind: CharU, size: 1, align: 1, isPredeclared: true},
	SChar:      {Kind: SChar, size: 1, align: 1, isPredeclared: true},
	UChar:      {Kind: UChar, size: 1, align: 1, isPredeclared: true},
	Short:      {Kind: Short, size: 2, align: 2, isPredeclared: true},
	UShort:     {Kind: UShort, size: 2, align: 2, isPredeclared: true},
	Int:        {Kind: Int, size: 4, align: 4, isPredeclared: true},
	UInt:       {Kind: UInt, size: 4, align: 4, isPredeclared: true},
	Long:       {Kind: Long, size: 8, align: 8, isPredeclared: true},
	ULong:      {Kind: ULong, size: 8, align: 8, isPredeclared: true},
	LongLong:   {Kind: LongLong, size: 8, align: 8, isPredeclared: true},
	ULongLong:  {Kind: ULongLong, size: 8, align: 8, isPredeclared: true},
	Int128:     {Kind: Int128, size: 16, align: 16, isPredeclared: true},
	UInt128:    {Kind: UInt128, size: 16, align: 16, isPredeclared: true},
	Float16:    {Kind: Float16, size: 2, align: 2, isPredeclared: true},
	Float:      {Kind: Float, size: 4, align: 4, isPredeclared: true},
	Float32:    {Kind: Float32, size: 4, align: 4, isPredeclared: true},
	Float32x:   {Kind: Float32x, size: 8, align: 8, isPredeclared: true},
	Double:     {Kind: Double, size: 8, align: 8, isPredeclared: true},
	Float64:    {Kind: Float64, size: 8, align: 8, isPredeclared: true},
	Float64x:   {Kind: Float64x, size: 16, align: 16, isPredeclared: true},
	LongDouble: {Kind: LongDouble, size: 16, align: 16, isPredeclared: true},
	Float128:   {Kind: Float128, size: 16, align: 16, isPredeclared: true},
	NullPtr:    {Kind: NullPtr, size: 8, align: 8, isPredeclared: true},
}

const unsignedKinds = 1<<Bool | 1<<CharU | 1<<UChar | 1<<UShort | 1<<UInt | 1<<ULong |
	1<<ULongLong | 1<<UInt128 | 1<<UBitInt

// GetIntegerOfSize returns the standard integer type of that many bytes, or nil.
func GetIntegerOfSize(size int64, signed bool) *Type {
	var k Kind
	switch size {
	case 1:
		k = SChar
	case 2:
		k = Short
	case 4:
		k = Int
	case 8:
		k = Long
	case 16:
		k = Int128
	default:
		return nil
	}
	if !signed {
		k++
	}
	return k.Type()
}

// Quals is a set of type qualifiers.
type Quals uint8

const (
	Const Quals = 1 << iota
	Volatile
	Restrict
	Atomic
	// BigEndian qualifies the arithmetic members, and elements of members, of a
	// record with that scalar_storage_order. Their bytes are reversed in memory
	// (each part's, if complex). A bit-field's BitOffset then counts from the most
	// significant bit of its first byte, which holds its highest bits.
	BigEndian
)

func (q Quals) String() string {
	var text string
	for i, name := range [...]string{"const", "volatile", "restrict", "_Atomic", "__big_endian"} {
		if q&(1<<i) == 0 {
			continue
		}
		if text != "" {
			text += " "
		}
		text += name
	}
	return text
}
