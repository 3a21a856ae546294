// Package codegen defines the code generation options. The driver fills them in, and every stage of
// the back end, each a package below this one, reads them.
package codegen

import (
	"slices"
	"strings"

	"zcc/cpu"
	"zcc/symtab"
)

// Options are the code generation options of a translation unit. Except for Features, the zero value is
// an empty command line.
type Options struct {
	// Function is the initial value of each function's options. Attributes and pragmas override it, so
	// a stage that works on a function reads ir.Attrs.Options instead.
	Function FunctionOptions
	Features cpu.Features

	RelocationModel         RelocationModel
	KernelCodeModel         bool              // -mcmodel=kernel
	Visibility              symtab.Visibility // of definitions that specify none
	TLSModel                symtab.TLSModel   // the most general model to use
	Common                  bool              // -fcommon
	NoSemanticInterposition bool
	NoZeroInitializedInBSS  bool // emit objects with an explicit zero initializer in .data
	NoMergeConstants        bool // emit string literals in non-mergeable sections
	FunctionSections        bool
	DataSections            bool

	NoCPUDispatch  bool // disable AVX2 multiversioning
	NoRedZone      bool
	NoVZeroUpper   bool
	NoUnwindTables bool // omit unwind tables, unless Debug requires them
	BranchTracking bool // -fcf-protection=branch
	ShadowStack    bool // -fcf-protection=return

	Sanitizer SanitizerOptions // the sanitizers themselves are in Function
	Profile   ProfileOptions

	Debug           DebugLevel
	DebugMacros     bool   // -g3
	DWARF4          bool   // emit DWARF 4 instead of DWARF 5
	SplitDWARFFile  string // the .dwo file of -gsplit-dwarf, which requires version 5
	DebugPrefixMaps []PrefixMap
	Producer        string // the compiler's name and version, recorded in the object file
	NoIdent         bool   // omit Producer from the .comment section
	VerboseAsm      bool   // -fverbose-asm
	// ReportsVectorization enables the remarks of -fopt-info-vec.
	ReportsVectorization bool

	// The remaining options are for debugging the compiler.
	Verify         bool // verify the IR after each pass, and the register allocation
	DisabledPasses []string
	OptimizeOnly   string // the only function to optimize; "" for all
	OptimizeLimit  int    // the number of functions to optimize; 0 for all
}

// Optimize reports whether the command line enables the optimizer.
func (o *Options) Optimize() bool { return o.Function.Level != O0 }

// PositionIndependent reports whether the code may be loaded at any address.
func (o *Options) PositionIndependent() bool { return o.RelocationModel != Static }

// TracksLocations reports whether source locations and variable locations are recorded. Recording
// them does not change the instructions.
func (o *Options) TracksLocations() bool {
	return o.Debug != NoDebug || o.VerboseAsm || o.ReportsVectorization || o.Profile.WritesNotes
}

// MapDebugPath applies the last of DebugPrefixMaps that matches path.
func (o *Options) MapDebugPath(path string) string {
	for _, m := range slices.Backward(o.DebugPrefixMaps) {
		if suffix, ok := strings.CutPrefix(path, m.Old); ok {
			return m.New + suffix
		}
	}
	return path
}

// A PrefixMap is the argument of -fdebug-prefix-map.
type PrefixMap struct{ Old, New string }

// A RelocationModel is the kind of module that the code is linked into.
type RelocationModel uint8

// The relocation models.
const (
	PIE    RelocationModel = iota // a position-independent executable
	PIC                           // a shared library
	Static                        // an executable whose addresses are link-time constants
)

// A DebugLevel is the argument of -g.
type DebugLevel uint8

// The debug levels.
const (
	NoDebug    DebugLevel = iota
	DebugLines            // line tables and functions, for backtraces
	DebugFull
)
