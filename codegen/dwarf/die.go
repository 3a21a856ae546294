// Encoding of debugging information entries (DIEs) and their abbreviation table (DWARF 4, 7.5).

package dwarf

import "slices"

// A tag is the kind of a debugging information entry (DWARF 4, 7.5.4).
type tag uint8

const (
	tagArrayType             tag = 0x01
	tagEnumerationType       tag = 0x04
	tagFormalParameter       tag = 0x05
	tagLexicalBlock          tag = 0x0b
	tagMember                tag = 0x0d
	tagPointerType           tag = 0x0f
	tagCompileUnit           tag = 0x11
	tagStructureType         tag = 0x13
	tagSubroutineType        tag = 0x15
	tagTypedef               tag = 0x16
	tagUnionType             tag = 0x17
	tagUnspecifiedParameters tag = 0x18
	tagInlinedSubroutine     tag = 0x1d
	tagSubrangeType          tag = 0x21
	tagBaseType              tag = 0x24
	tagConstType             tag = 0x26
	tagEnumerator            tag = 0x28
	tagSubprogram            tag = 0x2e
	tagVariable              tag = 0x34
	tagVolatileType          tag = 0x35
	tagRestrictType          tag = 0x37

	tagAtomicType        tag = 0x47
	tagCallSite          tag = 0x48
	tagCallSiteParameter tag = 0x49
	tagSkeletonUnit      tag = 0x4a

	numTags = tagSkeletonUnit + 1
)

// An attribute is a DWARF attribute together with the form of its value.
type attribute uint8

const (
	atName attribute = iota + 1
	atProducer
	atLanguage
	atCompDir
	atStmtList
	atLowPC
	atHighPC
	atRanges
	atDeclFile
	atDeclLine
	atExternal
	atDeclaration
	atPrototyped
	atType
	atLocation
	atLocationList
	atFrameBase
	atInline
	atAbstractOrigin
	atCallFile
	atCallLine
	atCallColumn
	atByteSize
	atEncoding
	atDataMemberLocation
	atBitSize
	atDataBitOffset
	atConstValueSigned
	atConstValueUnsigned
	atCount
	atComputedCount
	atVector
	atCallReturnPC
	atCallOrigin
	atCallTarget
	atCallValue
	atDeclColumn
	atMacros
	atDWOName
	atAddrBase

	attributeBits = 6
)

const (
	formAddr        = 0x01
	formData4       = 0x06
	formString      = 0x08
	formSdata       = 0x0d
	formUdata       = 0x0f
	formRef4        = 0x13
	formSecOffset   = 0x17
	formExprloc     = 0x18
	formFlagPresent = 0x19
	formAddrx       = 0x1b
)

var attributeCodes = [1 << attributeBits]struct{ name, form uint16 }{
	atName: {0x03, formString}, atProducer: {0x25, formString}, atLanguage: {0x13, formUdata},
	atCompDir: {0x1b, formString}, atStmtList: {0x10, formSecOffset},
	atLowPC: {0x11, formAddr}, atHighPC: {0x12, formData4}, atRanges: {0x55, formSecOffset},
	atDeclFile: {0x3a, formUdata}, atDeclLine: {0x3b, formUdata},
	atExternal: {0x3f, formFlagPresent}, atDeclaration: {0x3c, formFlagPresent}, atPrototyped: {0x27, formFlagPresent},
	atType: {0x49, formRef4}, atLocation: {0x02, formExprloc}, atFrameBase: {0x40, formExprloc},
	atLocationList: {0x02, formSecOffset}, atInline: {0x20, formUdata}, atAbstractOrigin: {0x31, formRef4},
	atCallFile: {0x58, formUdata}, atCallLine: {0x59, formUdata}, atCallColumn: {0x57, formUdata},
	atByteSize: {0x0b, formUdata}, atEncoding: {0x3e, formUdata},
	atDataMemberLocation: {0x38, formUdata}, atBitSize: {0x0d, formUdata}, atDataBitOffset: {0x6b, formUdata},
	atConstValueSigned: {0x1c, formSdata}, atConstValueUnsigned: {0x1c, formUdata},
	atCount: {0x37, formUdata}, atComputedCount: {0x37, formExprloc}, atVector: {0x2107, formFlagPresent},
	atCallReturnPC: {0x7d, formAddr}, atCallOrigin: {0x7f, formRef4}, atCallTarget: {0x83, formExprloc}, atCallValue: {0x7e, formExprloc},
	atDeclColumn: {0x39, formUdata}, atMacros: {0x79, formSecOffset}, atDWOName: {0x76, formString}, atAddrBase: {0x73, formSecOffset},
}

