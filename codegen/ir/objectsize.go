package ir

// A SizeQuery is the Aux of an ObjectSize. Its low two bits are the type argument of __builtin_object_size.
type SizeQuery uint8

const (
	// SizeOfSubobject selects the bytes up to the end of the closest enclosing member, not of the object.
	SizeOfSubobject SizeQuery = 1 << iota
	// SizeMinimum selects a lower bound instead of an upper bound.
	SizeMinimum
	// SizeDynamic allows a result that is computed at run time (__builtin_dynamic_object_size).
	SizeDynamic
)

// GetUnknownSize returns the result of the query for an unknown size: 0 for a lower bound, else SIZE_MAX.
func (q SizeQuery) GetUnknownSize() int64 {
	if q&SizeMinimum != 0 {
		return 0
	}
	return -1
}

// A BoundKind is the Aux of a Bounded. It is the kind of object at the address.
type BoundKind uint8

const (
	// BoundArray is an array of the given size.
	BoundArray BoundKind = iota
	// BoundMember is any other member. An address outside it was derived to reach the enclosing object.
	BoundMember
	// BoundTrailingArray is a member that may extend to the end of its object. The size is not used.
	BoundTrailingArray
	// BoundAccess is the buffer of a parameter, whose size an access attribute states.
	BoundAccess
	// BoundObject is a whole object that lies within a larger allocation, between the address sanitizer's redzones.
	BoundObject
)
