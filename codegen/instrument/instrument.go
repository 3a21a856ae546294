// Package instrument adds the checks and hooks of the address, thread and coverage sanitizers to the IR.
// The runtime libraries, and so the calls and data layouts, are those of gcc 12.
//
// A function is instrumented as soon as it has been lowered, at every level. It has no phis yet, and the
// optimizer has not yet removed an invalid access.
package instrument

import (
	"zcc/codegen"
	"zcc/codegen/ir"
)

// Sanitizers is the set of sanitizers that this package implements.
const Sanitizers = codegen.SanitizeAddress | codegen.SanitizeThread | codegen.SanitizeCoverage

// A RuntimeResolver returns references to the symbols of the runtime library.
type RuntimeResolver interface {
	GetRuntimeRef(name string, kind ir.GlobalKind) ir.Ref
}

// A Frontend provides the symbols and source-level information that the IR of the current function lacks.
type Frontend interface {
	RuntimeResolver
	// GetFunctionRef returns a reference to the current function.
	GetFunctionRef() ir.Ref
	// NewMetadata returns a new read-only object, which gets no redzone.
	NewMetadata(contents []byte) *ir.Global
	// GetObjectSize returns the size of g if this unit defines it, and otherwise 0.
	GetObjectSize(g *ir.Global) int64
	// NameSlots stores "name:line" for each slot that holds a named variable.
	NameSlots(names []string)
}

// An Instrumenter instruments one function at a time, and reuses its memory.
type Instrumenter struct {
	rewriter
	frontend Frontend
	address  addressSanitizer
}

// New returns an Instrumenter for the functions that builder builds.
func New(builder *ir.Builder, frontend Frontend, options *codegen.SanitizerOptions) *Instrumenter {
	p := &Instrumenter{rewriter: makeRewriter(builder, frontend), frontend: frontend}
	p.address.rewriter, p.address.frontend, p.address.options = &p.rewriter, frontend, options
	return p
}

// Run instruments the function that the builder has just completed.
func (p *Instrumenter) Run() {
	sanitizers := p.Options.Sanitizers
	if p.Naked {
		return
	}
	if sanitizers.Has(codegen.SanitizeCoverage) {
		p.addCoverageHooks()
	}
	if sanitizers.Has(codegen.SanitizeAddress) {
		p.address.instrumentFunction()
	}
	if sanitizers.Has(codegen.SanitizeThread) {
		p.addThreadHooks()
	}
}
