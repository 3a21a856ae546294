package regalloc

import "math/bits"

// A Reg is a physical register, below MaxRegs.
type Reg uint8

// MaxRegs is the number of registers that a RegSet can hold.
const MaxRegs = 64

// A RegSet has bit r set for each register r in it.
type RegSet uint64

// Set returns the set that contains only r.
func (r Reg) Set() RegSet { return 1 << (r % MaxRegs) }

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// First returns the lowest register in s, which must not be empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros64(uint64(s))) % MaxRegs }

// Len returns the number of registers in s.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// A Class is a register class. Classes are disjoint.
type Class uint8

const (
	Int Class = iota
	Float

	numClasses = 2
)

// A Machine describes the registers that one function may use.
type Machine struct {
	// Order is the allocation order of each class, the most preferred register first. Registers that
	// are not allocatable are skipped.
	Order       [numClasses][]Reg
	Allocatable RegSet
	// CalleeSaved holds the registers whose first use costs a save and a restore.
	CalleeSaved RegSet
}
