package driver

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

// A cleanupRegistry records the temporary files and child processes that must
// not outlive zcc, and removes them on exit and on a terminating signal.
//
// Signal handling requires two threads, so it starts with the first temporary file.
type cleanupRegistry struct {
	handlersOnce sync.Once

	// The signal handler locks mu and never unlocks it, so nothing is created after the cleanup.
	mu        sync.Mutex
	paths     []string // files and directories
	childPIDs []int    // process IDs
	tempDir   string   // "" until getTempDir creates it
}

// installHandlers starts handling the signals that terminate a build.
func (r *cleanupRegistry) installHandlers() {
	r.handlersOnce.Do(func() {
		terminationSignals := make(chan os.Signal, 1)
		for _, sig := range [...]os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			if !signal.Ignored(sig) {
				signal.Notify(terminationSignals, sig)
			}
		}
		// With SIGPIPE handled, a write to a closed pipe returns EPIPE.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		go func() { r.exitOnSignal((<-terminationSignals).(syscall.Signal)) }()
	})
}

// exitOnSignal cleans up, then re-raises sig so that the wait status reports the signal.
func (r *cleanupRegistry) exitOnSignal(sig syscall.Signal) {
	r.mu.Lock()
	for _, pid := range r.childPIDs {
		syscall.Kill(pid, syscall.SIGKILL)
		syscall.Wait4(pid, nil, 0, nil)
	}
	r.removeAllLocked()
	signal.Reset(sig)
	syscall.Kill(os.Getpid(), sig)
	time.Sleep(time.Second) // delivery is asynchronous
	os.Exit(128 + int(sig))
}

// removeAll removes every registered path.
func (r *cleanupRegistry) removeAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.removeAllLocked()
}

func (r *cleanupRegistry) removeAllLocked() {
	for _, path := range r.paths {
		os.RemoveAll(path)
	}
	r.paths, r.tempDir = nil, ""
}

// runExclusive runs f either entirely before a signal's cleanup, or not at all.
func (r *cleanupRegistry) runExclusive(f func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return f()
}

// addPath registers a path that is about to be created.
func (r *cleanupRegistry) addPath(path string) {
	r.installHandlers()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.paths = append(r.paths, path)
}

// renamePath moves a registered path to its destination, and unregisters it.
func (r *cleanupRegistry) renamePath(path, destination string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := syscall.Rename(path, destination); err != nil {
		return err
	}
	r.paths = slices.DeleteFunc(r.paths, func(other string) bool { return other == path })
	return nil
}

// getTempDir returns the temporary directory, which it creates on the first
// call. Like gcc, it skips a TMPDIR that is unusable.
func (r *cleanupRegistry) getTempDir() (string, error) {
	r.installHandlers()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tempDir != "" {
		return r.tempDir, nil
	}
	var firstErr error
	for _, parent := range [...]string{os.TempDir(), "/tmp", "/var/tmp", "."} {
		dir, err := os.MkdirTemp(parent, "zcc")
		if err == nil {
			r.tempDir, r.paths = dir, append(r.paths, dir)
			return dir, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return "", fmt.Errorf("cannot create a temporary directory in %s: %w", os.TempDir(), unwrapPathError(firstErr))
}

// startProcess starts a child, which a signal's cleanup kills until removeProcess is called.
func (r *cleanupRegistry) startProcess(argv []string, attr *syscall.ProcAttr) (pid int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Unlike os/exec, this does not first fork a child to probe for pidfd support.
	if pid, err = syscall.ForkExec(argv[0], argv, attr); err == nil {
		r.childPIDs = append(r.childPIDs, pid)
	}
	return pid, err
}

// removeProcess unregisters a child that has exited.
func (r *cleanupRegistry) removeProcess(pid int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.childPIDs = slices.DeleteFunc(r.childPIDs, func(other int) bool { return other == pid })
}
