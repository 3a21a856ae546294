package types

import "math"

// Record layout: member offsets and bit-field allocation under the System V
// and Microsoft rules.

// MaxSize is the greatest size of a type in bytes, PTRDIFF_MAX.
const MaxSize = math.MaxInt64

// LayoutRules are the attribute and pragma settings that affect a record's
// layout.
type LayoutRules struct {
	Align     int64 // the minimum alignment of the record, or 0
	Pack      int64 // the maximum alignment of a member under #pragma pack, or 0
	Microsoft bool  // the ms_struct attribute
	BigEndian bool  // the scalar_storage_order attribute
}

// CompleteRecord gives a structure or union a copy of fields, and lays them out. It
// returns false if the result is larger than MaxSize.
func (f *Factory) CompleteRecord(tag *Tag, fields []Field, rules LayoutRules) bool {
	tag.Fields, tag.Complete = f.fields.Clone(fields), true
	tag.Aligned = rules.Align != 0
	tag.hasExplicitAlign = tag.Aligned
	l := recordLayoutBuilder{LayoutRules: rules, align: max(rules.Align, 1)}
	var size uint64 // unsigned, to hold a sum that exceeds MaxSize
	for i := range tag.Fields {
		field := &tag.Fields[i]
		if tag.Kind == Union {
			l.baseOffset, l.nextBit, l.unitEnd = 0, 0, 0
		}
		if field.Type.Size() > MaxSize-l.baseOffset {
			return false
		}
		if int64(field.Align) >= field.Type.Align() || field.Type.HasExplicitAlign() {
			tag.hasExplicitAlign = true
		}
		field.index, field.Packed = int32(i), field.Packed || tag.Packed
		if scalar := field.Type.Innermost(); rules.BigEndian && scalar.IsArithmetic() && (scalar.Size() > 1 || field.IsBitField) {
			field.Type = f.Qualified(field.Type, BigEndian)
		}
		switch {
		case !field.IsBitField:
			l.layoutField(field)
		case rules.Microsoft:
			l.layoutMicrosoftBitField(field)
		default:
			l.layoutBitField(field)
		}
		size = max(size, uint64(l.baseOffset)+uint64(max(l.nextBit, l.unitEnd)+7)/8)
		tag.recordMemberProperties(field)
	}
	if size > uint64(MaxSize&^(l.align-1)) {
		return false
	}
	tag.Size, tag.Align = roundUp(int64(size), l.align), l.align
	tag.computeBitFieldAccessRanges()
	if len(fields) > indexThreshold {
		tag.buildIndex()
	}
	return true
}

func (t *Tag) recordMemberProperties(field *Field) {
	member := field.Type
	t.hasData = t.hasData || !field.IsPadding() && !member.IsEmptyRecord()
	t.MemberQuals |= member.Quals
	t.depth = max(t.depth, incrementDepth(member.Depth()))
	if inner := member.Innermost(); inner.IsRecord() {
		t.MemberQuals |= inner.Tag.MemberQuals
	}
	if member.IsArray() && member.Len == Unknown || t.Kind == Union && member.IsRecord() && member.Tag.Flexible {
		t.Flexible = true
	}
}

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// A recordLayoutBuilder is the state of a record being laid out.
type recordLayoutBuilder struct {
	LayoutRules
	// baseOffset is a byte offset and a multiple of MaxAlign. Bit offsets are
	// relative to it, since an absolute bit offset can overflow.
	baseOffset int64
	nextBit    int64 // the first free bit
	align      int64 // of the record so far

	// The current bit-field storage unit under the Microsoft rules.
	unitEnd, unitSize int64
}

// getFieldAlignment returns a member's alignment. The packed attribute overrides its
// type's alignment but not the member's own; #pragma pack caps both.
func (l *recordLayoutBuilder) getFieldAlignment(f *Field) int64 {
	align := f.Type.Align()
	if f.Packed {
		align = 1
	}
	return l.applyPackLimit(max(align, int64(f.Align)))
}

