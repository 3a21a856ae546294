// Type DIEs (DWARF 4, chapter 5).

package dwarf

import (
	"strconv"

	"zcc/types"
)

func (w *writer) writeType(s *sharedEntry) {
	e := &w.info
	e.beginDIE(s.tag)
	switch s.tag {
	case tagBaseType:
		e.addName(getBaseTypeName(s.typ))
		w.addSizeAndEncoding(s.typ)
	case tagPointerType:
		e.addAttribute(atByteSize).appendULEB(addressSize)
	case tagTypedef:
		e.addName(s.typ.Typedef.Name())
		w.addDeclPosition(s.typ.Typedef.Pos)
	case tagArrayType:
		w.finishArrayType(s)
		return
	case tagSubroutineType:
		w.finishSubroutineType(s.typ)
		return
	case tagStructureType, tagUnionType, tagEnumerationType:
		w.finishTaggedType(s.typ.Tag)
		return
	}
	w.addReference(atType, s.baseType)
	e.endDIE(noChildren)
}

// gccNames are gcc's spellings of base types, which tools such as cgo match by name.
var gccNames = [types.Complex]string{
	types.Short: "short int", types.UShort: "short unsigned int",
	types.Long: "long int", types.ULong: "long unsigned int",
	types.LongLong: "long long int", types.ULongLong: "long long unsigned int",
	types.UInt128: "__int128 unsigned",
}

func getBaseTypeName(t *types.Type) string {
	switch {
	case t.IsComplex():
		return "complex " + getBaseTypeName(t.Elem)
	case t.IsBitInt():
		return t.Kind.String() + "(" + strconv.Itoa(t.Width()) + ")"
	case gccNames[t.Kind] != "":
		return gccNames[t.Kind]
	}
	return t.Kind.String()
}

// Encodings of base types (DWARF 4, 7.8).
const (
	encodingBoolean      = 0x02
	encodingComplexFloat = 0x03
	encodingFloat        = 0x04
	encodingSigned       = 0x05
	encodingSignedChar   = 0x06
	encodingUnsigned     = 0x07
	encodingUnsignedChar = 0x08
	encodingComplexInt   = 0x80 // GNU extension
)

// addSizeAndEncoding adds DW_AT_byte_size and DW_AT_encoding for an arithmetic type.
func (w *writer) addSizeAndEncoding(t *types.Type) {
	var encoding uint64 = encodingSigned
	switch {
	case t.IsComplex() && t.Elem.IsFloat():
		encoding = encodingComplexFloat
	case t.IsComplex():
		encoding = encodingComplexInt
	case t.IsFloat():
		encoding = encodingFloat
	case t.IsBool():
		encoding = encodingBoolean
	case t.IsChar() && t.IsUnsigned():
		encoding = encodingUnsignedChar
	case t.IsChar():
		encoding = encodingSignedChar
	case t.IsUnsigned():
		encoding = encodingUnsigned
	}
	w.info.addAttribute(atByteSize).appendULEB(uint64(t.Size()))
	w.info.addAttribute(atEncoding).appendULEB(encoding)
}

func (w *writer) finishArrayType(s *sharedEntry) {
	e := &w.info
	if s.typ.IsVector() {
		e.addAttribute(atVector)
	}
	w.addReference(atType, s.baseType)
	e.endDIE(withChildren)

	e.beginDIE(tagSubrangeType)
	w.addTypeAttribute(types.ULong.Type())
	if s.typ.Len != types.Unknown {
		e.addAttribute(atCount).appendULEB(uint64(s.typ.Len))
	} else if s.countLocation.Kind != NoLocation {
		w.addExpression(atComputedCount, s.countLocation, true)
	}
	e.endDIE(noChildren)
	e.endChildren()
}

// addReturnType adds DW_AT_prototyped and the return type of the function type t.
func (w *writer) addReturnType(t *types.Type) {
	if t.Signature.Prototype {
		w.info.addAttribute(atPrototyped)
	}
	w.addTypeAttribute(t.Elem)
}

func (w *writer) finishSubroutineType(t *types.Type) {
	e := &w.info
	w.addReturnType(t)
	e.endDIE(withChildren)
	for _, p := range t.Signature.Params {
		e.beginDIE(tagFormalParameter)
		w.addTypeAttribute(p.Type)
		e.endDIE(noChildren)
	}
	if t.Signature.Variadic || !t.Signature.Prototype {
		w.writeUnspecifiedParameters()
	}
	e.endChildren()
}

func (w *writer) writeUnspecifiedParameters() {
	w.info.beginDIE(tagUnspecifiedParameters)
	w.info.endDIE(noChildren)
}

// finishTaggedType completes the DIE of a structure, union or enumeration.
func (w *writer) finishTaggedType(t *types.Tag) {
	e := &w.info
	e.addName(t.Name())
	w.addDeclPosition(t.Pos)
	switch {
	case !t.Complete:
		e.addAttribute(atDeclaration)
		e.endDIE(noChildren)
		return
	case t.Kind == types.Enum:
		w.addSizeAndEncoding(t.Underlying)
		w.addTypeAttribute(t.Underlying)
	default:
		e.addAttribute(atByteSize).appendULEB(uint64(t.Size))
	}
	e.endDIE(withChildren)
	for i := range t.Enumerators {
		w.writeEnumerator(&t.Enumerators[i], t.Underlying.IsUnsigned())
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; !f.IsPadding() {
			w.writeMember(f)
		}
	}
	e.endChildren()
}

func (w *writer) writeEnumerator(c *types.Enumerator, unsigned bool) {
	e := &w.info
	e.beginDIE(tagEnumerator)
	e.addName(c.Name())
	if n := c.Value.Int64(); unsigned {
		e.addAttribute(atConstValueUnsigned).appendULEB(uint64(n))
	} else {
		e.addAttribute(atConstValueSigned).appendSLEB(n)
	}
	e.endDIE(noChildren)
}

func (w *writer) writeMember(f *types.Field) {
	e := &w.info
	e.beginDIE(tagMember)
	e.addName(f.Name())
	w.addDeclPosition(f.Pos)
	w.addTypeAttribute(f.Type)
	if f.IsBitField {
		e.addAttribute(atBitSize).appendULEB(uint64(f.Width))
		e.addAttribute(atDataBitOffset).appendULEB(uint64(f.Offset)*8 + uint64(f.BitOffset))
	} else {
		e.addAttribute(atDataMemberLocation).appendULEB(uint64(f.Offset))
	}
	e.endDIE(noChildren)
}
