package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/term"

	"zcc/codegen"
	"zcc/compile"
	"zcc/cpp"
	"zcc/cpu"
	"zcc/diag"
)

// A config is the parsed command line.
type config struct {
	unitOptions       compile.Options // for each translation unit
	dependencyOptions ruleOptions

	stage           stage
	output          string
	inputs          []input
	currentLanguage language // of the next input
	runArgs         []string // the program's argv under -run
	query           query
	showHelp        bool
	optionWarnings  []error

	maxThreads          int
	integratedAssembler tristate // the assembler
	internalLinker      tristate
	verbose             bool
	dryRun              bool
	saveTemps           tempsPolicy

	splitDWARF       bool
	debugCompression string // the type of -gz; empty for none

	profile profileConfig

	toolPrefixes  []string
	assemblerArgs []string
	linkerOptions []string

	// These take effect in resolveOptions, since they depend on other options.
	arch            cpu.Features
	hasArch         bool // -march= was given
	cpuDispatch     tristate
	featureSwitches []string
	sspBufferSize   int // the minimum array size that -fstack-protector must protect
	picLevel        int // the value of __PIC__
	diagnosticColor tristate
	noAsyncUnwind   bool
	unwindTables    bool
	hasDumpFormat   bool
	pthread         bool
}

// A tristate is a boolean option whose default is not known while options are
// parsed.
type tristate uint8

const (
	tristateUnset tristate = iota
	tristateTrue
	tristateFalse
)

func (c *tristate) setFromArgument(a argument) error {
	*c = tristateFalse
	if a.isEnabled {
		*c = tristateTrue
	}
	return nil
}

func (c tristate) getOrDefault(defaultValue bool) bool {
	return c == tristateTrue || c == tristateUnset && defaultValue
}

// A tempsPolicy specifies whether and where intermediate files are kept.
type tempsPolicy uint8

const (
	discardTemps tempsPolicy = iota
	saveInOutputDir
	saveInWorkingDir
)

// defaultSSPBufferSize is the minimum size of a character array that the back
// end's stack protector treats as a buffer.
const defaultSSPBufferSize = 8

func newDefaultConfig() config {
	unit := compile.DefaultOptions()
	unit.Code.Sanitizer.Recover = codegen.DefaultRecoveringSanitizers
	return config{unitOptions: unit, stage: stageLink, arch: cpu.Baseline, picLevel: 2, sspBufferSize: defaultSSPBufferSize}
}

// resolveOptions computes the settings that depend on several options, or on the
// environment.
func (c *config) resolveOptions() error {
	if c.showHelp {
		c.query = func(*invocation) error { return printText(formatHelp()) }
	}
	c.resolveCodegenOptions()
	c.resolveDiagnosticOptions()
	err := errors.Join(c.resolveSanitizerOptions(), c.resolveProfileOptions(), c.resolveDependencyOptions(), c.resolvePreprocessorOptions(), c.reportOptionWarnings())
	c.resolveInputs()
	if c.runArgs != nil && (c.stage != stageLink || c.output != "") {
		err = errors.Join(err, errors.New("'-run' cannot be used with '-o', '-c', '-S', '-E' or '-fsyntax-only'"))
	}
	if c.unitOptions.Code.KernelCodeModel && c.unitOptions.Code.RelocationModel != codegen.Static {
		err = errors.Join(err, errors.New("'-mcmodel=kernel' needs '-fno-pie'"))
	}
	return err
}

func (c *config) resolveCodegenOptions() {
	code := &c.unitOptions.Code
	code.Features = c.arch
	for _, name := range c.featureSwitches {
		code.Features, _ = code.Features.ApplyOption(name)
	}
	code.NoCPUDispatch = !c.usesCPUDispatch()
	code.NoUnwindTables = c.noAsyncUnwind && !c.unwindTables && !c.unitOptions.Checker.Exceptions
	if code.Function.StackProtector == codegen.ProtectBuffers && c.sspBufferSize < defaultSSPBufferSize {
		code.Function.StackProtector = codegen.ProtectStrong
	}
	code.Producer = "zcc " + Version
}

func (c *config) resolveDiagnosticOptions() {
	shouldUseColor := func(f *os.File) bool {
		return c.diagnosticColor.getOrDefault(os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())))
	}
	c.unitOptions.Render.Program = "zcc"
	c.unitOptions.Render.Color = shouldUseColor(os.Stderr)
	c.unitOptions.Dump.Color = (c.unitOptions.Dump.Tree || c.unitOptions.Dump.Symbols) && shouldUseColor(os.Stdout)
	c.unitOptions.Dialect.Pedantic = c.unitOptions.Warnings.Enabled(diag.WPedantic)
}

func (c *config) reportOptionWarnings() error {
	switch policy := &c.unitOptions.Warnings; {
	case policy.NoWarnings:
	case policy.WarningsAsErrors:
		return errors.Join(c.optionWarnings...)
	default:
		for _, w := range c.optionWarnings {
			printWarning("%v", w)
		}
	}
	return nil
}

