// Package driver is the zcc command: it reads gcc's command line, plans a job
// for each input, and runs the compiler, the assembler and the linker.
package driver

import (
	"errors"
	"fmt"
	"io"
	"os"

	"zcc/compile"
	"zcc/internal/heap"
)

// Exit statuses, the same as gcc's.
const (
	exitSuccess  = 0
	exitFailure  = 1
	exitInternal = 4
)

// An invocation is one run of zcc.
type invocation struct {
	config
	cleanup        cleanupRegistry
	sourceBytes    int64     // the size of all the inputs that are compiled
	tempDir        string    // holds the objects to be linked; "" unless cc links
	compilerDriver *toolPath // caches findCompilerDriver
}

// Main runs zcc with the given arguments, on the process's standard streams,
// and returns its exit status.
func Main(args []string) int {
	s := &invocation{config: newDefaultConfig()}
	defer s.cleanup.removeAll()
	return reportError(os.Stderr, s.runCommandLine(args))
}

func (s *invocation) runCommandLine(args []string) error {
	args, err := expandResponseFiles(splitInterpreterLine(args))
	if err != nil {
		return err
	}
	if err := parseCommandLine(&s.config, args); err != nil {
		return err
	}
	if err := s.resolveOptions(); err != nil {
		return err
	}
	if s.query != nil {
		return s.query(s)
	}
	if s.verbose || s.dryRun {
		fmt.Fprint(os.Stderr, verboseBanner)
	}
	if len(s.inputs) == 0 {
		if s.verbose || s.dryRun {
			return nil
		}
		return errors.New("no input files")
	}

	jobs, err := s.planJobs()
	if err != nil {
		return err
	}
	if len(jobs) > 0 {
		s.prepareHeap(len(jobs))
		if err := s.locateLibc(); err != nil {
			return err
		}
	}
	if err := s.runJobs(jobs); err != nil || s.stage != stageLink {
		return err
	}
	if s.runArgs != nil {
		return s.runProgram(jobs)
	}
	return s.linkExecutable(jobs)
}

// smallSourceSize is the size up to which a file, with its headers, is likely to compile in a small heap.
const smallSourceSize = 32 << 10

// prepareHeap stops the world, and so must come before the assembler is started:
// a thread cannot be stopped while it starts a process.
func (s *invocation) prepareHeap(jobCount int) {
	heap.Prepare(s.sourceBytes > smallSourceSize || jobCount > 1 || s.unitOptions.Code.Optimize())
}

// An exitStatusError has been printed already, and carries only the exit status.
type exitStatusError int

func (r exitStatusError) Error() string { return fmt.Sprintf("exit status %d", int(r)) }

// reportError prints err, unless it has been printed, and returns its exit status.
func reportError(w io.Writer, err error) int {
	switch err := err.(type) {
	case nil:
		return exitSuccess
	case exitStatusError:
		return int(err)
	case *compile.InternalError:
		fmt.Fprint(w, err.FormatReport())
		return exitInternal
	case interface{ Unwrap() []error }:
		status := exitSuccess
		for _, e := range err.Unwrap() {
			status = max(status, reportError(w, e))
		}
		return status
	}
	if !errors.Is(err, compile.ErrDiagnosed) {
		fmt.Fprintln(w, "zcc: error:", err)
	}
	return exitFailure
}

func printWarning(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "zcc: warning: "+format+"\n", args...)
}