// The GNU extensions and older attributes that replace those of DWARF 5 in version 4.
var (
	version4Tags       = [numTags]uint16{tagCallSite: 0x4109, tagCallSiteParameter: 0x410a}
	version4Attributes = [1 << attributeBits]uint16{
		atCallReturnPC: 0x11, atCallOrigin: 0x31, atCallTarget: 0x2113, atCallValue: 0x2111, atMacros: 0x2119,
	}
)

const (
	noChildren   = false
	withChildren = true
)

// An abbreviation is a DIE's tag, attribute list and children flag.
type abbreviation struct {
	attributes uint64 // attributeBits per attribute, the last one in the low bits
	tag        tag
	children   bool
}

// A dieBuilder builds .debug_info. To write a DIE, call beginDIE, then addAttribute and append a value for
// each attribute, then endDIE. Abbreviations are interned on first use.
type dieBuilder struct {
	buffer
	currentAbbreviation abbreviation
	dieOffset           int // offset of the current DIE

	abbreviationTable []abbreviation // indexed by abbreviation code minus 1
	codesByTag        [numTags][]byte
}

func (e *dieBuilder) beginDIE(t tag) {
	e.currentAbbreviation, e.dieOffset = abbreviation{tag: t}, len(e.bytes)
	e.appendByte(0)
}

// addAttribute adds a to the current DIE. The caller appends its value to the returned buffer.
func (e *dieBuilder) addAttribute(a attribute) *buffer {
	e.currentAbbreviation.attributes = e.currentAbbreviation.attributes<<attributeBits | uint64(a)
	return &e.buffer
}

// addName adds DW_AT_name, unless name is empty.
func (e *dieBuilder) addName(name string) {
	if name != "" {
		e.addAttribute(atName).appendString(name)
	}
}

func (e *dieBuilder) endDIE(children bool) {
	e.currentAbbreviation.children = children
	codes := &e.codesByTag[e.currentAbbreviation.tag]
	for _, code := range *codes {
		if e.abbreviationTable[code-1] == e.currentAbbreviation {
			e.bytes[e.dieOffset] = code
			return
		}
	}
	// This package uses fewer than 128 abbreviations, so a ULEB128 code is always one byte.
	e.abbreviationTable = append(e.abbreviationTable, e.currentAbbreviation)
	code := byte(len(e.abbreviationTable))
	*codes = append(*codes, code)
	e.bytes[e.dieOffset] = code
}

func (e *dieBuilder) endChildren() { e.appendByte(0) }

// encodeAbbreviations returns the contents of .debug_abbrev.
func (w *writer) encodeAbbreviations() *buffer {
	b := new(buffer)
	var list []attribute
	for i, s := range w.info.abbreviationTable {
		b.appendULEB(uint64(i + 1))
		if w.DWARF4 && version4Tags[s.tag] != 0 {
			b.appendULEB(uint64(version4Tags[s.tag]))
		} else {
			b.appendULEB(uint64(s.tag))
		}
		if s.children {
			b.appendByte(1)
		} else {
			b.appendByte(0)
		}
		list = list[:0]
		for rest := s.attributes; rest != 0; rest >>= attributeBits {
			list = append(list, attribute(rest%(1<<attributeBits)))
		}
		for _, a := range slices.Backward(list) {
			code := attributeCodes[a]
			if w.DWARF4 && version4Attributes[a] != 0 {
				code.name = version4Attributes[a]
			}
			if w.inDWO && code.form == formAddr {
				code.form = formAddrx
			}
			b.appendULEB(uint64(code.name))
			b.appendULEB(uint64(code.form))
		}
		b.appendUint16(0)
	}
	b.appendByte(0)
	return b
}
