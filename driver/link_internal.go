package driver

// This file implements -fuse-ld=zcc: it runs package link, and decides when cc must link instead.

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"zcc/compile"
	"zcc/link"
)

// selectLinker is the action of -fuse-ld=. The last occurrence takes precedence.
func selectLinker(c *config, a argument) error {
	c.linkerOptions = slices.DeleteFunc(c.linkerOptions, func(option string) bool { return strings.HasPrefix(option, "-fuse-ld=") })
	if a.value == "zcc" {
		c.internalLinker = tristateTrue
		return nil
	}
	c.internalLinker = tristateFalse
	return passToLinker.applyToConfig(c, a)
}

func (c *config) usesInternalLinker() bool { return c.internalLinker.getOrDefault(c.runArgs != nil) }
func (c *config) usesIntegratedAssembler() bool {
	return c.integratedAssembler.getOrDefault(c.runArgs != nil)
}

// compileWithIntegratedAssembler keeps an object for the internal linker in memory, and writes any other.
func (j *job) compileWithIntegratedAssembler() error {
	if !j.isOutputTemporary || !j.usesInternalLinker() {
		return j.compileToFile(j.outputPath, compile.Object, j.stderr)
	}
	var object bytes.Buffer
	if err := j.runCompiler(compile.Object, &object, j.stderr); err != nil {
		return err
	}
	j.objectData = object.Bytes()
	return nil
}

// moveToTempDir completes the path of a temporary object. Under the internal
// linker, the directory is created only once a tool needs the file.
func (j *job) moveToTempDir() error {
	if !j.isOutputTemporary || j.dryRun {
		return nil
	}
	dir, err := j.cleanup.getTempDir()
	j.outputPath = filepath.Join(dir, filepath.Base(j.outputPath))
	return err
}

// linkInternally links with package link, if that is selected, and passes the
// image to writeImage. If isDone is false, cc must link, and the objects are in files.
func (s *invocation) linkInternally(jobs []*job, writeImage func(image []byte) error) (isDone bool, err error) {
	if !s.usesInternalLinker() {
		return false, nil
	}
	err = s.runInternalLinker(jobs, writeImage)
	unsupported, isUnsupported := errors.AsType[*link.UnsupportedError](err)
	if !isUnsupported {
		return true, err
	}
	if s.verbose || s.dryRun {
		fmt.Fprintf(os.Stderr, "zcc: cc links, because zcc's linker does not implement %s\n", unsupported.Feature)
	}
	if s.dryRun {
		return false, nil
	}
	if s.tempDir, err = s.cleanup.getTempDir(); err != nil {
		return true, err
	}
	for _, j := range jobs {
		if j.objectData == nil {
			continue
		}
		if err := j.moveToTempDir(); err != nil {
			return true, err
		}
		if err := j.writeOutput(newOutputBuffer(j.objectData), j.outputPath, replaceSymlink, nil); err != nil {
			return true, err
		}
	}
	return false, nil
}

func (s *invocation) runInternalLinker(jobs []*job, writeImage func(image []byte) error) error {
	objectPaths, memoryFiles := make([]string, len(jobs)), make(map[string][]byte, len(jobs))
	for i, j := range jobs {
		if objectPaths[i] = j.outputPath; !j.isOutputTemporary || s.dryRun {
			continue
		}
		// Messages name a temporary object after its source.
		name, object := escapeOperand(j.path), j.objectData
		for memoryFiles[name] != nil {
			name += "'"
		}
		if object == nil {
			var err error
			if object, err = os.ReadFile(j.outputPath); err != nil {
				return err
			}
		}
		objectPaths[i], memoryFiles[name] = name, object
	}
	output := s.getLinkOutput()
	args, err := s.buildLDArgs(s.buildLinkArgs(objectPaths, output))
	if err != nil {
		return err
	}
	options, err := link.ParseArgs(args)
	if err != nil {
		return err
	}
	if s.verbose || s.dryRun {
		// Build systems read the implicit libraries from a command whose name begins with "ld".
		fmt.Fprintln(os.Stderr, "", formatShellCommand(slices.Concat([]string{"ld.zcc", "-o", output}, args)))
	}
	if s.dryRun {
		return nil
	}
	options.OutputName, options.MemoryFiles, options.SystemDirs = filepath.Base(output), memoryFiles, linkerSystemDirs
	options.MaxThreads = s.maxThreads
	return link.Run(options, func(image []byte, warnings []string) error {
		for _, warning := range warnings {
			printWarning("%s", warning)
		}
		return writeImage(image)
	})
}

// linkToFileInternally is linkInternally for the output file, which is then complete or absent.
func (s *invocation) linkToFileInternally(jobs []*job, output string) (isDone bool, err error) {
	isDone, err = s.linkInternally(jobs, func(image []byte) error { return s.writeExecutable(image, output) })
	if err != nil && !s.dryRun {
		if target := findRenameTarget(output, replaceSymlink); target != "" {
			syscall.Unlink(target) // so that no outdated program is run
		}
	}
	return isDone, err
}

func (s *invocation) writeExecutable(image []byte, path string) error {
	target := findRenameTarget(path, replaceSymlink)
	if target != "" && linkUnnamedFile(newOutputBuffer(image), target, executableMode) {
		return nil
	}
	tempPath, err := s.newTempPath(target)
	if err != nil {
		return err
	}
	if err := s.cleanup.runExclusive(func() error { return os.WriteFile(tempPath, image, executableMode) }); err != nil {
		return wrapWriteError(path, err)
	}
	return s.commitOutput(tempPath, target, path, os.Stdout)
}
