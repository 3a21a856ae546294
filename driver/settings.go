package driver

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"zcc/codegen"
	"zcc/compile"
	"zcc/cpp"
	"zcc/cpu"
	"zcc/dump"
	"zcc/lex"
	"zcc/symtab"
)

// This file holds the actions of the options that do more than set a field.

func (a argument) newInvalidValueError(expected string) error {
	return fmt.Errorf("unrecognized argument '%s' to '%s'; it must be %s", a.value, a.option.name, expected)
}

// parseCount parses the option's value into n. It must be a non-negative integer.
func (a argument) parseCount(n *int) (err error) {
	if *n, err = strconv.Atoi(a.value); err != nil || *n < 0 {
		return a.newInvalidValueError("a number")
	}
	return nil
}

// findChoiceIndex returns the index of the value among the option's choices.
func (a argument) findChoiceIndex() int { return slices.Index(a.option.listChoices(), a.value) }

func setOutput(c *config, a argument) error {
	if c.output = a.value; a.value == "" {
		return errors.New("the name of the output file is empty")
	}
	return nil
}

func setLanguage(c *config, a argument) error {
	for l := range languages {
		if languages[l].name == a.value && a.value != "" {
			c.currentLanguage = language(l)
			return nil
		}
	}
	return fmt.Errorf("unrecognized language '%s'; zcc compiles only C and assembly", a.value)
}

func setSaveTemps(c *config, a argument) error {
	c.saveTemps = [...]tempsPolicy{saveInWorkingDir, saveInOutputDir}[a.findChoiceIndex()]
	return nil
}

func addToolPrefix(c *config, a argument) error {
	c.toolPrefixes = append(c.toolPrefixes, a.value)
	return passToLinker.applyToConfig(c, a)
}

func setDumpFormat(c *config, a argument) error {
	c.unitOptions.Dump.Format, c.hasDumpFormat = dump.Format(a.findChoiceIndex()), true
	return nil
}

// editions gives what follows "c", "gnu" or "iso9899:" in the names of each edition.
var editions = [...]struct{ short, iso string }{
	lex.C89: {"89 90", "1990"},
	lex.C94: {"", "199409"},
	lex.C99: {"99 9x", "1999 199x"},
	lex.C11: {"11 1x", "2011"},
	lex.C17: {"17 18", "2017 2018"},
	lex.C23: {"23 2x", "2024"},
}

func (c *config) setStandard(name string) error {
	for edition, names := range editions {
		for _, form := range [...]struct{ prefix, years string }{{"c", names.short}, {"gnu", names.short}, {"iso9899:", names.iso}} {
			if year, ok := strings.CutPrefix(name, form.prefix); ok && codegen.ContainsWord(form.years, year) {
				c.unitOptions.Dialect.Edition, c.unitOptions.Dialect.GNU = lex.Edition(edition), form.prefix == "gnu"
				return nil
			}
		}
	}
	if strings.HasPrefix(name, "c++") || strings.HasPrefix(name, "gnu++") {
		return c.ignoreForCPlusPlus("-std=" + name)
	}
	return newUnrecognizedOptionError("-std=" + name)
}

func (c *config) setFreestanding(isEnabled bool) error {
	c.unitOptions.Preprocessor.Freestanding, c.unitOptions.Checker.NoBuiltin = isEnabled, isEnabled
	return nil
}

func (c *config) addMacro(m cpp.MacroOption) error {
	c.unitOptions.Preprocessor.Macros = append(c.unitOptions.Preprocessor.Macros, m)
	return nil
}

func addIncludeDir(c *config, a argument) error {
	if a.value == "-" {
		return errors.New("unrecognized command-line option '-I-'; use '-iquote'")
	}
	c.unitOptions.Preprocessor.IncludeDirs = append(c.unitOptions.Preprocessor.IncludeDirs, a.value)
	return nil
}

func setSysroot(c *config, a argument) error {
	c.unitOptions.Preprocessor.Sysroot = a.value
	c.linkerOptions = append(c.linkerOptions, "--sysroot="+a.value)
	return nil
}

// addPrefixMap splits the value at the last "=", since users control the new
// prefix but not the old.
func addPrefixMap[M cpp.PrefixMap | codegen.PrefixMap](maps *[]M, a argument) error {
	i := strings.LastIndexByte(a.value, '=')
	if i < 0 {
		return a.newInvalidValueError("OLD=NEW")
	}
	*maps = append(*maps, M(cpp.PrefixMap{Old: a.value[:i], New: a.value[i+1:]}))
	return nil
}

func addMacroPrefixMap(c *config, a argument) error {
	return addPrefixMap(&c.unitOptions.Preprocessor.PrefixMaps, a)
}

func addDebugPrefixMap(c *config, a argument) error {
	return addPrefixMap(&c.unitOptions.Code.DebugPrefixMaps, a)
}

