package driver

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// A stage is the point at which the build stops. Of several, the earliest takes precedence.
type stage uint8

const (
	stagePreprocess stage = iota
	stageCheck
	stageCompile
	stageAssemble
	stageLink
)

// planJobs checks the inputs, and returns a job for each one that needs compiling
// or assembling.
func (s *invocation) planJobs() ([]*job, error) {
	var (
		jobs []*job
		errs []error
	)
	for _, in := range s.inputs {
		switch err := s.checkInput(&in); {
		case err != nil:
			errs = append(errs, err)
		case in.language != linkerInput:
			jobs = append(jobs, &job{invocation: s, input: in})
			s.sourceBytes += in.size
		case in.linkerArgs == nil && s.stage != stageLink:
			printWarning("%s: linker input file unused because linking not done", in.path)
		}
	}
	if len(jobs) > 1 && s.output != "" && s.stage != stageLink && s.stage != stageCheck {
		errs = append(errs, errors.New("cannot specify '-o' with '-c', '-S' or '-E' with multiple files"))
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}

	if s.stage == stageLink && !s.dryRun && !s.usesInternalLinker() {
		var err error
		if s.tempDir, err = s.cleanup.getTempDir(); err != nil {
			return nil, err
		}
	}
	for i, j := range jobs {
		j.assignOutputPaths(i)
	}
	return jobs, s.checkOutputs(jobs)
}

// checkInput rejects an unusable input, and records its size and file type.
func (s *invocation) checkInput(in *input) error {
	switch {
	case in.language == langUnsupported:
		return fmt.Errorf("%s: zcc compiles only C and assembly", in.path)
	case in.language == langHeader && s.stage == stageLink:
		return fmt.Errorf("%s: a header cannot be linked; remove it from the command line and #include it", in.path)
	case in.language == linkerInput && in.path == stdioPath:
		return errors.New("'-E' or '-x' required when input is from standard input")
	case in.linkerArgs != nil || in.path == stdioPath || s.dryRun:
		return nil
	}
	info, err := os.Stat(in.path)
	if err == nil && info.IsDir() {
		err = syscall.EISDIR
	}
	if err != nil {
		return fmt.Errorf("%s: %s", in.path, formatSystemError(err))
	}
	in.size, in.isStream = info.Size(), !info.Mode().IsRegular()
	return nil
}

// assignOutputPaths chooses the files that the job writes. The index distinguishes
// temporary objects whose sources have the same name.
func (j *job) assignOutputPaths(index int) {
	switch j.stage {
	case stagePreprocess:
		j.outputPath = cmp.Or(j.output, stdioPath)
	case stageCompile:
		j.outputPath = cmp.Or(j.output, j.getStem()+".s")
		if j.language.isAssembly() {
			j.outputPath = cmp.Or(j.output, stdioPath)
		}
	case stageAssemble:
		j.outputPath = cmp.Or(j.output, j.getStem()+".o")
		if j.language == langHeader {
			j.outputPath = cmp.Or(j.output, j.path+".gch")
		}
	case stageLink:
		j.outputPath = filepath.Join(j.tempDir, strconv.Itoa(index)+"-"+j.getStem()+".o")
		j.isOutputTemporary = true
		if j.saveTemps != discardTemps {
			j.outputPath, j.isOutputTemporary = j.getAuxiliaryPath(".o"), false
		}
	}
	if j.saveTemps != discardTemps && j.stage >= stageCompile {
		switch j.language {
		case langC, langZC:
			j.savedSourcePath = j.getAuxiliaryPath(".i")
		}
		if j.stage > stageCompile && j.language != langAssembly {
			j.savedAssemblyPath = j.getAuxiliaryPath(".s")
		}
	}
	if j.dependencyOptions.enabled && j.language != langAssembly && j.language != langPreprocessed {
		j.rulesPath = j.getRulePath()
	}
}

// getAuxiliaryPath returns the path of a dependency or -save-temps file. As in
// gcc, it derives from the output's name if each input has an output, and
// otherwise from the names of the program and the input.
func (j *job) getAuxiliaryPath(suffix string) string {
	name := j.getStem()
	switch output := j.output; {
	case j.stage == stageLink || j.stage == stageCheck:
		if output == "" || output == stdioPath || isSpecialFile(output) {
			output = "a"
		}
		if len(j.inputs) == 1 && filepath.Base(output) == name {
			name = output
		} else {
			name = output + "-" + name
		}
	case output != "" && output != stdioPath && !isSpecialFile(output):
		name = trimSuffix(output)
	}
	if j.saveTemps == saveInWorkingDir {
		name = filepath.Base(name)
	}
	return name + suffix
}

// A fileID identifies a file independently of its path.
type fileID struct{ device, inode uint64 }

func getRegularFileID(path string) (fileID, bool) {
	var st syscall.Stat_t
	ok := path != "" && path != stdioPath && syscall.Stat(path, &st) == nil && st.Mode&syscall.S_IFMT == syscall.S_IFREG
	return fileID{st.Dev, st.Ino}, ok
}

// checkOutputs rejects a build that would overwrite one of its inputs.
func (s *invocation) checkOutputs(jobs []*job) error {
	var paths []string
	if s.stage == stageLink && s.runArgs == nil {
		paths = append(paths, s.getLinkOutput())
	}
	for _, j := range jobs {
		paths = append(paths, j.getOutputPaths()...)
	}
	existing := make(map[fileID]bool)
	for _, path := range paths {
		if id, ok := getRegularFileID(path); ok {
			existing[id] = true
		}
	}
	if len(existing) == 0 {
		return nil
	}
	for _, in := range s.inputs {
		if id, ok := getRegularFileID(in.path); ok && existing[id] {
			return newOverwriteError(in.path)
		}
	}
	return nil
}

func newOverwriteError(path string) error {
	return fmt.Errorf("input file '%s' is the same as output file", path)
}
