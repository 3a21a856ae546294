package ir

// A Unit is the contents of a translation unit's object file, other than function bodies.
type Unit struct {
	Globals       []*Global // by Index
	Constructors  []Initializer
	Destructors   []Initializer
	Asm           []string // assembly text from outside functions
	Debug         DebugInfo
	Library       *LibraryRoutines
	Checks        *CheckTables // nil if no check calls libubsan
	CoverageNotes []byte       // the .gcno file of -ftest-coverage
}

// LibraryRoutines are the C library functions that the optimizer and the code generator call, under the asm names
// that the unit declares for them. They are immutable, and are not in Unit.Globals.
type LibraryRoutines struct{ Memcpy, Memset Global }

// NewLibraryRoutines returns the routines with the given link names.
func NewLibraryRoutines(memcpy, memset string) *LibraryRoutines {
	return &LibraryRoutines{Global{Name: memcpy, Index: -1, Kind: Function}, Global{Name: memset, Index: -1, Kind: Function}}
}

// An Initializer is a function that runs before or after main.
type Initializer struct {
	Func     *Global
	Priority int32 // or NoPriority
}

// NoPriority runs a constructor after those that have one.
const NoPriority = -1

// A Global is a symbol. Name, Index and Kind are immutable. The other fields are final only when the unit ends,
// and until then are owned by the goroutine that lowers it.
type Global struct {
	Name  string // the assembler name
	Index int32  // dense within the unit
	Kind  GlobalKind

	Linkage    Linkage
	Visibility Visibility
	Defined    bool
	Used       bool // must be emitted even if it is unreferenced
	Retain     bool // must survive the linker's garbage collection too

	// Target is the aliasee of an alias, or the resolver of an indirect function (ifunc).
	Target       *Global
	IndirectFunc bool
	// Origin is the function of which this one is a version, and whose debug information it shares.
	Origin *Global

	// The rest describes a defined object.
	ThreadLocal bool
	ReadOnly    bool
	// StringWidth is the character size of a mergeable string literal, one whose only null character is its last.
	// It is 0 for other objects.
	StringWidth uint8
	Section     string // empty for the default
	Align       int32
	Size        int64
	Chunks      []Chunk // in order and disjoint; the bytes between them are zero
	Relocs      []Reloc // in order; they override the bytes of Chunks
}

// IsZero reports whether the object's initial value is all zeros.
func (g *Global) IsZero() bool {
	for _, c := range g.Chunks {
		for _, b := range c.Bytes {
			if b != 0 {
				return false
			}
		}
	}
	return len(g.Relocs) == 0
}

// A GlobalKind is the type of a symbol.
type GlobalKind uint8

// The kinds.
const (
	Object GlobalKind = iota
	Function
	CodeLabel // a block whose address is taken
)

// Linkage is the binding of a symbol.
type Linkage uint8

const (
	Private  Linkage = iota // in no symbol table; its name begins with .L
	Internal                // local to this object file
	External
	Weak
	Common
)

// Visibility is a symbol's ELF visibility, with ELF's values.
type Visibility uint8

// The visibilities.
const (
	VisibilityDefault Visibility = iota
	VisibilityInternal
	VisibilityHidden
	VisibilityProtected
)

// A Chunk is a contiguous range of an object's initial bytes.
type Chunk struct {
	Offset int64
	Bytes  []byte
}

// A Reloc is a relocation that stores Target - Subtrahend + Addend in an object's initial value.
type Reloc struct {
	Offset     int64
	Size       uint8
	Target     *Global
	Subtrahend *Global // nil, or like Target a CodeLabel
	Addend     int64
}

// A Ref is a function's reference to a Global, with the properties that were declared when the function was
// lowered.
type Ref struct {
	Global *Global
	Access SymbolAccess
	Weak   bool // its address may be null
	NoPLT  bool // a call loads the address from the GOT
}

// SymbolAccess is the addressing method for a symbol.
type SymbolAccess uint8

const (
	// Direct is a link-time constant offset or address.
	Direct SymbolAccess = iota
	// CopyRelocated is an undefined object in an executable. Loads and stores are direct, through a copy
	// relocation. Its address is loaded from the GOT, since a later declaration may make it weak.
	CopyRelocated
	// ViaGOT may be in another module: its address is in the GOT, and calls go through the PLT.
	ViaGOT
	// The thread-local storage models.
	LocalExec
	InitialExec
	GeneralDynamic
)

// IsThreadLocal reports whether a is a thread-local storage model.
func (a SymbolAccess) IsThreadLocal() bool {
	return a == LocalExec || a == InitialExec || a == GeneralDynamic
}