func (l *recordLayoutBuilder) applyPackLimit(align int64) int64 {
	if l.Pack != 0 {
		return min(align, l.Pack)
	}
	return align
}

func (l *recordLayoutBuilder) assignOffset(f *Field, bits int64) {
	f.Offset, f.BitOffset = l.baseOffset+l.nextBit/8, uint8(l.nextBit%8)
	l.nextBit += bits
}

func (l *recordLayoutBuilder) layoutField(f *Field) {
	align := l.getFieldAlignment(f)
	l.nextBit = roundUp(max(l.nextBit, l.unitEnd), 8*align)
	l.unitEnd = 0
	l.align, f.Align = max(l.align, align), int32(align)
	size := f.Type.Size()
	l.assignOffset(f, 8*(size%MaxAlign))
	l.baseOffset += size - size%MaxAlign
}

// layoutBitField follows the psABI: a bit-field lies within one aligned unit of
// its type, unless packed, and only a named one aligns the record.
func (l *recordLayoutBuilder) layoutBitField(f *Field) {
	unit, width := 8*f.Type.Align(), int64(f.Width)
	if width == 0 {
		l.nextBit = roundUp(l.nextBit, max(unit, 8*int64(f.Align)))
		l.assignOffset(f, 0)
		return
	}
	if f.Align != 0 {
		l.nextBit = roundUp(l.nextBit, 8*l.applyPackLimit(int64(f.Align)))
	}
	// gcc lays out a naturally aligned bit-field of an integer's width as that
	// integer. This is observable if a typedef has changed the alignment of
	// its type.
	isFullInteger := !f.Packed && width >= 8 && width&(width-1) == 0 && l.nextBit%width == 0 && !f.Type.IsBitInt()
	if !isFullInteger && !f.Packed && l.Pack == 0 && roundUp(l.nextBit%unit+width, unit) > 8*f.Type.Size() {
		l.nextBit = roundUp(l.nextBit, unit)
	}
	if f.Ident != nil {
		align := l.getFieldAlignment(f)
		if l.Pack != 0 {
			align = max(align, l.applyPackLimit(f.Type.Align()))
		}
		if isFullInteger {
			align = max(align, l.applyPackLimit(width/8))
		}
		l.align = max(l.align, align)
	}
	l.assignOffset(f, width)
}

// layoutMicrosoftBitField shares a unit only between adjacent bit-fields whose
// types have the same size.
func (l *recordLayoutBuilder) layoutMicrosoftBitField(f *Field) {
	size, width := f.Type.Size(), int64(f.Width)
	inUnit := l.unitEnd != 0
	sharesUnit := inUnit && width != 0 && size == l.unitSize && l.nextBit+width <= l.unitEnd
	if !sharesUnit && (width != 0 || inUnit) {
		align := l.getFieldAlignment(f)
		l.nextBit = roundUp(max(l.nextBit, l.unitEnd), 8*align)
		l.align, l.unitEnd, l.unitSize = max(l.align, align), 0, size
		if width != 0 {
			l.unitEnd = l.nextBit + 8*size
		}
	}
	l.assignOffset(f, width)
}

// computeBitFieldAccessRanges sets AccessBytesBefore and AccessBytesAfter for each run of
// adjacent bit-fields.
func (t *Tag) computeBitFieldAccessRanges() {
	const limit = 32
	isInBitFieldRun := func(i int) bool { return i < len(t.Fields) && t.Fields[i].IsBitField && t.Fields[i].Width != 0 }
	for first := 0; first < len(t.Fields); first++ {
		next := first
		for isInBitFieldRun(next) {
			next++
		}
		end := t.Size
		if t.Kind == Struct && next < len(t.Fields) {
			end = t.Fields[next].Offset
			if t.Fields[next].BitOffset != 0 {
				end++
			}
		}
		for i := first; i < next; i++ {
			f := &t.Fields[i]
			f.AccessBytesBefore = uint8(min(f.Offset-t.Fields[first].Offset, limit))
			f.AccessBytesAfter = uint8(min(end-f.Offset, limit))
		}
		first = next
	}
}
