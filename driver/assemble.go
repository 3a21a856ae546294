package driver

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"zcc/codegen"

	"golang.org/x/sys/unix"
)

// pipeSize is the pipe capacity, large enough that the compiler rarely blocks on the assembler.
const pipeSize = 1 << 20

// assembleObject runs the assembler to produce the job's object. Its input is the file
// at path or, if path is "", a pipe that writeAssembly writes to.
func (j *job) assembleObject(path string, writeAssembly func(io.Writer) error) error {
	if err := j.moveToTempDir(); err != nil {
		return err
	}
	args := []string{"--64"}
	for _, dir := range j.unitOptions.Preprocessor.IncludeDirs {
		args = append(args, "-I", dir) // for .include and .incbin
	}
	if j.language.isAssembly() {
		args = append(args, j.buildAssemblySourceArgs()...)
	}
	if j.debugCompression != "" {
		args = append(args, "--compress-debug-sections="+j.debugCompression)
	}
	args = append(args, j.assemblerArgs...)
	if path != "" {
		args = append(args, escapeOperand(path))
	}
	if j.isOutputTemporary || j.dryRun {
		if err := j.runAssembler(args, j.outputPath, writeAssembly); err != nil {
			return err
		}
		return j.extractDWO(j.outputPath)
	}
	target := findRenameTarget(j.outputPath, replaceSymlink)
	tempPath, err := j.newTempPath(target)
	if err != nil {
		return err
	}
	if err := j.runAssembler(args, tempPath, writeAssembly); err != nil || !fileExists(tempPath) {
		return err // -Wa,--version writes no object
	}
	if err := j.extractDWO(tempPath); err != nil {
		return err
	}
	if err := j.replaceTempPath(j.assemblerArgs, "MD", escapeOperand(tempPath), j.outputPath); err != nil {
		return err
	}
	return j.commitOutput(tempPath, target, j.outputPath, j.stdout)
}

// buildAssemblySourceArgs returns the assembler's options for a .s or .S input.
func (j *job) buildAssemblySourceArgs() []string {
	args := []string{"--noexecstack"}
	if j.unitOptions.Code.Debug != codegen.NoDebug {
		if j.unitOptions.Code.DWARF4 {
			args = append(args, "--gdwarf-4")
		} else {
			args = append(args, "--gdwarf-5")
		}
		for _, m := range j.unitOptions.Code.DebugPrefixMaps {
			args = append(args, "--debug-prefix-map", m.Old+"="+m.New)
		}
	}
	return args
}

func (j *job) runAssembler(args []string, objectPath string, writeAssembly func(io.Writer) error) error {
	c, err := j.newCommand(assembler, append(args, "-o", escapeOperand(objectPath)), j.stderr)
	if err != nil || j.dryRun {
		return err
	}
	messages, err := createMemoryFile()
	if err != nil {
		return err
	}
	defer messages.Close()
	c.files = []*os.File{os.Stdin, os.Stdout, messages}

	var inputErr error
	if writeAssembly == nil {
		err = j.startCommand(c)
	} else {
		inputErr, err = j.startWithPipe(c, writeAssembly)
	}
	if err != nil {
		return err
	}
	err = j.waitForCommand(c)
	if inputErr != nil && !errors.Is(inputErr, syscall.EPIPE) {
		return inputErr // the assembler's messages about truncated input are irrelevant
	}
	var text strings.Builder
	if (&outputBuffer{overflowFile: messages}).copyTo(&text); text.Len() > 0 {
		io.WriteString(j.stderr, strings.ReplaceAll(text.String(), objectPath, j.outputPath))
	}
	return cmp.Or(err, inputErr)
}

// startWithPipe starts c with a pipe for its input, and passes the pipe to writeAssembly. The
// assembler takes as long to start as a small file takes to compile, so the
// two overlap. If writeAssembly fails, c is killed, but must still be waited for.
func (j *job) startWithPipe(c *command, writeAssembly func(io.Writer) error) (generateErr, startErr error) {
	var fds [2]int
	if err := unix.Pipe2(fds[:], unix.O_CLOEXEC); err != nil {
		return nil, os.NewSyscallError("pipe", err)
	}
	unix.FcntlInt(uintptr(fds[1]), unix.F_SETPIPE_SZ, pipeSize)
	r, w := os.NewFile(uintptr(fds[0]), "pipe"), os.NewFile(uintptr(fds[1]), "to the assembler")
	defer w.Close()
	c.files[0] = r
	started := make(chan error, 1)
	go func() {
		started <- j.startCommand(c)
		r.Close()
	}()
	generateErr = writeAssembly(w)
	if startErr = <-started; startErr != nil {
		return nil, startErr
	}
	if generateErr != nil && !errors.Is(generateErr, syscall.EPIPE) {
		syscall.Kill(c.pid, syscall.SIGKILL)
	}
	return generateErr, nil
}
