package ir

// The address sanitizer's shadow memory has a byte for each granule of application memory, at
// address>>ShadowScale + ShadowOffset. The byte is 0 if the whole granule is addressable, k if its first
// k bytes are, and negative if none is.
const (
	ShadowScale   = 3
	ShadowGranule = 1 << ShadowScale
	ShadowOffset  = 0x7fff8000
	// MinRedzoneSize is the least number of poisoned bytes between two objects.
	MinRedzoneSize = 16
)

// A CheckKind is the Aux of a CheckAccess.
type CheckKind uint8

const (
	// CheckWrite reports the access as a write.
	CheckWrite CheckKind = 1 << iota
	// CheckRange tests an access of any size and alignment, at its ends and at intervals of MinRedzoneSize.
	// Without it the size is 1, 2, 4 or 8, and the access is assumed to lie within one granule.
	CheckRange
)
