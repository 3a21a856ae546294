// Package abi implements argument classification and register assignment for the System V x86-64 psABI
// (section 3.2.3), shared by calls, definitions and va_arg. It follows gcc where the psABI specifies nothing, as for
// GNU types and packed records.
package abi

import (
	"math/bits"

	"zcc/types"
)

// A class is the psABI class of an eightbyte, which determines how it is passed.
type class uint8

const (
	noClass class = iota
	integerClass
	sseClass
	sseUpClass
	x87Class
	x87UpClass
	memoryClass
)

// maxEightbytes is the size in eightbytes of the widest register, ymm.
const maxEightbytes = 4

// A classification holds the class of each eightbyte that a value overlaps.
type classification struct {
	eightbytes     [maxEightbytes]class
	eightbyteCount int
}

func makeClassification(list ...class) (c classification) {
	c.eightbyteCount = copy(c.eightbytes[:], list)
	return c
}

func (c *classification) isInMemory() bool { return c.eightbytes[0] == memoryClass }

func mergeClasses(a, b class) class {
	switch {
	case a == b || b == noClass:
		return a
	case a == noClass:
		return b
	case a == memoryClass || b == memoryClass:
		return memoryClass
	case a == integerClass || b == integerClass:
		return integerClass
	case a >= x87Class || b >= x87Class:
		return memoryClass
	}
	return sseClass
}

// A classifier classifies one argument. Nested unions that each contain the next one twice have exponentially
// many members, so results are memoized after memoizeThreshold aggregates.
type classifier struct {
	aggregateCount int
	cache          map[typeAtOffset]classification
}

type typeAtOffset struct {
	typ    *types.Type
	offset int64
}

// classifyType classifies a value of type t at byte offset in the argument.
func (k *classifier) classifyType(t *types.Type, offset int64) classification {
	const memoizeThreshold = 64
	if !t.IsAggregate() {
		return classifyScalar(t, offset)
	}
	if k.aggregateCount++; k.aggregateCount < memoizeThreshold {
		return k.classifyAggregate(t, offset)
	} else if k.cache == nil {
		k.cache = make(map[typeAtOffset]classification)
	}
	c, ok := k.cache[typeAtOffset{t, offset}]
	if !ok {
		c = k.classifyAggregate(t, offset)
		k.cache[typeAtOffset{t, offset}] = c
	}
	return c
}

func classifyScalar(t *types.Type, offset int64) classification {
	size, part := t.Size(), t
	if t.IsComplex() {
		part = t.Elem
	}
	naturalAlign := part.Size()
	if t.IsBitInt() {
		naturalAlign = min(naturalAlign, 8)
	}
	switch {
	case offset%naturalAlign != 0:
		return makeClassification(memoryClass)
	case t.IsVector():
		return classifyVector(t)
	case size > 16:
		return makeClassification(memoryClass)
	case t.Kind == types.Float128:
		return makeClassification(sseClass, sseUpClass)
	case isX87(t):
		return makeClassification(x87Class, x87UpClass)
	}
	c := integerClass
	if part.IsFloat() {
		c = sseClass
	}
	if offset%8+size > 8 {
		return makeClassification(c, c)
	}
	return makeClassification(c)
}

func isX87(t *types.Type) bool { return t.Kind == types.LongDouble || t.Kind == types.Float64x }

func classifyVector(t *types.Type) classification {
	switch size := t.Size(); {
	case t.Elem.IsFloat() && (t.Len == 1 || t.Elem.Size() > 8), size > 8*maxEightbytes:
		return makeClassification(memoryClass)
	case size < 8 && !t.Elem.IsFloat():
		return makeClassification(integerClass)
	case size <= 8:
		return makeClassification(sseClass)
	case size == 16:
		return makeClassification(sseClass, sseUpClass)
	}
	return makeClassification(sseClass, sseUpClass, sseUpClass, sseUpClass)
}

func (k *classifier) classifyAggregate(t *types.Type, offset int64) classification {
	eightbyteCount := (offset%8 + t.Size() + 7) / 8
	switch {
	case eightbyteCount > maxEightbytes || t.IsVLA():
		return makeClassification(memoryClass)
	case eightbyteCount == 0:
		return makeClassification(noClass)
	}
	c := classification{eightbyteCount: int(eightbyteCount)}
	if t.IsArray() {
		element := k.classifyType(t.Elem, offset)
		for i := range c.eightbyteCount {
			c.eightbytes[i] = element.eightbytes[i%element.eightbyteCount]
		}
		return c.applyPostMerge()
	}
	for i := range t.Tag.Fields {
		f := &t.Tag.Fields[i]
		field := k.classifyField(f, t.Kind == types.Union, offset+f.Offset)
		if field.isInMemory() {
			return field
		}
		first := int(offset%8+f.Offset) / 8
		for j := 0; j < field.eightbyteCount && first+j < c.eightbyteCount; j++ {
			c.eightbytes[first+j] = mergeClasses(c.eightbytes[first+j], field.eightbytes[j])
		}
	}
	return c.applyPostMerge()
}

func (k *classifier) classifyField(f *types.Field, inUnion bool, offset int64) classification {
	width := int64(f.Width)
	switch {
	case f.Type.IsArray() && f.Type.Len == types.Unknown:
		return classification{}
	case !f.IsBitField:
		return k.classifyType(f.Type, offset)
	case inUnion, !f.Packed && width >= 8 && width&(width-1) == 0 && (8*f.Offset+int64(f.BitOffset))%width == 0:
		// gcc classifies these bit-fields as ordinary integers, which can be misaligned.
		return classifyScalar(types.GetIntegerOfSize(1<<bits.Len64(uint64(max(width-1, 0)/8)), false), offset)
	case width == 0:
		return classification{}
	}
	c := makeClassification(integerClass, integerClass, integerClass)
	c.eightbyteCount = int(offset%8*8+int64(f.BitOffset)+width+63) / 64
	return c
}

// applyPostMerge applies the psABI's post merger cleanup.
func (c classification) applyPostMerge() classification {
	if c.eightbyteCount > 2 && c != makeClassification(sseClass, sseUpClass, sseUpClass, sseUpClass) {
		return makeClassification(memoryClass)
	}
	previous := noClass
	for i, class := range c.eightbytes[:c.eightbyteCount] {
		switch {
		case class == memoryClass, class == x87UpClass && previous != x87Class:
			return makeClassification(memoryClass)
		case class == sseUpClass && previous != sseClass && previous != sseUpClass:
			c.eightbytes[i] = sseClass
		}
		previous = c.eightbytes[i]
	}
	return c
}
