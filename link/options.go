package link

// This file parses GNU ld's command line.

import (
	"encoding/hex"
	"os"
	"strconv"
	"strings"
)

// Options describes one link.
type Options struct {
	// OutputName is the output's base name. It names the base version definition if there is no soname.
	OutputName string
	// MemoryFiles holds the contents of inputs that are not in the file system, by path.
	MemoryFiles map[string][]byte
	// SystemDirs are searched after the -L directories, and for the dependencies of shared libraries.
	SystemDirs []string
	// MaxThreads limits parallelism; 0 selects GOMAXPROCS.
	MaxThreads int

	inputs      []inputSpec
	libraryDirs []string

	kind          outputKind
	entry         string
	interpreter   string
	soname        string
	runPaths      []string
	linkPaths     []string // -rpath-link
	useRPathTag   bool     // DT_RPATH instead of DT_RUNPATH
	hasFrameIndex bool     // --eh-frame-hdr
	hasBuildID    bool
	fixedBuildID  []byte // nil to hash the output
	stackPolicy   stackPolicy
	noRelro       bool
	bindNow       bool
	noDelete      bool
	usesOrigin    bool

	requiredSymbols []string // -u
	wrappedSymbols  []string
	versionScripts  []string
	dynamicLists    []string
	exportedSymbols []string
	excludedLibs    []string
	exportAll       bool
	symbolicBinding symbolicBinding

	noUndefined           bool
	allowLibraryUndefined bool
	allowDuplicates       bool
	fatalWarnings         bool

	gcSections        bool
	stripDebug        bool
	stripSymbols      bool
	optimizationLevel uint64
}

type outputKind uint8

const (
	fixedExecutable outputKind = iota
	positionIndependentExecutable
	sharedObject
)

func (o *Options) isPositionIndependent() bool { return o.kind != fixedExecutable }

// A stackPolicy specifies whether the stack is executable.
type stackPolicy uint8

const (
	stackFromInputs stackPolicy = iota
	stackExecutable
	stackNotExecutable
)

// A symbolicBinding specifies which of a shared library's references bind to its own definitions.
type symbolicBinding uint8

const (
	bindNone symbolicBinding = iota
	bindFunctions
	bindAll
)

// An inputSpec is a file, a library or a group, from the command line or a linker script.
type inputSpec struct {
	kind    inputKind
	name    string
	members []inputSpec // of a group
	mode    inputMode
}

type inputKind uint8

const (
	pathInput       inputKind = iota
	libraryInput              // -lNAME
	scriptPathInput           // a path in a linker script, which is also searched for
	groupInput
)

// An inputMode holds the options that apply to the inputs after them.
type inputMode struct {
	asNeeded     bool
	wholeArchive bool
	staticOnly   bool
}

type argumentParser struct {
	*Options
	args        []string
	mode        inputMode
	savedModes  []inputMode
	groupStarts []int // indexes into inputs
}

// ParseArgs parses the arguments of GNU ld, except for -o. Its only error is an
// [UnsupportedError]: diagnosing an invalid command line is left to GNU ld.
func ParseArgs(args []string) (options *Options, err error) {
	defer recoverAbort(&err)
	p := argumentParser{Options: new(Options), args: args}
	for len(p.args) > 0 {
		arg := p.consumeArgument("")
		switch {
		case strings.HasPrefix(arg, "@"):
			abortUnsupported("the linker response file '%s'", arg)
		case !strings.HasPrefix(arg, "-"):
			p.addInput(pathInput, arg)
		case !p.parseLongOption(arg) && !p.parseShortOption(arg):
			abortUnsupported("the linker option '%s'", arg)
		}
	}
	if len(p.groupStarts) > 0 {
		abortUnsupported("'--start-group' without '--end-group'")
	}
	if path := os.Getenv("LD_RUN_PATH"); path != "" && p.runPaths == nil {
		p.runPaths = []string{path}
	}
	return p.Options, nil
}

