package driver

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"zcc/codegen"
	"zcc/compile"
)

// A profileConfig holds the profiling options that only the driver reads.
type profileConfig struct {
	linksLibgcov    bool
	outputDir       string // of -fprofile-generate=
	inputPath       string // of -fprofile-use=
	dir             string // of -fprofile-dir=, the default for both
	hasUpdateMethod bool
}

var profileOptions = []option{
	{"--coverage", flagStyle, "", "measure coverage for gcov: -fprofile-arcs and -ftest-coverage", callHandler(enableCoverage)},
	{"-coverage", flagStyle, "", "", callHandler(enableCoverage)},
	{"-fprofile-arcs", toggleStyle, "", "count branches and calls, and write a .gcda file at exit", callHandler(setArcCounting)},
	{"-ftest-coverage", toggleStyle, "", "write the .gcno file that maps counts to lines", setFlag(func(c *config) *bool { return &c.unitOptions.Code.Profile.WritesNotes })},
	{"-fprofile-update=", joinedStyle, "single|atomic|prefer-atomic", "how counters are incremented; atomic is the default with -pthread", callHandler(setCounterUpdate)},
	{"-fprofile-generate", toggleStyle, "", "record a profile for -fprofile-use", callHandler(setArcCounting)},
	{"-fprofile-generate=", joinedStyle, "DIR", "likewise, in DIR", callHandler(setProfileOutput)},
	{"-fprofile-use", toggleStyle, "", "optimise with the recorded profile", setFlag(func(c *config) *bool { return &c.unitOptions.Code.Profile.UsesCounts })},
	{"-fprofile-use=", joinedStyle, "PATH", "likewise, from a directory or a .gcda file", callHandler(setProfileInput)},
	{"-fprofile-dir=", joinedStyle, "DIR", "write and read .gcda files in DIR", callHandler(setProfileDir)},
	{"-pg", flagStyle, "", "call mcount in each function, and write gmon.out for gprof", callHandler(enableGprof)},
	{"-p", flagStyle, "", "", callHandler(enableGprof)},
	{"-finstrument-functions", toggleStyle, "", "call __cyg_profile_func_enter and __cyg_profile_func_exit in each function", callHandler(setEntryExitHooks)},
	{"-fstack-usage", toggleStyle, "", "write each function's stack usage to a .su file", setFlag(func(c *config) *bool { return &c.unitOptions.ReportsStackUsage })},
}

func enableCoverage(c *config, _ argument) error {
	c.unitOptions.Code.Profile.CountsArcs, c.unitOptions.Code.Profile.WritesNotes, c.profile.linksLibgcov = true, true, true
	return nil
}

func setArcCounting(c *config, a argument) error {
	c.unitOptions.Code.Profile.CountsArcs = a.isEnabled
	return nil
}

func setCounterUpdate(c *config, a argument) error {
	c.unitOptions.Code.Profile.AtomicCounters, c.profile.hasUpdateMethod = a.value != "single", true
	return nil
}

func setProfileOutput(c *config, a argument) error {
	c.unitOptions.Code.Profile.CountsArcs, c.profile.outputDir = true, a.value
	return nil
}

func setProfileInput(c *config, a argument) error {
	c.unitOptions.Code.Profile.UsesCounts, c.profile.inputPath = true, a.value
	return nil
}

func setProfileDir(c *config, a argument) error {
	c.profile.dir = a.value
	return nil
}

func enableGprof(c *config, _ argument) error {
	c.unitOptions.Code.Function.Set(codegen.CallsMcount, true)
	c.linkerOptions = append(c.linkerOptions, "-pg")
	return nil
}

func setEntryExitHooks(c *config, a argument) error {
	c.unitOptions.Code.Function.Set(codegen.EntryExitHooks, a.isEnabled)
	return nil
}

// resolveProfileOptions applies the defaults that depend on other options, and has cc link libgcov.
func (c *config) resolveProfileOptions() (err error) {
	code := &c.unitOptions.Code
	if code.Profile.CountsArcs || c.profile.linksLibgcov {
		c.linkerOptions = append(c.linkerOptions, "-fprofile-arcs")
	}
	if !c.profile.hasUpdateMethod {
		code.Profile.AtomicCounters = c.pthread
	}
	if code.Function.Has(codegen.CallsMcount) {
		code.NoCPUDispatch = true // gprof would list each version
	}
	if code.Profile.NeedsFlowGraph() {
		code.Profile.WorkingDir, err = os.Getwd()
	}
	return err
}

// setProfilePaths sets the job's .gcda files in options.
func (j *job) setProfilePaths(options *codegen.ProfileOptions) {
	options.CounterFile = j.getCounterPath(cmp.Or(j.profile.outputDir, j.profile.dir))
	if options.InputFile = j.profile.inputPath; !strings.HasSuffix(options.InputFile, ".gcda") {
		options.InputFile = j.getCounterPath(cmp.Or(j.profile.inputPath, j.profile.dir))
	}
}

// getCounterPath returns the path of the job's .gcda file. In a profile directory dir, gcc encodes a relative
// path as one file name.
func (j *job) getCounterPath(dir string) string {
	path := j.getAuxiliaryPath(".gcda")
	if filepath.IsAbs(path) {
		return dir + path
	}
	if path = j.unitOptions.Code.Profile.WorkingDir + "/" + path; dir == "" {
		return path
	}
	return dir + "/" + strings.ReplaceAll(strings.ReplaceAll(path, "/../", "/^/"), "/", "#")
}

// writeReports writes the files of -ftest-coverage and -fstack-usage.
func (j *job) writeReports(result compile.Result) error {
	for _, report := range [...]struct {
		suffix   string
		contents []byte
	}{{".gcno", result.CoverageNotes()}, {".su", result.StackUsageReport()}} {
		if report.contents == nil {
			continue
		}
		if err := j.writeOutput(newOutputBuffer(report.contents), j.getAuxiliaryPath(report.suffix), followSymlink, nil); err != nil {
			return err
		}
	}
	return nil
}
