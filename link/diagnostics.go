package link

// This file reports undefined and duplicate symbols and invalid relocations, in the format of lld:
//
//	undefined symbol: prnitf
//	>>> referenced by main.c:4
//	>>>               main.o:(main)
//	>>> did you mean: printf
//	>>> defined in: /lib/x86_64-linux-gnu/libc.so.6

import (
	"debug/elf"
	"fmt"
	"iter"
	"slices"
	"strings"
)

const maxListedReferences = 3

type undefinedReferences struct {
	symbols       []*symbol // in order of first reference
	sites         map[*symbol][]sectionOffset
	fromLibraries []libraryImport // whether or not they are undefined
}

type sectionOffset struct {
	section *inputSection
	offset  uint64
}

// A libraryImport is a symbol that a shared library requires.
type libraryImport struct {
	library *sharedLibrary
	target  *symbol
}

func (u *undefinedReferences) addReference(sym *symbol, s *inputSection, offset uint64) {
	if u.sites == nil {
		u.sites = make(map[*symbol][]sectionOffset)
	}
	if u.sites[sym] == nil {
		u.symbols = append(u.symbols, sym)
	}
	u.sites[sym] = append(u.sites[sym], sectionOffset{s, offset})
}

func (sym *symbol) describeSymbol() string {
	if sym.name == "" && sym.file != nil {
		return "local symbol '" + sym.file.getSymbolName(sym.elfIndex) + "'"
	}
	return "symbol '" + sym.name + "'"
}

// describeFile returns the name of the object that defines or refers to sym.
func (sym *symbol) describeFile() string {
	if sym.file == nil {
		return "the linker"
	}
	return sym.file.name
}

func (sym *symbol) describeDefiningFile() string {
	if sym.library != nil {
		return sym.library.name
	}
	return sym.describeFile()
}

// formatLocation returns two lines that begin with label: the source line or file, and the object and function.
func formatLocation(label string, s *inputSection, offset uint64) string {
	f := s.file
	source, enclosingName := "", fmt.Sprintf("%s+%#x", s.name, offset)
	for i := range f.elfSymbols {
		switch e := &f.elfSymbols[i]; {
		case elf.ST_TYPE(e.Info) == elf.STT_FILE && source == "":
			source = f.getSymbolName(uint32(i))
		case e.Shndx == s.index && e.Value <= offset && offset-e.Value < e.Size:
			enclosingName = f.getSymbolName(uint32(i))
		}
	}
	if line := findSourceLine(s, offset); line != "" {
		source = line
	}
	if source == "" || source == f.name {
		return fmt.Sprintf("\n>>> %s %s:(%s)", label, f.name, enclosingName)
	}
	return fmt.Sprintf("\n>>> %s %s\n>>> %*s %s:(%s)", label, source, len(label), "", f.name, enclosingName)
}

func formatReference(s *inputSection, offset uint64) string {
	return formatLocation("referenced by", s, offset)
}

func (l *linker) hasTooManyErrors() bool { return len(l.errors) > maxErrorCount }

func (l *linker) reportDuplicateSymbol(sym *symbol, f *objectFile, index uint32) {
	if l.hasTooManyErrors() {
		return
	}
	formatDefinition := func(f *objectFile, s *elf.Sym64) string {
		if section := f.getSymbolSection(s); section != nil {
			return formatLocation("defined at", section, s.Value)
		}
		return "\n>>> defined in " + f.name
	}
	s, note := &f.elfSymbols[index], ""
	if section := f.getSymbolSection(s); section != nil && elf.SectionType(section.getHeader().Type) == elf.SHT_NOBITS {
		note = "\n>>> a header that declares the variable must use 'extern', unless it is compiled with -fcommon"
	}
	l.recordErrorf("duplicate symbol: %s%s%s%s", sym.name, formatDefinition(sym.file, &sym.file.elfSymbols[sym.elfIndex]), formatDefinition(f, s), note)
}

func (l *linker) reportNotPositionIndependent(site *relocationSite) {
	if l.hasTooManyErrors() {
		return
	}
	hint := "a position-independent executable; recompile with -fPIE, or link with -no-pie"
	if l.kind == sharedObject {
		hint = "a shared library; recompile with -fPIC"
	}
	l.recordErrorf("relocation %v against %s cannot be used in %s%s", getRelocationType(site.Rela64), site.target.describeSymbol(), hint, formatReference(site.section, site.Off))
}

func (l *linker) reportTLSMismatch(site *relocationSite) {
	if l.hasTooManyErrors() {
		return
	}
	sym, mismatch := site.target, "is not thread-local, but relocation %v refers to it as thread-local"
	if sym.isThreadLocal() {
		mismatch = "is thread-local, but relocation %v refers to it as an ordinary symbol"
	}
	l.recordErrorf("%s "+mismatch+"\n>>> defined in %s%s", sym.describeSymbol(), getRelocationType(site.Rela64), sym.describeDefiningFile(), formatReference(site.section, site.Off))
}

