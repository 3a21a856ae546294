package driver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"zcc/compile"
	"zcc/cpp"
)

// A job processes one input up to the requested stage, excluding linking.
type job struct {
	*invocation
	input

	// The files that it writes; "" where there is none.
	outputPath        string
	isOutputTemporary bool // outputPath is in the temporary directory
	rulesPath         string
	savedSourcePath   string
	savedAssemblyPath string

	stdout, stderr io.Writer
	workerCount    int

	sourceText    []byte // the source, if it cannot be read twice
	objectData    []byte // a temporary object that is not in a file
	isRuleWritten bool   // -save-temps compiles twice
}

// getOutputPaths returns the non-temporary files that the job writes.
func (j *job) getOutputPaths() []string {
	paths := []string{j.rulesPath, j.savedSourcePath, j.savedAssemblyPath}
	if !j.isOutputTemporary && j.outputPath != j.rulesPath {
		paths = append(paths, j.outputPath)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (j *job) runStages() (err error) {
	if j.path == stdioPath && !j.dryRun || j.isStream {
		if err := j.readStreamedSource(); err != nil {
			return err
		}
	}
	if j.savedSourcePath != "" {
		// The compilation that follows reports the same diagnostics.
		if err := j.compileToFile(j.savedSourcePath, compile.Preprocess, io.Discard); err != nil && err != compile.ErrDiagnosed {
			return err
		}
	}
	switch {
	case j.language == langAssembly && j.stage < stageAssemble:
	case j.language == langAssembly && j.sourceText == nil:
		err = j.assembleObject(j.path, nil)
	case j.language == langAssembly:
		err = j.assembleObject("", func(w io.Writer) error { _, err := w.Write(j.sourceText); return err })
	case j.dependencyOptions.replacesOutput || j.stage == stageCheck && j.language.isAssembly():
		err = j.runCompiler(compile.Preprocess, io.Discard, j.stderr)
	case j.stage == stageCheck:
		err = j.runCompiler(compile.Check, nil, j.stderr)
	case j.stage == stagePreprocess:
		err = j.compileToFile(j.outputPath, compile.Preprocess, j.stderr)
	case j.stage == stageCompile:
		err = j.compileToFile(j.outputPath, j.getAssemblyOutputKind(), j.stderr)
	case j.language == langHeader:
		err = j.precompileHeader()
	default:
		err = j.compileToObject()
	}
	return err
}

// precompileHeader checks a header, and writes the file that the build system expects.
// That file holds only the header's path: each unit that includes it reads its text.
func (j *job) precompileHeader() error {
	if err := j.runCompiler(compile.Check, nil, j.stderr); err != nil || j.dryRun {
		return err
	}
	path, err := filepath.Abs(j.path)
	if err != nil {
		return err
	}
	return j.writeOutput(newOutputBuffer([]byte(cpp.PrecompiledHeaderMagic+path)), j.outputPath, followSymlink, j.stdout)
}

// readStreamedSource reads a source that is standard input, a pipe or a device.
func (j *job) readStreamedSource() (err error) {
	if j.path == stdioPath {
		j.sourceText, err = readStream(os.Stdin)
	} else {
		j.sourceText, err = readFile(j.path)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", j.path, formatSystemError(err))
	}
	return nil
}

// getAssemblyOutputKind returns the output kind that turns the input into text for the assembler.
func (j *job) getAssemblyOutputKind() compile.OutputKind {
	if j.language.isAssembly() {
		return compile.Preprocess
	}
	return compile.Assembly
}

// compileToObject turns the source into an object: with the integrated assembler if
// that is enabled and possible, and otherwise with as.
func (j *job) compileToObject() error {
	if j.savedAssemblyPath != "" {
		if err := j.compileToFile(j.savedAssemblyPath, j.getAssemblyOutputKind(), j.stderr); err != nil {
			return err
		}
		return j.assembleObject(j.savedAssemblyPath, nil)
	}
	if j.usesIntegratedAssembler() && !j.language.isAssembly() && j.assemblerArgs == nil && !j.needsDebugTools() && !j.unitOptions.Dump.IsEnabled() {
		if err := j.compileWithIntegratedAssembler(); !errors.Is(err, compile.ErrNeedsAssembler) {
			return err
		}
	}
	if j.usesIntegratedAssembler() && j.verbose {
		fmt.Fprintf(j.stderr, "zcc: %s has assembly text, assembler options, dumps, .debug_frame, -gz or -gsplit-dwarf, so it goes through as\n", j.path)
	}
	return j.assembleObject("", func(w io.Writer) error { return j.runCompiler(j.getAssemblyOutputKind(), w, j.stderr) })
}

// compileToFile compiles to the output at path.
func (j *job) compileToFile(path string, outputKind compile.OutputKind, messages io.Writer) error {
	if j.dryRun || path == stdioPath && outputKind == compile.Preprocess {
		return j.runCompiler(outputKind, j.stdout, messages)
	}
	var output outputBuffer
	defer output.closeOverflowFile()
	if err := j.runCompiler(outputKind, &output, messages); err != nil {
		return err
	}
	policy := followSymlink
	if outputKind == compile.Object {
		policy = replaceSymlink
	}
	return j.writeOutput(&output, path, policy, j.stdout)
}

// runCompiler runs package compile on the job's input.
func (j *job) runCompiler(outputKind compile.OutputKind, output, messages io.Writer) error {
	opts := j.unitOptions
	opts.Workers = j.workerCount
	if opts.Code.SplitDWARFFile = j.getSplitDWARFPath(); opts.Code.SplitDWARFFile != "" && opts.Code.DWARF4 {
		return errSplitDWARF4
	}
	if opts.Code.Profile.NeedsFlowGraph() {
		j.setProfilePaths(&opts.Code.Profile)
	}
	switch j.language {
	case langZC:
		opts.Dialect.ZC = true
	case langPreprocessed:
		opts.Preprocessor.Preprocessed = true
	case langAssemblyWithCPP:
		opts.Dialect.Assembler = true
	}
	if j.verbose || j.dryRun {
		j.printStage(outputKind, messages)
	}
	if j.dryRun {
		return nil
	}
	unit := compile.Unit{Path: j.path, Text: j.sourceText, OutputKind: outputKind, Output: output, Dumps: j.stdout, Messages: messages}
	unit.AssemblerOnly = j.stage > stageCompile && j.savedAssemblyPath == "" && j.assemblerArgs == nil
	if j.path == stdioPath {
		unit.Path = "<stdin>"
	}
	result, err := compile.Run(&unit, &opts)
	if err != nil {
		return err
	}
	if err := j.writeReports(result); err != nil {
		return err
	}
	if err := j.checkHeaderOverwrite(result); err != nil || j.rulesPath == "" || j.isRuleWritten {
		return err
	}
	// The rule precedes the output, so that no object exists without its
	// dependency file or is older than it.
	j.isRuleWritten = true
	return j.writeRule(result.ListHeaders())
}

// printStage prints a stage for -v. Build systems parse the search path from
// these lines, so they match gcc's.
func (j *job) printStage(outputKind compile.OutputKind, w io.Writer) {
	fmt.Fprintf(w, "zcc: %s: %s\n", formatShellCommand([]string{j.path}), outputKind)
	quoted, angled := cpp.SearchDirs(j.unitOptions.Preprocessor)
	printSearchPath := func(form string, dirs []string) {
		fmt.Fprintf(w, "#include %s search starts here:\n", form)
		for _, dir := range dirs {
			fmt.Fprintln(w, "", dir)
		}
	}
	printSearchPath(`"..."`, quoted)
	printSearchPath("<...>", angled)
	fmt.Fprintln(w, "End of search list.")
}

// checkHeaderOverwrite rejects an output path that is one of the included headers.
func (j *job) checkHeaderOverwrite(result compile.Result) error {
	output := j.outputPath
	if j.stage == stageLink {
		output = j.getLinkOutput()
	}
	id, ok := getRegularFileID(output)
	if !ok {
		return nil
	}
	for _, h := range result.ListHeaders() {
		if h.System {
			continue
		}
		if other, ok := getRegularFileID(h.Path); ok && other == id {
			return newOverwriteError(h.Path)
		}
	}
	return nil
}

func (j *job) writeRule(dependencies []cpp.Dependency) error {
	var headers []string
	for _, h := range dependencies {
		if !h.System || !j.dependencyOptions.omitsSystemHeaders {
			headers = append(headers, h.Path)
		}
	}
	return j.writeOutput(newOutputBuffer(formatMakeRule(j.getRuleTargets(), j.path, headers, j.dependencyOptions.addsPhonyTargets)), j.rulesPath, followSymlink, j.stdout)
}