func addFilePrefixMap(c *config, a argument) error {
	if err := addMacroPrefixMap(c, a); err != nil {
		return err
	}
	return addDebugPrefixMap(c, a)
}

func addQuotedTarget(c *config, a argument) error {
	c.dependencyOptions.targets = append(c.dependencyOptions.targets, quoteForMake(a.value))
	return nil
}

func setWarning(c *config, a argument) error {
	if !c.unitOptions.Warnings.Set(a.value) {
		return newUnrecognizedOptionError("-W" + a.value)
	}
	return nil
}

func setPedantic(c *config, _ argument) error { return setWarning(c, argument{value: "pedantic"}) }

func setColor(c *config, a argument) error {
	c.diagnosticColor = [...]tristate{tristateUnset, tristateTrue, tristateFalse}[a.findChoiceIndex()]
	return nil
}

func setOptimizationLevel(c *config, a argument) error {
	if c.unitOptions.Code.Function.SetLevel(a.value) != nil {
		return a.newInvalidValueError("a number, 'g', 's', 'z' or 'fast'")
	}
	return nil
}

func (a argument) requireOneOf(names []string) error {
	if !slices.Contains(names, a.value) {
		return a.newInvalidValueError("one of " + strings.Join(names, ", "))
	}
	return nil
}

func disablePass(c *config, a argument) error {
	c.unitOptions.Code.DisabledPasses = append(c.unitOptions.Code.DisabledPasses, a.value)
	return a.requireOneOf(compile.ListPasses(false))
}

func setIRDump(c *config, a argument) error {
	c.unitOptions.Dump.IR = a.value
	return a.requireOneOf(append(compile.ListPasses(true), compile.LoweredIR, compile.FinalIR, compile.EveryIR))
}

// setRelocationModel is the action of -fPIC, -fPIE and their variants, of
// which the last takes precedence.
func (c *config) setRelocationModel(a argument, p codegen.RelocationModel, level int) error {
	switch code := &c.unitOptions.Code; {
	case a.isEnabled:
		code.RelocationModel, c.picLevel = p, level
	case p == codegen.PIC || code.RelocationModel == codegen.PIE:
		code.RelocationModel = codegen.Static
	}
	return nil
}

func setVisibility(c *config, a argument) error {
	c.unitOptions.Code.Visibility = symtab.VisibilityDefault + symtab.Visibility(a.findChoiceIndex())
	return nil
}

func setTLSModel(c *config, a argument) error {
	c.unitOptions.Code.TLSModel = symtab.GlobalDynamic + symtab.TLSModel(a.findChoiceIndex())
	return nil
}

// setParameter is the action of --param. Two parameters strengthen a protection; the rest only tune gcc.
func setParameter(c *config, a argument) error {
	const pageSizeLog2 = 12
	name, value, _ := strings.Cut(a.value, "=")
	switch name {
	case "ssp-buffer-size":
		a.value = value
		return a.parseCount(&c.sspBufferSize)
	case "stack-clash-protection-probe-interval":
		if interval, err := strconv.Atoi(value); err != nil || interval < pageSizeLog2 {
			return a.newInvalidValueError("at least 12; a stack probe interval below one page is not supported")
		}
	default:
		c.setAddressParameter(name, value)
	}
	return nil
}

func setControlFlowProtection(c *config, a argument) error {
	c.unitOptions.Code.BranchTracking = a.value == "full" || a.value == "branch"
	c.unitOptions.Code.ShadowStack = a.value == "full" || a.value == "return"
	return nil
}

func setArch(c *config, a argument) error {
	if c.hasArch = true; a.value == "native" {
		c.arch = cpu.DetectHost()
		return nil
	}
	var ok bool
	if c.arch, ok = cpu.LookupArch(a.value); !ok {
		return newUnrecognizedOptionError("-march=" + a.value)
	}
	return nil
}

// addFeatureSwitch defers the option, since it overrides even a later -march.
func addFeatureSwitch(c *config, a argument) error {
	if a.value == "soft-float" {
		a.value = "no-80387"
	}
	if _, ok := c.arch.ApplyOption(a.value); ok {
		c.featureSwitches = append(c.featureSwitches, a.value)
	} else if !codegen.ContainsWord(noOpOptions, "-m"+a.value) {
		return newUnrecognizedOptionError("-m" + a.value)
	}
	return nil
}

func addAssemblerArgs(c *config, a argument) error {
	c.assemblerArgs = append(c.assemblerArgs, strings.Split(a.value, ",")...)
	return nil
}

func addUndefinedSymbol(c *config, a argument) error {
	if strings.ContainsAny(a.value, "-=") {
		return newUnrecognizedOptionError("-u" + a.value) // another compiler's option, not a symbol
	}
	return passToLinker.applyToConfig(c, a)
}
