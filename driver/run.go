package driver

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// runProgram implements -run: it links the program and replaces zcc with it, leaving no file.
func (s *invocation) runProgram(jobs []*job) error {
	if isDone, err := s.linkInternally(jobs, s.execImage); isDone {
		return err
	}
	path := filepath.Join(s.tempDir, "a.out")
	if err := s.runLinker(s.buildLinkArgs(getObjectPaths(jobs), path)); err != nil || s.dryRun {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return s.execImage(program)
}

// execImage replaces zcc with the executable whose contents are program. It returns only on failure.
func (s *invocation) execImage(program []byte) error {
	image, err := createMemoryFile()
	if err != nil {
		return err
	}
	defer image.Close()
	if _, err := image.Write(program); err != nil {
		return err
	}
	s.cleanup.removeAll()
	return fmt.Errorf("cannot run %s: %w", s.runArgs[0], execFile(image, s.runArgs))
}

// restoreIgnoredSignals ignores again the signals that zcc's caller ignored. See signals.go.
var restoreIgnoredSignals = func() {}

// execFile is fexecve. It returns only on failure.
func execFile(file *os.File, args []string) error {
	argv, argvErr := syscall.SlicePtrFromStrings(args)
	envp, envpErr := syscall.SlicePtrFromStrings(os.Environ())
	if err := cmp.Or(argvErr, envpErr); err != nil {
		return err
	}
	// Go raises RLIMIT_NOFILE at start-up, and only syscall.Exec restores it. This call does so, then fails.
	syscall.Exec("", nil, nil)
	restoreIgnoredSignals()
	var emptyPath byte
	_, _, errno := unix.Syscall6(unix.SYS_EXECVEAT, file.Fd(), uintptr(unsafe.Pointer(&emptyPath)),
		uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&envp[0])), unix.AT_EMPTY_PATH, 0)
	return errno
}
