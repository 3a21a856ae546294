package ir

// A Type is the machine type of a value. Pointers are I64.
type Type uint8

// The types. An F80 is stored in memory between operations, so no Var, Phi or Select has that type.
//
// The types from V128 on occupy a vector register. Those of one size are compatible: a value of one is a
// valid operand wherever another is expected, with no Bitcast. An instruction therefore takes its lane
// type from its own Type or Aux, never from the type of an operand.
const (
	Void Type = iota
	I32
	I64
	F32
	F64
	F80

	V128 // a vector with unspecified lanes, as in a calling convention or a memory copy
	V256
	F128 // IEEE binary128; its arithmetic is library calls

	I8x16
	I16x8
	I32x4
	I64x2
	F32x4
	F64x2

	I8x32
	I16x16
	I32x8
	I64x4
	F32x8
	F64x4

	NumTypes
)

var typeInfo = [NumTypes]struct {
	name     string
	size     uint8
	laneSize uint8
	scalar   Type // holds one lane
}{
	Void: {name: "void"},
	I32:  {name: "i32", size: 4},
	I64:  {name: "i64", size: 8},
	F32:  {name: "f32", size: 4},
	F64:  {name: "f64", size: 8},
	F80:  {name: "f80", size: 16},
	V128: {name: "v128", size: 16},
	V256: {name: "v256", size: 32},
	F128: {name: "f128", size: 16},

	I8x16: {"i8x16", 16, 1, I32},
	I16x8: {"i16x8", 16, 2, I32},
	I32x4: {"i32x4", 16, 4, I32},
	I64x2: {"i64x2", 16, 8, I64},
	F32x4: {"f32x4", 16, 4, F32},
	F64x2: {"f64x2", 16, 8, F64},

	I8x32:  {"i8x32", 32, 1, I32},
	I16x16: {"i16x16", 32, 2, I32},
	I32x8:  {"i32x8", 32, 4, I32},
	I64x4:  {"i64x4", 32, 8, I64},
	F32x8:  {"f32x8", 32, 4, F32},
	F64x4:  {"f64x4", 32, 8, F64},
}

func (t Type) String() string { return typeInfo[t].name }

// Size returns the size in bytes of a value of type t in memory.
func (t Type) Size() int { return int(typeInfo[t].size) }

// IsInt reports whether t is I32 or I64.
func (t Type) IsInt() bool { return t == I32 || t == I64 }

// IsFloat reports whether t is F32, F64 or F80.
func (t Type) IsFloat() bool { return t >= F32 && t <= F80 }

// IsVector reports whether t fills a vector register, as F128 does too.
func (t Type) IsVector() bool { return t >= V128 }

// IsCompatible reports whether a value of type t is a valid operand where one of type u is expected.
func (t Type) IsCompatible(u Type) bool {
	return t == u || t.IsVector() && u.IsVector() && t.Size() == u.Size()
}

// HasLanes reports whether t is one of the lane types, I8x16 to F64x4.
func (t Type) HasLanes() bool { return t >= I8x16 && t < NumTypes }

// HasIntLanes reports whether t is a lane type whose lanes are integers.
func (t Type) HasIntLanes() bool { return t.HasLanes() && t.ScalarType().IsInt() }

// HasFloatLanes reports whether t is a lane type whose lanes are floating.
func (t Type) HasFloatLanes() bool { return t.HasLanes() && t.ScalarType().IsFloat() }

// LaneSize returns the bytes in one lane of a lane type.
func (t Type) LaneSize() int { return int(typeInfo[t].laneSize) }

// LaneCount returns the number of lanes of a lane type.
func (t Type) LaneCount() int { return t.Size() / t.LaneSize() }

// ScalarType returns the type that holds one lane of t. That is I32 for 8-bit and 16-bit lanes.
func (t Type) ScalarType() Type { return typeInfo[t].scalar }

// WithSize returns the lane type of size bytes, 16 or 32, that has the lanes of t.
func (t Type) WithSize(size int) Type { return VectorType(size, t.LaneSize(), t.HasFloatLanes()) }

// VectorType returns the lane type with the given size and laneSize in bytes, or Void if there is none.
func VectorType(size, laneSize int, isFloat bool) Type {
	for t := I8x16; t < NumTypes; t++ {
		if t.Size() == size && t.LaneSize() == laneSize && t.HasFloatLanes() == isFloat {
			return t
		}
	}
	return Void
}

// RawVectorType returns V256 if size is 32 bytes, and otherwise V128.
func RawVectorType(size int) Type {
	if size == 32 {
		return V256
	}
	return V128
}
