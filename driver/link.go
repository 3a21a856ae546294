package driver

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"zcc/codegen"
)

// maxCommandBytes is the length past which arguments go in a response file.
const maxCommandBytes = 1 << 16

func (c *config) getLinkOutput() string { return cmp.Or(c.output, "a.out") }

// linkExecutable produces the program from the jobs' objects and the other inputs.
func (s *invocation) linkExecutable(jobs []*job) error {
	output := s.getLinkOutput()
	outputDir, name := filepath.Split(output)
	if name == "" && !s.dryRun {
		return wrapWriteError(output, syscall.EISDIR)
	}
	if isDone, err := s.linkToFileInternally(jobs, output); isDone {
		return err
	}
	if s.dryRun {
		return s.runLinker(s.buildLinkArgs(getObjectPaths(jobs), output))
	}
	// The linker records the output's base name, in version definitions for
	// example, so the temporary file has that name in a directory of its own.
	target := findRenameTarget(output, replaceSymlink)
	dir, err := s.newTempPath(target)
	if err != nil {
		return err
	}
	if err := s.cleanup.runExclusive(func() error { return os.Mkdir(dir, 0o700) }); err != nil {
		return wrapWriteError(output, err)
	}
	tempPath := dir + "/" + name
	args := s.buildLinkArgs(getObjectPaths(jobs), tempPath)
	if err := s.runLinker(args); err != nil {
		if target != "" {
			syscall.Unlink(target) // as the linker does, so that no outdated program is run
		}
		return err
	}
	if err := s.replaceTempPath(splitLinkerArgs(args), "Map dependency-file", escapeOperand(tempPath), output); err != nil {
		return err
	}
	// -Wl,--version writes no file, and -Wl,-Map=%.map writes a second one.
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if file := entry.Name(); file == name {
			err = errors.Join(err, s.commitOutput(tempPath, target, output, os.Stdout))
		} else {
			err = errors.Join(err, s.commitOutput(dir+"/"+file, findRenameTarget(outputDir+file, followSymlink), outputDir+file, nil))
		}
	}
	return err
}

// splitLinkerArgs returns the arguments that cc passes unchanged to the linker.
func splitLinkerArgs(args []string) (linkerArgs []string) {
	for i, arg := range args {
		if list, ok := strings.CutPrefix(arg, "-Wl,"); ok {
			linkerArgs = append(linkerArgs, strings.Split(list, ",")...)
		} else if i > 0 && args[i-1] == "-Xlinker" {
			linkerArgs = append(linkerArgs, arg)
		}
	}
	return linkerArgs
}

func getObjectPaths(jobs []*job) (paths []string) {
	for _, j := range jobs {
		paths = append(paths, j.outputPath)
	}
	return paths
}

// buildLinkArgs returns the arguments for cc, with the inputs in the order given.
// objectPaths has an element for each input that is compiled.
func (s *invocation) buildLinkArgs(objectPaths []string, output string) []string {
	args := slices.Concat(s.linkerOptions, []string{"-o", escapeOperand(output)})
	// This adds crtfastmath.o. As in gcc 13, a shared library does not get it:
	// it would change the mode of every process that loads the library.
	if s.unitOptions.Code.Function.Has(codegen.UnsafeMath) && !slices.Contains(args, "-shared") && !slices.Contains(args, "--shared") {
		args = append(args, "-ffast-math")
	}
	if s.debugCompression != "" {
		args = append(args, "-gz="+s.debugCompression)
	}
	if s.verbose {
		args = append(args, "-v") // build systems read the implicit libraries from this
	}
	for _, in := range s.inputs {
		switch {
		case in.language != linkerInput:
			args, objectPaths = append(args, escapeOperand(objectPaths[0])), objectPaths[1:]
		case in.linkerArgs != nil:
			args = append(args, in.linkerArgs...)
		case isObjectOrLibrary(in.path):
			args = append(args, escapeOperand(in.path))
		default:
			// cc must not compile the file, whatever its suffix.
			args = append(args, "-Xlinker", escapeOperand(in.path))
		}
	}
	return args
}

// runLinker runs cc on zcc's own standard streams.
func (s *invocation) runLinker(args []string) error {
	c, err := s.newCommand(linker, args, os.Stderr)
	if err != nil || s.dryRun {
		return err
	}
	if s.tempDir != "" && len(strings.Join(args, " ")) > maxCommandBytes {
		path := filepath.Join(s.tempDir, "arguments")
		if err := s.writeOutput(newOutputBuffer(formatResponseFile(args)), path, followSymlink, nil); err != nil {
			return err
		}
		c.argv = []string{c.argv[0], "@" + path}
	}
	c.files = []*os.File{os.Stdin, os.Stdout, os.Stderr}
	c.env = append(c.env, formatAncestorCompilersVariable(c.argv[0]))
	if s.tempDir != "" {
		c.env = append(c.env, "TMPDIR="+s.tempDir) // so that the cleanup removes its temporary files too
	}
	if err := s.startCommand(c); err != nil {
		return err
	}
	return s.waitForCommand(c)
}
