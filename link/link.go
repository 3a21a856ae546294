// Package link is a linker for dynamic executables and shared libraries on
// x86-64 Linux. It takes GNU ld's command line and resolves symbols by GNU ld's
// rules. For an option, a section or a relocation that it does not implement,
// it returns an [UnsupportedError] before it has produced any output, so that
// the caller can run another linker.
//
// Inputs are mapped, and their tables are read in place. A shared library is
// searched through its own GNU hash table, and an archive member is parsed only
// when it is extracted.
package link

import (
	"errors"
	"sync"

	"zcc/internal/slab"
)

// A linker holds the state of one link.
type linker struct {
	*Options

	mappings          [][]byte
	openFiles         map[string]*inputFile
	objects           []*objectFile
	libraries         []*sharedLibrary // the output's DT_NEEDED entries, in order
	indirectLibraries []*sharedLibrary // dependencies of libraries that are not among them
	unneededLibraries []*sharedLibrary // dropped by --as-needed
	archives          []*archive
	comdatGroups      map[string]comdatGroup
	properties        programProperties

	symbols symbolTable
	// undefinedSymbols holds every symbol that is undefined, and some that no longer are.
	undefinedSymbols []*symbol
	// referenceCount grows with each reference that could extract an archive member.
	referenceCount int
	versions       []versionNode
	anchors        []linkerSymbolAnchor

	outputSections    []*outputSection
	outputsByName     map[string]*outputSection
	syntheticSections syntheticSections
	frames            frameTable
	indirectionTables indirectionTables
	dynamicTables     dynamicTables
	layout            imageLayout

	expressions           slab.Slab[relocationExpr]
	undefinedReferences   undefinedReferences
	unsupportedRelocation *UnsupportedError // the first
	warnings              []string

	errorsMu sync.Mutex // relocations are applied in parallel
	errors   []error
}

// Run links, and passes the contents of the output file and any warnings to
// writeOutput. The contents are valid only during that call.
func Run(options *Options, writeOutput func(image []byte, warnings []string) error) (err error) {
	l := &linker{
		Options:       options,
		openFiles:     make(map[string]*inputFile),
		outputsByName: make(map[string]*outputSection, 48),
	}
	defer l.unmapAll()
	defer recoverAbort(&err)

	l.readVersionScripts()
	l.loadInputs()
	l.createOutputSections()
	l.defineLinkerSymbols()
	l.computeBindings()
	l.splitFrameSections()
	if l.gcSections {
		l.removeUnreachableSections()
	}
	l.assignSectionOffsets()
	l.scanRelocations()
	l.reportUndefinedSymbols()
	if l.errors != nil {
		return errors.Join(l.errors...)
	}
	if l.unsupportedRelocation != nil {
		return l.unsupportedRelocation
	}
	l.computeIndirectionTableSizes()
	l.buildDynamicTables()
	l.assignAddresses()
	image := l.writeImage()
	if l.errors != nil {
		return errors.Join(l.errors...)
	}
	return writeOutput(image, l.warnings)
}