// resolveDependencyOptions decides whether -M means make rules or the symbol table dump,
// and validates the dependency options.
func (c *config) resolveDependencyOptions() error {
	if c.unitOptions.Dump.Symbols && c.expectsMakeRules() {
		c.unitOptions.Dump.Symbols = false
		c.enableRules(true, false)
	}
	c.unitOptions.Preprocessor.MissingHeadersOK = c.dependencyOptions.allowsMissingHeaders
	switch {
	case c.dependencyOptions.hasModifier() && !c.dependencyOptions.enabled:
		return errors.New("to generate dependencies you must specify '-M', '-MM', '-MD' or '-MMD'")
	case c.dependencyOptions.allowsMissingHeaders && !c.dependencyOptions.replacesOutput:
		return errors.New("'-MG' may only be used with '-M' or '-MM'")
	case c.unitOptions.Dump.Tree && c.stage == stagePreprocess:
		return errors.New("'-T' requires parsing, and cannot be used with '-E'")
	}
	return nil
}

// expectsMakeRules reports whether -M has gcc's meaning, and not that of the symbol table dump.
func (c *config) expectsMakeRules() bool {
	if c.stage == stagePreprocess || c.dependencyOptions.hasModifier() || filepath.Ext(c.output) == ".d" {
		return true
	}
	isRunByMake := os.Getenv("MAKELEVEL") != ""
	dump := &c.unitOptions.Dump
	hasDumpOption := dump.Tree || dump.Tokens || dump.IR != "" || dump.System || dump.Names != nil || c.hasDumpFormat
	return isRunByMake && c.stage == stageLink && c.runArgs == nil && !hasDumpOption
}

func (c *config) enableRules(replacesOutput, omitsSystemHeaders bool) {
	c.dependencyOptions.enabled, c.dependencyOptions.omitsSystemHeaders = true, omitsSystemHeaders
	if replacesOutput {
		c.dependencyOptions.replacesOutput, c.stage, c.unitOptions.Warnings.NoWarnings = true, stagePreprocess, true
	}
}

// maxSourceDateEpoch is the end of the year 9999, the last that __DATE__ can represent.
const maxSourceDateEpoch = 253402300799

func (c *config) resolvePreprocessorOptions() error {
	pp := &c.unitOptions.Preprocessor
	pp.IncludeDirs = append(pp.IncludeDirs, getSearchPath("CPATH")...)
	pp.SystemDirs = append(pp.SystemDirs, getSearchPath("C_INCLUDE_PATH")...)
	pp.Predefined = c.collectOptionMacros()
	if len(c.inputs) > 1 {
		pp.Cache = new(cpp.Cache)
	}
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseUint(epoch, 10, 64)
		if err != nil || seconds > maxSourceDateEpoch {
			return fmt.Errorf("SOURCE_DATE_EPOCH is '%s', but must be a number of seconds from 0 to %d", epoch, maxSourceDateEpoch)
		}
		pp.Now = time.Unix(int64(seconds), 0).UTC()
	}
	return nil
}

// getSearchPath returns the directories in an environment variable, where an empty
// entry is the working directory.
func getSearchPath(variable string) []string {
	dirs := filepath.SplitList(os.Getenv(variable))
	for i, dir := range dirs {
		if dir == "" {
			dirs[i] = "."
		}
	}
	return dirs
}

// collectOptionMacros returns the predefined macros for options that only the driver
// handles.
func (c *config) collectOptionMacros() []string {
	var macros []string
	if model := c.unitOptions.Code.RelocationModel; model != codegen.Static {
		level := strconv.Itoa(c.picLevel)
		macros = append(macros, "__pic__="+level, "__PIC__="+level)
		if model == codegen.PIE {
			macros = append(macros, "__pie__="+level, "__PIE__="+level)
		}
	}
	if c.pthread {
		macros = append(macros, "_REENTRANT=1")
	}
	return macros
}

// resolveInputs adjusts the inputs whose handling depends on the final stage.
func (c *config) resolveInputs() {
	if c.runArgs != nil {
		// The script is the last input on the command line, but must precede
		// its libraries in the link.
		last := len(c.inputs) - 1
		c.inputs = slices.Concat(c.inputs[last:], c.inputs[:last])
		if c.inputs[0].language == linkerInput {
			c.inputs[0].language = langC
		}
	}
	for i := range c.inputs {
		if in := &c.inputs[i]; in.path == stdioPath && in.language == linkerInput && c.stage == stagePreprocess {
			in.language = langC
		}
	}
	if len(c.inputs) > 0 && !slices.ContainsFunc(c.inputs, func(in input) bool { return in.language != langHeader }) {
		c.stage = min(c.stage, stageAssemble) // there is nothing to link
	}
}
