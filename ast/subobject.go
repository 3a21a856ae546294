package ast

import "zcc/types"

// MayExtendPastType reports whether programs may use the member m beyond the size of its type, up to the
// end of the object. That holds for a flexible array member, and as in GCC for a trailing array of any
// length in a record that is reached through a pointer.
func MayExtendPastType(m *Member) bool {
	array := m.Typ
	for array.IsRecord() && len(array.Tag.Fields) > 0 {
		array = array.Tag.Fields[len(array.Tag.Fields)-1].Type
	}
	if !array.IsArray() {
		return false
	}
	if !array.IsComplete() || array.IsVLA() || array.Size() == 0 {
		return true
	}
	for isLastMember(m) {
		if m.Arrow {
			return true
		}
		switch outer := m.X.(type) {
		case *Member:
			m = outer
		case *Index:
			return GetDecayedArray(outer.X) == nil
		case *Ref, *CompoundLit:
			return false
		default:
			return true
		}
	}
	return false
}

func isLastMember(m *Member) bool {
	record := m.X.Type()
	if m.Arrow {
		record = record.Elem
	}
	fields := record.Tag.Fields
	return record.Kind == types.Union || m.Field.Offset+m.Typ.Size() > fields[len(fields)-1].Offset ||
		m.Field.Offset == fields[len(fields)-1].Offset
}

// GetDecayedArray returns the operand of x if x is an array-to-pointer conversion, or else nil.
func GetDecayedArray(x Expr) Expr {
	if decay, ok := x.(*Convert); ok && decay.Kind == Decay && decay.X.Type().IsArray() {
		return decay.X
	}
	return nil
}

// DynamicObjectSizeName is the name of the ObjectSize builtin whose result may be computed at run time.
const DynamicObjectSizeName = "__builtin_dynamic_object_size"