func (p *argumentParser) consumeArgument(option string) string {
	if len(p.args) == 0 {
		abortUnsupported("the linker option '%s' without an argument", option)
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *argumentParser) addInput(kind inputKind, name string) {
	p.inputs = append(p.inputs, inputSpec{kind: kind, name: name, mode: p.mode})
}

// parseLongOption parses an option that has one or two dashes, and reports whether it is implemented.
func (p *argumentParser) parseLongOption(arg string) bool {
	name, value, isJoined := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	if !isJoined && p.parseFlag(name) {
		return true
	}
	getValue := func() string {
		if isJoined {
			return value
		}
		return p.consumeArgument(arg)
	}
	switch name {
	case "library":
		p.addInput(libraryInput, getValue())
	case "library-path":
		return p.addLibraryDir(getValue())
	case "entry":
		p.entry = getValue()
	case "undefined":
		p.requiredSymbols = append(p.requiredSymbols, getValue())
	case "dynamic-linker":
		p.interpreter = getValue()
	case "soname":
		p.soname = getValue()
	case "rpath":
		p.runPaths = append(p.runPaths, getValue())
	case "rpath-link":
		p.linkPaths = append(p.linkPaths, getValue())
	case "version-script":
		p.versionScripts = append(p.versionScripts, getValue())
	case "dynamic-list":
		p.dynamicLists = append(p.dynamicLists, getValue())
	case "export-dynamic-symbol":
		p.exportedSymbols = append(p.exportedSymbols, getValue())
	case "exclude-libs":
		p.excludedLibs = append(p.excludedLibs, strings.FieldsFunc(getValue(), func(c rune) bool { return c == ',' || c == ':' })...)
	case "wrap":
		p.wrappedSymbols = append(p.wrappedSymbols, getValue())
	case "hash-style":
		return getValue() == "gnu"
	case "build-id":
		digits, isHex := strings.CutPrefix(value, "0x")
		id, err := hex.DecodeString(digits)
		p.hasBuildID, p.fixedBuildID = isHex, id
		return value == "none" || isHex && err == nil && len(id) > 0
	default:
		return false
	}
	return true
}

// parseFlag parses an option without an argument, and reports whether it is implemented.
func (p *argumentParser) parseFlag(name string) bool {
	switch name {
	case "shared", "Bshareable":
		p.kind = sharedObject
	case "pie", "pic-executable":
		p.kind = positionIndependentExecutable
	case "as-needed", "no-as-needed":
		p.mode.asNeeded = name == "as-needed"
	case "whole-archive", "no-whole-archive":
		p.mode.wholeArchive = name == "whole-archive"
	case "Bstatic", "dn", "non_shared":
		p.mode.staticOnly = true
	case "Bdynamic", "dy", "call_shared":
		p.mode.staticOnly = false
	case "push-state":
		p.savedModes = append(p.savedModes, p.mode)
	case "pop-state":
		last := len(p.savedModes) - 1
		if last < 0 {
			return false
		}
		p.mode, p.savedModes = p.savedModes[last], p.savedModes[:last]
	case "start-group", "(":
		p.groupStarts = append(p.groupStarts, len(p.inputs))
	case "end-group", ")":
		last := len(p.groupStarts) - 1
		if last < 0 {
			return false
		}
		start := p.groupStarts[last]
		p.groupStarts = p.groupStarts[:last]
		p.inputs = append(p.inputs[:start:start], inputSpec{kind: groupInput, members: p.inputs[start:]})
	case "E", "export-dynamic", "no-export-dynamic":
		p.exportAll = name != "no-export-dynamic"
	case "Bsymbolic":
		p.symbolicBinding = bindAll
	case "Bsymbolic-functions":
		p.symbolicBinding = bindFunctions
	case "enable-new-dtags", "disable-new-dtags":
		p.useRPathTag = name == "disable-new-dtags"
	case "gc-sections", "no-gc-sections":
		p.gcSections = name == "gc-sections"
	case "eh-frame-hdr", "no-eh-frame-hdr":
		p.hasFrameIndex = name == "eh-frame-hdr"
	case "build-id":
		p.hasBuildID, p.fixedBuildID = true, nil
	case "s", "strip-all":
		p.stripDebug, p.stripSymbols = true, true
	case "S", "strip-debug":
		p.stripDebug, p.stripSymbols = true, false
	case "no-undefined":
		p.noUndefined = true
	case "allow-shlib-undefined":
		p.allowLibraryUndefined = true
	case "allow-multiple-definition":
		p.allowDuplicates = true
	case "fatal-warnings", "no-fatal-warnings":
		p.fatalWarnings = name == "fatal-warnings"
	case "no-copy-dt-needed-entries", "relax":
		// These are the only behaviors.
	default:
		return false
	}
	return true
}

// parseShortOption parses a one-letter option with an argument, and reports whether it is implemented.
func (p *argumentParser) parseShortOption(arg string) bool {
	// With any other letter, a joined argument could be the rest of a long option's name.
	if len(arg) < 2 || len(arg) > 2 && !strings.Contains("lLOzR", arg[1:2]) {
		return false
	}
	value := arg[2:]
	if value == "" && strings.Contains("lLOzReuhm", arg[1:]) {
		value = p.consumeArgument(arg)
	}
	switch arg[1] {
	case 'l':
		p.addInput(libraryInput, value)
	case 'L':
		return p.addLibraryDir(value)
	case 'O':
		var err error
		p.optimizationLevel, err = strconv.ParseUint(value, 10, 64)
		return err == nil
	case 'z':
		p.parseKeyword(value)
	case 'R':
		// With a file, this is --just-symbols.
		p.runPaths = append(p.runPaths, value)
		info, err := os.Stat(value)
		return err != nil || info.IsDir()
	case 'e':
		p.entry = value
	case 'u':
		p.requiredSymbols = append(p.requiredSymbols, value)
	case 'h':
		p.soname = value
	case 'm':
		return value == "elf_x86_64"
	default:
		return false
	}
	return true
}

// addLibraryDir reports false for a directory that is relative to the sysroot.
func (p *argumentParser) addLibraryDir(dir string) bool {
	p.libraryDirs = append(p.libraryDirs, dir)
	return !strings.HasPrefix(dir, "=") && !strings.HasPrefix(dir, "$SYSROOT")
}

// parseKeyword parses the argument of -z.
func (p *argumentParser) parseKeyword(keyword string) {
	switch keyword {
	case "now", "lazy":
		p.bindNow = keyword == "now"
	case "relro", "norelro":
		p.noRelro = keyword == "norelro"
	case "defs", "undefs":
		if p.noUndefined = keyword == "defs"; !p.noUndefined && p.kind != sharedObject {
			abortUnsupported("'-z undefs' for an executable")
		}
	case "execstack":
		p.stackPolicy = stackExecutable
	case "noexecstack":
		p.stackPolicy = stackNotExecutable
	case "muldefs":
		p.allowDuplicates = true
	case "nodelete":
		p.noDelete = true
	case "origin":
		p.usesOrigin = true
	case "text", "separate-code", "combreloc":
		// These are the only behaviors.
	default:
		abortUnsupported("the linker option '-z %s'", keyword)
	}
}
