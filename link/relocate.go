package link

// This file applies relocations. It only reads the linker's state, so that
// objects can be relocated in parallel.

import (
	"debug/elf"
	"math"
)

// getAddress returns S + A.
func (l *linker) getAddress(sym *symbol, addend int64) uint64 {
	switch {
	case sym.flags&canonicalPLT != 0:
		return l.getPLTAddress(sym) + uint64(addend)
	case sym.section == nil:
		return sym.value + uint64(addend)
	}
	return sym.section.getTargetAddress(sym.info, sym.value, addend)
}

// getTargetAddress returns S + A for a symbol in s. In a mergeable section the
// addend of a section symbol selects the piece, but any other symbol does so itself.
func (s *inputSection) getTargetAddress(info uint8, value uint64, addend int64) uint64 {
	if elf.ST_TYPE(info) == elf.STT_SECTION {
		return s.getAddress(value + uint64(addend))
	}
	return s.getAddress(value) + uint64(addend)
}

// applyRelocations applies s.relocations[first:end]. An offset in s is that in its output section minus sectionOffset.
func (l *linker) applyRelocations(image []byte, s *inputSection, first, end int, sectionOffset uint64) {
	fileOffset := s.output.fileOffset + sectionOffset
	// The address of image[field] is field + addressBias.
	addressBias := s.output.address - s.output.fileOffset
	gotBase := l.syntheticSections.gotPLT.address
	for i := first; i < end; i++ {
		expr := s.expressions[i]
		if expr == exprNone {
			continue
		}
		r := &s.relocations[i]
		sym, addend, field := s.file.symbols[elf.R_SYM64(r.Info)], uint64(r.Addend), fileOffset+r.Off
		pc := field + addressBias
		var value uint64
		switch expr {
		case exprAbsolute:
			value = l.getAddress(sym, r.Addend)
		case exprRelaxedGOT:
			relaxGOTAccess(image, field)
			value = l.getAddress(sym, 0) + addend - pc
		case exprPC:
			value = l.getAddress(sym, r.Addend) - pc
		case exprSize:
			value = sym.size + addend
		case exprPLTPC:
			value = l.getPLTAddress(sym) + addend - pc
		case exprPLTFromGOT:
			value = l.getPLTAddress(sym) + addend - gotBase
		case exprFromGOT:
			value = l.getAddress(sym, r.Addend) - gotBase
		case exprGOTBasePC:
			value = gotBase + addend - pc
		case exprGOTPC:
			value = l.getGOTAddress(sym, gotAddress) + addend - pc
		case exprGOTOffset:
			value = l.getGOTAddress(sym, gotAddress) + addend - gotBase
		case exprTPOffset:
			value = l.getAddress(sym, r.Addend) - l.layout.threadPointer
		case exprDTPOffset:
			value = l.getAddress(sym, r.Addend) - l.layout.tlsStart
		case exprGeneralDynamic:
			value = l.getGOTAddress(sym, gotTLSIndex) + addend - pc
		case exprLocalDynamic:
			value = l.getGOTAddress(&l.indirectionTables.tlsModuleSymbol, gotTLSIndex) + addend - pc
		case exprInitialExec:
			value = l.getGOTAddress(sym, gotTPOffset) + addend - pc
		case exprGeneralDynamicToInitialExec:
			field = relaxGeneralDynamic(image, field, generalDynamicAsInitialExec)
			value = l.getGOTAddress(sym, gotTPOffset) + addend - (field + addressBias)
		case exprGeneralDynamicToLocalExec:
			field = relaxGeneralDynamic(image, field, generalDynamicAsLocalExec)
			value = l.getAddress(sym, 0) - l.layout.threadPointer
		case exprLocalDynamicToLocalExec:
			relaxLocalDynamic(image, field)
			continue
		case exprInitialExecToLocalExec:
			relaxInitialExec(image, field)
			value = l.getAddress(sym, 0) - l.layout.threadPointer
		}
		l.storeField(image[field:], fieldFormats[getRelocationType(r)], value, s, r)
	}
}

// storeField writes the value of r, a relocation of s, and reports an overflow.
func (l *linker) storeField(field []byte, format fieldFormat, value uint64, s *inputSection, r *elf.Rela64) {
	switch format.width {
	case 8:
		littleEndian.PutUint64(field, value)
		return
	case 4:
		if littleEndian.PutUint32(field, uint32(value)); value <= math.MaxInt32 {
			return
		}
	case 2:
		littleEndian.PutUint16(field, uint16(value))
	case 1:
		field[0] = byte(value)
	}
	half := int64(1) << (8*format.width - 1)
	low, high := -half, 2*half-1
	switch format.overflow {
	case signedField:
		high = half - 1
	case unsignedField:
		low = 0
	}
	if int64(value) < low || int64(value) > high {
		l.recordErrorf("relocation %v against '%s' is out of range: %d is not in [%d, %d]%s", getRelocationType(r),
			s.file.getSymbolName(elf.R_SYM64(r.Info)), int64(value), low, high, formatReference(s, r.Off))
	}
}

// applyUnallocatedRelocations relocates a section that is not loaded, such as
// debugging information. There are many of these relocations, and none needs a
// table entry, so they are not scanned first.
func (l *linker) applyUnallocatedRelocations(contents []byte, s *inputSection) {
	// A reference to a discarded section gets a value that is no address. In these lists 0 would be a terminator.
	var tombstone uint64
	if s.name == ".debug_ranges" || s.name == ".debug_loc" {
		tombstone = 1
	}
	f := s.file
	for i := range s.relocations {
		r := &s.relocations[i]
		relocationType := getRelocationType(r)
		if relocationType == elf.R_X86_64_NONE {
			continue
		}
		format := getFieldFormat(s, r, len(contents))
		index := f.getSymbolIndex(r)
		elfSymbol := &f.elfSymbols[index]
		section, value := f.getSymbolSection(elfSymbol), elfSymbol.Value
		if int(index) >= f.firstGlobal {
			section, value = f.symbols[index].section, f.symbols[index].value
		}
		if section != nil && section.replacement != nil {
			section = section.replacement
		}
		switch {
		case section == nil:
			value += uint64(r.Addend)
		case section.isLive:
			value = section.getTargetAddress(elfSymbol.Info, value, r.Addend)
		default:
			l.storeField(contents[r.Off:], format, tombstone, s, r)
			continue
		}
		switch relocationType {
		case elf.R_X86_64_32, elf.R_X86_64_64:
		case elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64:
			value -= l.layout.tlsStart
		default:
			abortUnsupported("the relocation %v in an unallocated section (%s in %s)", relocationType, s.name, f.name)
		}
		l.storeField(contents[r.Off:], format, value, s, r)
	}
}
