package link

// This file scans the relocations of allocated sections (x86-64 psABI, 4.4). It
// chooses the expression that computes each one, and requests the GOT entries,
// PLT entries, copies and dynamic relocations that the expression needs.

import (
	"debug/elf"
	"fmt"
)

// A relocationExpr specifies how a relocation is applied. S is the symbol's address, A
// the addend, P the relocated address, and GOT that of _GLOBAL_OFFSET_TABLE_.
type relocationExpr uint8

const (
	exprNone       relocationExpr = iota // nothing to write
	exprAbsolute                         // S + A
	exprPC                               // S + A - P
	exprSize                             // the symbol's size + A
	exprPLTPC                            // the PLT entry + A - P
	exprPLTFromGOT                       // the PLT entry + A - GOT
	exprFromGOT                          // S + A - GOT
	exprGOTBasePC                        // GOT + A - P
	exprGOTPC                            // the GOT entry + A - P
	exprGOTOffset                        // the GOT entry + A - GOT
	exprRelaxedGOT                       // a load, call or jump through the GOT, made direct

	exprTPOffset       // S + A, from the thread pointer
	exprDTPOffset      // S + A, from the module's TLS block
	exprGeneralDynamic // the symbol's tls_index + A - P
	exprLocalDynamic   // the module's tls_index + A - P
	exprInitialExec    // the GOT entry of the thread pointer offset + A - P
	exprGeneralDynamicToInitialExec
	exprGeneralDynamicToLocalExec
	exprLocalDynamicToLocalExec
	exprInitialExecToLocalExec
)

// A fieldFormat is the width of a relocated field, and the range of its values.
type fieldFormat struct {
	width    uint8 // in bytes; 0 if the relocation type is not implemented
	overflow overflowRule
}

type overflowRule uint8

const (
	signedField overflowRule = iota
	unsignedField
	signedOrUnsignedField
)

var fieldFormats = [...]fieldFormat{
	elf.R_X86_64_8: {1, signedOrUnsignedField}, elf.R_X86_64_16: {2, signedOrUnsignedField},
	elf.R_X86_64_32: {4, unsignedField}, elf.R_X86_64_32S: {width: 4}, elf.R_X86_64_64: {width: 8},
	elf.R_X86_64_PC8: {width: 1}, elf.R_X86_64_PC16: {width: 2}, elf.R_X86_64_PC32: {width: 4}, elf.R_X86_64_PC64: {width: 8},
	elf.R_X86_64_SIZE32: {4, unsignedField}, elf.R_X86_64_SIZE64: {width: 8},
	elf.R_X86_64_PLT32: {width: 4}, elf.R_X86_64_PLTOFF64: {width: 8}, elf.R_X86_64_GOTOFF64: {width: 8},
	elf.R_X86_64_GOTPC32: {width: 4}, elf.R_X86_64_GOTPC64: {width: 8}, elf.R_X86_64_GOT32: {width: 4}, elf.R_X86_64_GOT64: {width: 8},
	elf.R_X86_64_GOTPCREL: {width: 4}, elf.R_X86_64_GOTPCREL64: {width: 8}, elf.R_X86_64_GOTPCRELX: {width: 4}, elf.R_X86_64_REX_GOTPCRELX: {width: 4},
	elf.R_X86_64_TLSGD: {width: 4}, elf.R_X86_64_TLSLD: {width: 4}, elf.R_X86_64_GOTTPOFF: {width: 4},
	elf.R_X86_64_DTPOFF32: {width: 4}, elf.R_X86_64_DTPOFF64: {width: 8}, elf.R_X86_64_TPOFF32: {width: 4}, elf.R_X86_64_TPOFF64: {width: 8},
}

func getRelocationType(r *elf.Rela64) elf.R_X86_64 { return elf.R_X86_64(elf.R_TYPE64(r.Info)) }

// getFieldFormat validates the type and the offset of r, a relocation of s, whose contents have the given size.
func getFieldFormat(s *inputSection, r *elf.Rela64, size int) fieldFormat {
	relocationType := getRelocationType(r)
	if int(relocationType) >= len(fieldFormats) || fieldFormats[relocationType].width == 0 {
		abortUnsupported("the relocation %v (%s)", relocationType, s.file.name)
	}
	format := fieldFormats[relocationType]
	if r.Off > uint64(size) || r.Off+uint64(format.width) > uint64(size) {
		abortMalformed(s.file.name, "relocation offset %#x is outside section %s", r.Off, s.name)
	}
	return format
}

// A relocationSite is the relocation that is being scanned.
type relocationSite struct {
	section  *inputSection
	contents []byte
	index    int
	*elf.Rela64
	target *symbol
}

