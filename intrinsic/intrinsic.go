// Package intrinsic is the table of x86 intrinsic functions, such as _mm_add_epi32.
//
// Each is described once: its name, its prototype, its required extensions, and its semantics,
// which are either one machine instruction or a formula over other intrinsics. Package sema declares an
// intrinsic from the table when a program first names it, so the headers hold only types and macros.
// Lowering expands formulas, and the selector emits the instructions.
package intrinsic

import (
	"iter"
	"strings"
	"sync"

	"zcc/cpu"
)

// A row describes an intrinsic, and its 256-bit variant if its group has wideFeatures.
type row struct {
	stem      string // the name without the group's prefix
	signature string // see ID.Signature
	shape     Shape
	text      string // by shape: a formula, a mnemonic, or the name of an IR op
}

// A group holds the rows that share a header and extensions.
type group struct {
	header   string
	prefix   string
	features cpu.Features
	// wideFeatures, if not zero, are required by the 256-bit variant of each row. Its name has the prefix
	// _mm256_, and si256 in place of si128.
	wideFeatures cpu.Features
	rows         []row
}

const (
	mm    = "_mm_"
	mm256 = "_mm256_"

	// Pseudo-headers.
	builtin  = "builtin"  // always declared
	internal = "internal" // only for formulas and the legalizer
)

// A Shape specifies how an intrinsic is implemented, and the order of its operands.
type Shape uint8

// The shapes that lowering expands.
const (
	Formula        Shape = iota // see ID.Formula
	IROp                        // an op of the IR
	Load                        // (address)
	AlignedLoad                 // likewise
	Store                       // (address, x)
	AlignedStore                // likewise
	BuildLowFirst               // a vector of the operands
	BuildHighFirst              // likewise, from the last
	Splat                       // the operand in every lane
	StackTemporary              // the address of a new 8-byte stack slot
	Prefetch                    // (address, hint)
	CarryChain                  // (carry, x, y, address of the result), by the IR op "add" or "sub"
	CPUInit                     // initializes libgcc's CPU model
	CPUTest                     // (a CPUProperty) tests that model
)

// The shapes of machine instructions. A last operand that is an immediate is not shown.
const (
	Unary           Shape = CPUTest + 1 + iota // (x)
	Binary                                     // (x, y)
	Commutative                                // likewise
	Shift                                      // (x, integer count), which need not be constant
	ImplicitXMM0                               // (x, y, z), where z is in %xmm0 unless the encoding is VEX
	Fused                                      // (x, y, z), where the result replaces x
	SetFlags                                   // (x, y), giving a condition
	StringCompare                              // (x, y) or (x, length, y, length), giving an index, a mask or a condition
	MemoryRead                                 // (address) or (address, mask)
	MemoryWrite                                // (address), (address, x) or (address, mask, x)
	MaskedByteStore                            // (x, mask, address in %rdi)
	Gather                                     // (default, base, indices, mask)
	NoOperands                                 // ()
	ClobberVectors                             // (), clobbering the vector registers
	ReadCounter                                // (), (%ecx) or (address for %ecx), giving %edx:%eax
)

// An ID names an intrinsic. It packs the indices of a group and a row, and a bit for the 256-bit variant.
type ID uint16

func makeID(group, row int, isWideVariant bool) ID {
	id := ID(group<<9 | row<<1)
	if isWideVariant {
		id++
	}
	return id
}

func (id ID) getGroup() *group    { return &groups[id>>9] }
func (id ID) getRow() *row        { return &id.getGroup().rows[id>>1&0xff] }
func (id ID) isWideVariant() bool { return id&1 != 0 }

// isWide reports whether the intrinsic's own vectors have 256 bits.
func (id ID) isWide() bool { return id.isWideVariant() || id.getGroup().prefix == mm256 }

// Name returns the name in C.
func (id ID) Name() string {
	if id.isWideVariant() {
		return mm256 + strings.Replace(id.getRow().stem, "si128", "si256", 1)
	}
	return id.getGroup().prefix + id.getRow().stem
}

// Header returns the header that declares the intrinsic, without ".h", or "" if it needs none.
func (id ID) Header() string {
	switch header := id.getGroup().header; {
	case id.isWideVariant():
		return "immintrin"
	case header == builtin:
		return ""
	default:
		return header
	}
}

// RequiredFeatures returns the extensions that a function must have in order to call the intrinsic.
func (id ID) RequiredFeatures() cpu.Features {
	if id.isWideVariant() {
		return id.getGroup().wideFeatures
	}
	return id.getGroup().features
}

// Shape returns how the intrinsic is implemented.
func (id ID) Shape() Shape { return id.getRow().shape }

// Operation returns the mnemonic of a machine instruction, or the name of an IR op. If the result
// is a condition on the flags, it also returns that, spelled as after "set".
func (id ID) Operation() (name, condition string) {
	name, condition, _ = strings.Cut(id.getRow().text, " ")
	return name, condition
}

// All yields the intrinsics that programs can call.
func All() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := range iterateIDs {
			if id.getGroup().header != internal && !yield(id) {
				return
			}
		}
	}
}

func iterateIDs(yield func(ID) bool) {
	for g := range groups {
		for r := range groups[g].rows {
			if !yield(makeID(g, r, false)) || groups[g].wideFeatures != 0 && !yield(makeID(g, r, true)) {
				return
			}
		}
	}
}

// Lookup returns the intrinsic that programs call by name.
func Lookup(name string) (ID, bool) {
	if !strings.HasPrefix(name, "_") {
		return 0, false
	}
	narrowStem, mayBeWideVariant := strings.CutPrefix(name, mm256)
	mayBeWideVariant = mayBeWideVariant && !strings.Contains(narrowStem, "si128")
	narrowStem = strings.Replace(narrowStem, "si256", "si128", 1)
	for i := range groups {
		g := &groups[i]
		stem, ok := strings.CutPrefix(name, g.prefix)
		isWideVariant := mayBeWideVariant && g.wideFeatures != 0
		if isWideVariant {
			stem = narrowStem
		}
		if (ok || isWideVariant) && g.header != internal {
			if r := g.findRow(stem); r >= 0 {
				return makeID(i, r, isWideVariant), true
			}
		}
	}
	return 0, false
}

// IsBuiltin reports whether name is an intrinsic that needs no header.
func IsBuiltin(name string) bool {
	id, ok := Lookup(name)
	return ok && id.Header() == ""
}

// Find returns the operation with the given stem, such as "add_epi32", on 256 bits if isWide and otherwise
// on 128, provided that features includes its extensions. It also finds internal operations.
func Find(stem string, isWide bool, features cpu.Features) (ID, bool) {
	for _, id := range getIDsByStem()[stem] {
		if (id.getGroup().prefix == "" || id.isWide() == isWide) && features.Has(id.RequiredFeatures()) {
			return id, true
		}
	}
	return 0, false
}

var getIDsByStem = sync.OnceValue(func() map[string][]ID {
	ids := make(map[string][]ID, 1024)
	for id := range iterateIDs {
		ids[id.getRow().stem] = append(ids[id.getRow().stem], id)
	}
	return ids
})

func (g *group) findRow(stem string) int {
	for i := range g.rows {
		if g.rows[i].stem == stem {
			return i
		}
	}
	return -1
}
