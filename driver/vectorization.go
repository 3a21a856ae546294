package driver

import (
	"strings"

	"zcc/cpu"
)

// usesCPUDispatch reports whether functions may have AVX2 versions. -fcpu-dispatch overrides the
// default, but not an option that forbids those instructions.
func (c *config) usesCPUDispatch() bool {
	code, permitted := &c.unitOptions.Code, cpu.All
	for _, name := range c.featureSwitches {
		permitted, _ = permitted.ApplyOption(name)
	}
	if !permitted.Has(cpu.DispatchFeatures) || code.KernelCodeModel || code.NoVZeroUpper {
		return false
	}
	return c.cpuDispatch.getOrDefault(!c.hasArch && !c.unitOptions.Preprocessor.Freestanding)
}

// setOptInfo is the action of -fopt-info[-KEYWORD...][=FILE].
func setOptInfo(c *config, a argument) error {
	keywords, path, hasPath := strings.Cut(a.value, "=")
	optimized, missed, hasKind := false, false, false
	for i, keyword := range strings.Split(keywords, "-") {
		switch {
		case i == 0 && keyword == "":
		case i > 0 && (keyword == "vec" || keyword == "loop" || keyword == "optall"):
		case i > 0 && (keyword == "optimized" || keyword == "missed" || keyword == "note" || keyword == "all"):
			optimized = optimized || keyword == "optimized" || keyword == "all"
			missed, hasKind = missed || keyword == "missed" || keyword == "all", true
		default:
			return newUnrecognizedOptionError("-fopt-info" + a.value)
		}
	}
	remarks := &c.unitOptions.Remarks
	remarks.Optimized, remarks.Missed = remarks.Optimized || optimized || !hasKind, remarks.Missed || missed
	if hasPath {
		remarks.Path = path
	}
	c.unitOptions.Code.ReportsVectorization = true
	return nil
}