func (l *linker) scanRelocations() {
	for _, f := range l.objects {
		for i := range f.sections {
			if s := &f.sections[i]; s.isLive && s.isAllocated() {
				if s.expressions = l.expressions.Make(len(s.relocations)); s.output != l.syntheticSections.frames {
					l.scanRange(s, 0, len(s.relocations))
				}
			}
		}
	}
	for i := range l.frames.records {
		if r := &l.frames.records[i]; r.isLive {
			l.scanRange(r.section, int(r.firstRelocation), int(r.endRelocation))
		}
	}
}

func (l *linker) scanRange(s *inputSection, first, end int) {
	site := relocationSite{section: s, contents: s.getContents()}
	for site.index = first; site.index < end; site.index++ {
		if site.Rela64 = &s.relocations[site.index]; getRelocationType(site.Rela64) == elf.R_X86_64_NONE {
			continue
		}
		getFieldFormat(s, site.Rela64, len(site.contents))
		sym := l.getRelocationTarget(s.file, site.Rela64)
		site.target = sym
		switch {
		case sym.kind == undefinedSymbol && sym.flags&strongReference != 0 && (l.kind != sharedObject || l.noUndefined || !sym.isPreemptible()):
			l.undefinedReferences.addReference(sym, s, site.Off)
		case sym.isDiscarded() && s.output.name == ".gcc_except_table":
			// The table of a discarded function is never read.
		case sym.isDiscarded():
			l.recordErrorf("a relocation refers to %s, which is in the discarded section %s%s", sym.describeSymbol(), sym.section.name, formatReference(s, site.Off))
		default:
			expr := l.chooseExpression(&site)
			s.expressions[site.index] = expr
			if expr >= exprGeneralDynamicToInitialExec && expr <= exprLocalDynamicToLocalExec {
				site.index++ // the call of __tls_get_addr is replaced
			}
		}
	}
}

func (l *linker) chooseExpression(site *relocationSite) relocationExpr {
	sym, relocationType := site.target, getRelocationType(site.Rela64)
	switch relocationType {
	case elf.R_X86_64_TLSGD, elf.R_X86_64_TLSLD, elf.R_X86_64_GOTTPOFF, elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64, elf.R_X86_64_TPOFF32, elf.R_X86_64_TPOFF64:
		return l.chooseTLSExpression(site)
	case elf.R_X86_64_SIZE32, elf.R_X86_64_SIZE64:
		if sym.isPreemptible() {
			l.deferUnsupportedRelocation(site, "the size of the preemptible")
		}
		return exprSize
	}
	if sym.isThreadLocal() {
		l.reportTLSMismatch(site)
		return exprNone
	}
	if sym.getType() == elf.STT_GNU_IFUNC && !sym.isPreemptible() {
		// The PLT entry serves as the function's address, so that all pointers to it are equal.
		l.addPLTEntry(sym)
		sym.flags |= canonicalPLT
	}
	switch relocationType {
	case elf.R_X86_64_PLT32:
		if sym.isPreemptible() {
			l.addPLTEntry(sym)
			return exprPLTPC
		}
		if sym.kind != undefinedSymbol { // a call of an undefined weak function is never executed
			l.requirePCRelativeTarget(site)
		}
		return exprPC
	case elf.R_X86_64_PLTOFF64:
		if sym.isPreemptible() {
			l.addPLTEntry(sym)
			return exprPLTFromGOT
		}
		fallthrough
	case elf.R_X86_64_GOTOFF64:
		l.requirePCRelativeTarget(site)
		return exprFromGOT
	case elf.R_X86_64_PC8, elf.R_X86_64_PC16, elf.R_X86_64_PC32, elf.R_X86_64_PC64:
		l.requirePCRelativeTarget(site)
		return exprPC
	case elf.R_X86_64_GOTPC32, elf.R_X86_64_GOTPC64:
		return exprGOTBasePC
	case elf.R_X86_64_GOT32, elf.R_X86_64_GOT64:
		l.addGOTEntry(sym, gotAddress)
		return exprGOTOffset
	case elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX:
		if !sym.isPreemptible() && !sym.isAbsolute() && site.isRelaxableGOTAccess() {
			return exprRelaxedGOT
		}
		fallthrough
	case elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCREL64:
		l.addGOTEntry(sym, gotAddress)
		return exprGOTPC
	}
	return l.chooseAbsoluteExpression(site)
}

// chooseAbsoluteExpression handles a relocation that stores a symbol's address.
func (l *linker) chooseAbsoluteExpression(site *relocationSite) relocationExpr {
	sym, s := site.target, site.section
	isPointer := getRelocationType(site.Rela64) == elf.R_X86_64_64
	switch {
	case !sym.isPreemptible() && (sym.isAbsolute() || !l.isPositionIndependent()):
	case isPointer && s.output.flags&elf.SHF_WRITE != 0 && (sym.kind != undefinedSymbol || l.isPositionIndependent()):
		l.addPointerRelocation(s.output, s.offset+site.Off, sym, site.Addend)
		if sym.isPreemptible() {
			return exprNone
		}
	case !l.isPositionIndependent():
		l.defineInExecutable(site)
	case isPointer:
		l.deferUnsupportedRelocation(site, "a read-only section's dynamic reference to")
	default:
		l.reportNotPositionIndependent(site)
	}
	return exprAbsolute
}