func (l *linker) reportUndefinedSymbols() {
	u := &l.undefinedReferences
	for _, sym := range u.symbols {
		if l.hasTooManyErrors() {
			return
		}
		var details strings.Builder
		sites := u.sites[sym]
		for _, site := range sites[:min(len(sites), maxListedReferences)] {
			details.WriteString(formatReference(site.section, site.offset))
		}
		if rest := len(sites) - maxListedReferences; rest > 0 {
			fmt.Fprintf(&details, "\n>>> referenced %d more times", rest)
		}
		visibility := [...]string{elf.STV_INTERNAL: "internal ", elf.STV_HIDDEN: "hidden ", elf.STV_PROTECTED: "protected "}[sym.visibility]
		l.recordErrorf("undefined %ssymbol: %s%s%s", visibility, sym.name, details.String(), l.formatUndefinedSymbolHint(sym))
	}
	if l.kind == sharedObject || l.allowLibraryUndefined {
		return
	}
	libraries := slices.Concat(l.libraries, l.indirectLibraries)
	for _, reference := range u.fromLibraries {
		sym := reference.target
		if sym.kind == definedSymbol && !sym.isLocalToOutput() || u.sites[sym] != nil || l.hasTooManyErrors() {
			continue
		}
		if lib, _ := findDefiningLibrary(libraries, sym); lib == nil {
			// GNU ld also accepts a definition with a hidden version, and explains a hidden symbol.
			if sym.kind != undefinedSymbol || slices.ContainsFunc(libraries, func(lib *sharedLibrary) bool { return lib.definesName(sym.name) }) {
				abortUnsupported("a reference from %s to the hidden symbol '%s'", reference.library.name, sym.name)
			}
			l.recordErrorf("undefined symbol: %s\n>>> referenced by %s (--allow-shlib-undefined permits this)%s", sym.name, reference.library.name, l.formatUndefinedSymbolHint(sym))
		}
	}
}

func (lib *sharedLibrary) definesName(name string) bool {
	return slices.ContainsFunc(lib.symbols, func(s elf.Sym64) bool {
		return isGlobalDefinition(&s) && lib.getString(lib.symbolNames, s.Name) == name
	})
}

// formatUndefinedSymbolHint returns lines that give the probable cause of an undefined symbol, or "".
func (l *linker) formatUndefinedSymbolHint(sym *symbol) string {
	const linkOrderHint = "\n>>> %s defines it, but precedes the reference; libraries must follow the files that use them"
	if lib, _ := findDefiningLibrary(l.libraries, sym); lib != nil {
		return fmt.Sprintf("\n>>> %s defines it, but its visibility requires a definition in the output", lib.name)
	}
	if lib, _ := findDefiningLibrary(l.unneededLibraries, sym); lib != nil {
		return fmt.Sprintf(linkOrderHint, lib.name)
	}
	if lib, _ := findDefiningLibrary(l.indirectLibraries, sym); lib != nil {
		return fmt.Sprintf("\n>>> %s defines it, but is only a dependency of another library; add it to the command line", lib.name)
	}
	for _, a := range l.archives {
		for name, offset := range a.iterateIndex {
			if name == sym.name {
				return fmt.Sprintf(linkOrderHint, a.formatMemberName(a.readMember(offset)))
			}
		}
	}
	for _, f := range l.objects {
		for i := 1; i < f.firstGlobal; i++ {
			if elf.ST_TYPE(f.elfSymbols[i].Info) != elf.STT_FILE && f.getSymbolName(uint32(i)) == sym.name {
				return fmt.Sprintf("\n>>> %s defines it as a local (static) symbol", f.name)
			}
		}
	}
	if file := l.searchDirs(l.libraryDirs, "libm.so.6"); file != nil && isSharedLibrary(file.data) && parseSharedLibrary(file, true).findDefinition(sym) != 0 {
		return "\n>>> the math library defines it; add -lm"
	}
	for name := range iterateEditDistanceOneNames(sym.name) {
		if other := l.symbols.findSymbol(name); other != nil && other.kind != undefinedSymbol {
			return fmt.Sprintf("\n>>> did you mean: %s\n>>> defined in: %s", name, other.describeDefiningFile())
		}
		if lib, _ := findDefiningLibrary(l.libraries, &symbol{name: name, hash: computeGNUHash(name)}); lib != nil {
			return fmt.Sprintf("\n>>> did you mean: %s\n>>> defined in: %s", name, lib.name)
		}
	}
	return ""
}

// iterateEditDistanceOneNames yields the identifiers that are one transposition, deletion,
// substitution or insertion away from name.
func iterateEditDistanceOneNames(name string) iter.Seq[string] {
	const (
		alphabet             = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
		minLength, maxLength = 3, 128
	)
	return func(yield func(string) bool) {
		if len(name) < minLength || len(name) > maxLength {
			return
		}
		for i := range len(name) + 1 {
			before, after := name[:i], name[i:]
			if len(after) > 1 && !yield(before+after[1:2]+after[:1]+after[2:]) || after != "" && !yield(before+after[1:]) {
				return
			}
			for _, c := range alphabet {
				if after != "" && !yield(before+string(c)+after[1:]) || !yield(before+string(c)+after) {
					return
				}
			}
		}
	}
}
