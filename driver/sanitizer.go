package driver

import (
	"errors"
	"fmt"
	"strings"

	"zcc/codegen"
)

// implementedSanitizers are those that -fsanitize= and -fsanitize-coverage= accept.
const implementedSanitizers = codegen.SanitizeAddress | codegen.SanitizeThread | codegen.SanitizeCoverage | codegen.SanitizeLeak |
	codegen.SanitizeAnyUndefined

var sanitizerOptions = []option{
	{"-fsanitize=", joinedStyle, "CHECK,...", "add run-time checks, such as address, undefined, thread or leak", callHandler(enableSanitizers)},
	{"-fno-sanitize=", joinedStyle, "CHECK,...", "remove run-time checks; CHECK may be all", callHandler(disableSanitizers)},
	{"-fsanitize-recover=", joinedStyle, "CHECK,...", "continue after a report (the default for undefined)", callHandler(enableRecovery)},
	{"-fno-sanitize-recover=", joinedStyle, "CHECK,...", "exit after the first report", callHandler(disableRecovery)},
	{"-fsanitize-recover", toggleStyle, "", "", callHandler(setUndefinedRecovery)},
	{"-fsanitize-undefined-trap-on-error", toggleStyle, "", "trap on undefined behaviour instead of calling libubsan", setFlag(func(c *config) *bool { return &c.unitOptions.Code.Sanitizer.TrapsOnUndefined })},
	{"-fsanitize-address-use-after-scope", toggleStyle, "", "report accesses to a local outside its block (the default)", clearFlag(func(c *config) *bool { return &c.unitOptions.Code.Sanitizer.NoUseAfterScope })},
	{"-fsanitize-coverage=", joinedStyle, "KIND,...", "call a fuzzer's hooks: trace-pc in each basic block, trace-cmp at each comparison", callHandler(setCoverageHooks)},
	{"-fno-sanitize-coverage=", joinedStyle, "KIND,...", "", callHandler(setCoverageHooks)},
	{"-static-libasan", flagStyle, "", "link libasan statically; also -static-liblsan, -static-libtsan and -static-libubsan", passToLinker},
	{"-static-liblsan", flagStyle, "", "", passToLinker},
	{"-static-libtsan", flagStyle, "", "", passToLinker},
	{"-static-libubsan", flagStyle, "", "", passToLinker},
}

// parseSanitizers returns the union of the comma-separated names in a. Each must name one of allowed;
// reason completes the error for one that does not.
func parseSanitizers(a argument, lookupSanitizers func(string) codegen.Sanitizers, allowed codegen.Sanitizers, reason string) (codegen.Sanitizers, error) {
	var union codegen.Sanitizers
	if a.value == "" {
		return 0, fmt.Errorf("missing argument to '%s'", a.option.name)
	}
	for name := range strings.FieldsFuncSeq(a.value, func(r rune) bool { return r == ',' }) {
		set := lookupSanitizers(name)
		switch {
		case set == 0, name == "all" && a.option.name == "-fsanitize=":
			return 0, fmt.Errorf("unrecognized argument '%s' to '%s'", name, a.option.name)
		case !set.Has(allowed):
			return 0, fmt.Errorf("unrecognized argument '%s' to '%s': %s", name, a.option.name, reason)
		}
		union |= set & allowed
	}
	return union, nil
}

func enableSanitizers(c *config, a argument) error {
	set, err := parseSanitizers(a, codegen.LookupSanitizer, implementedSanitizers, "it is not supported")
	c.unitOptions.Code.Function.Sanitizers |= set
	return err
}

func disableSanitizers(c *config, a argument) error {
	set, err := parseSanitizers(a, codegen.LookupSanitizer, codegen.SanitizeAll, "")
	c.unitOptions.Code.Function.Sanitizers &^= set
	return err
}

func enableRecovery(c *config, a argument) error {
	set, err := parseSanitizers(a, codegen.LookupSanitizer, codegen.RecoverableSanitizers, "that check cannot continue after a report")
	c.unitOptions.Code.Sanitizer.Recover |= set
	return err
}

func disableRecovery(c *config, a argument) error {
	set, err := parseSanitizers(a, codegen.LookupSanitizer, codegen.SanitizeAll, "")
	c.unitOptions.Code.Sanitizer.Recover &^= set
	return err
}

func setUndefinedRecovery(c *config, a argument) error {
	c.unitOptions.Code.Sanitizer.Recover &^= codegen.SanitizeAnyUndefined
	if a.isEnabled {
		c.unitOptions.Code.Sanitizer.Recover |= codegen.SanitizeAnyUndefined & codegen.RecoverableSanitizers
	}
	return nil
}

func lookupCoverageHook(name string) codegen.Sanitizers {
	switch name {
	case "trace-pc":
		return codegen.SanitizeTracePC
	case "trace-cmp":
		return codegen.SanitizeTraceCmp
	}
	return 0
}

func setCoverageHooks(c *config, a argument) error {
	if strings.HasPrefix(a.option.name, "-fno-") {
		set, err := parseSanitizers(a, lookupCoverageHook, codegen.SanitizeCoverage, "")
		c.unitOptions.Code.Function.Sanitizers &^= set
		return err
	}
	set, err := parseSanitizers(a, lookupCoverageHook, implementedSanitizers, "it is not supported")
	c.unitOptions.Code.Function.Sanitizers |= set
	return err
}

// setAddressParameter applies the parameters of --param that turn off a part of the address sanitizer.
func (c *config) setAddressParameter(name, value string) {
	switch options := &c.unitOptions.Code.Sanitizer; name {
	case "asan-globals":
		options.NoGlobalRedzones = value == "0"
	case "asan-stack":
		options.NoStackRedzones = value == "0"
	case "asan-use-after-return":
		options.NoUseAfterReturn = value == "0"
	}
}

// resolveSanitizerOptions rejects the combinations that gcc rejects, and adds the linker options for the runtimes.
func (c *config) resolveSanitizerOptions() error {
	code := &c.unitOptions.Code
	set := code.Function.Sanitizers
	switch {
	case set == 0:
		return nil
	case set.Has(codegen.SanitizeThread) && set.Has(codegen.SanitizeAddress):
		return errors.New("'-fsanitize=thread' is incompatible with '-fsanitize=address'")
	case set.Has(codegen.SanitizeThread) && set.Has(codegen.SanitizeLeak):
		return errors.New("'-fsanitize=leak' is incompatible with '-fsanitize=thread'")
	}
	if set.Has(codegen.SanitizeAddress | codegen.SanitizeThread) {
		code.NoCPUDispatch = true // a loop with checks is not vectorized
	}
	for _, name := range [...]string{"address", "thread", "leak"} {
		if set.Has(codegen.LookupSanitizer(name)) {
			c.linkerOptions = append(c.linkerOptions, "-fsanitize="+name)
		}
	}
	if set.Has(codegen.SanitizeAnyUndefined) && !code.Sanitizer.TrapsOnUndefined {
		c.linkerOptions = append(c.linkerOptions, "-fsanitize=undefined")
	}
	return nil
}