// requirePCRelativeTarget ensures that the target is at a constant distance from the site.
func (l *linker) requirePCRelativeTarget(site *relocationSite) {
	switch sym := site.target; {
	case sym.isPreemptible() && l.kind == sharedObject:
		l.reportNotPositionIndependent(site)
	case l.isPositionIndependent() && sym.kind != sharedSymbol && sym.isAbsolute():
		l.deferUnsupportedRelocation(site, "a relative reference to the absolute or undefined")
	case sym.isPreemptible():
		l.defineInExecutable(site)
	}
}

// defineInExecutable gives an imported symbol an address within the executable,
// which the libraries then use too. An undefined weak symbol stays at 0.
func (l *linker) defineInExecutable(site *relocationSite) {
	switch sym := site.target; {
	case sym.kind == undefinedSymbol || !sym.isAbsolute():
	case elf.ST_VISIBILITY(sym.library.symbols[sym.elfIndex].Other) != elf.STV_DEFAULT:
		l.deferUnsupportedRelocation(site, "a direct reference to a shared library's protected")
	case isFunctionType(sym.getType()):
		l.addPLTEntry(sym)
		sym.flags |= canonicalPLT
	case sym.getType() == elf.STT_OBJECT && sym.size != 0:
		l.addCopyRelocation(sym)
	default:
		l.deferUnsupportedRelocation(site, "a copy of the untyped or empty")
	}
}

// deferUnsupportedRelocation lets the scan continue, because an error takes precedence: code
// that is not position-independent usually causes both. description precedes the symbol's name.
func (l *linker) deferUnsupportedRelocation(site *relocationSite, description string) {
	if l.unsupportedRelocation == nil {
		feature := fmt.Sprintf("%s %s (%v in %s)", description, site.target.describeSymbol(), getRelocationType(site.Rela64), site.section.file.name)
		l.unsupportedRelocation = &UnsupportedError{feature}
	}
}

// chooseTLSExpression relaxes an access in an executable to the cheapest model
// that is valid (Drepper, "ELF Handling For Thread-Local Storage", 5.5).
func (l *linker) chooseTLSExpression(site *relocationSite) relocationExpr {
	sym, relocationType, isExecutable := site.target, getRelocationType(site.Rela64), l.kind != sharedObject
	if sym.kind == undefinedSymbol && (isExecutable || !sym.isPreemptible()) {
		l.deferUnsupportedRelocation(site, "a thread-local reference to the undefined weak")
	}
	if sym.kind != undefinedSymbol && !sym.isThreadLocal() || sym.kind == definedSymbol && (sym.section == nil || sym.section.flags&elf.SHF_TLS == 0) {
		l.reportTLSMismatch(site)
		return exprNone
	}
	switch relocationType {
	case elf.R_X86_64_TLSGD:
		switch {
		case !isExecutable:
			l.addGOTEntry(sym, gotTLSIndex)
			return exprGeneralDynamic
		case !site.isGeneralDynamicSequence():
			l.deferUnsupportedRelocation(site, "a nonstandard instruction sequence for the thread-local")
		case sym.isPreemptible():
			l.addGOTEntry(sym, gotTPOffset)
			return exprGeneralDynamicToInitialExec
		}
		return exprGeneralDynamicToLocalExec
	case elf.R_X86_64_TLSLD:
		if !isExecutable {
			l.addGOTEntry(&l.indirectionTables.tlsModuleSymbol, gotTLSIndex)
			return exprLocalDynamic
		}
		if !site.isLocalDynamicSequence() {
			l.deferUnsupportedRelocation(site, "a nonstandard instruction sequence for the thread-local")
		}
		return exprLocalDynamicToLocalExec
	case elf.R_X86_64_GOTTPOFF:
		if isExecutable && !sym.isPreemptible() && site.isRelaxableInitialExec() {
			return exprInitialExecToLocalExec
		}
		l.addGOTEntry(sym, gotTPOffset)
		return exprInitialExec
	}
	isTPOffset := relocationType == elf.R_X86_64_TPOFF32 || relocationType == elf.R_X86_64_TPOFF64
	switch {
	case relocationType == elf.R_X86_64_TPOFF32 && !isExecutable:
		l.reportNotPositionIndependent(site)
	case sym.kind != definedSymbol || isTPOffset && !isExecutable:
		l.deferUnsupportedRelocation(site, "a run-time offset of the thread-local")
	case isTPOffset || isExecutable && site.section.flags&elf.SHF_EXECINSTR != 0:
		// The relaxed local dynamic sequence yields the thread pointer.
		return exprTPOffset
	}
	return exprDTPOffset
}
