package heap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// runtimeReservation is the address space that Go's runtime reserves besides the heap.
const runtimeReservation = 1280 << 20

// stderrVariable names the descriptor of the user's standard error in a supervised process.
const stderrVariable = "ZCC_SUPERVISED_STDERR"

// getAddressSpaceLimit returns the limit that ulimit -v sets, in bytes, and whether there is one.
func getAddressSpaceLimit() (bytes uint64, isLimited bool) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &limit)
	return limit.Cur, err == nil && limit.Cur != unix.RLIM_INFINITY
}

// Supervise calls runMain and returns its exit status.
//
// Go's runtime cannot recover from a failed allocation: it dumps every goroutine to descriptor 2 and
// exits. So under an address-space limit the program runs again as a child process, whose dump the
// parent replaces with a diagnostic. The child's os.Stderr remains the user's standard error.
func Supervise(runMain func() int) int {
	limit, isLimited := getAddressSpaceLimit()
	if !isLimited {
		return runMain()
	}
	if fd, err := strconv.Atoi(os.Getenv(stderrVariable)); err == nil {
		os.Unsetenv(stderrVariable)
		unix.CloseOnExec(fd)
		defer runtime.KeepAlive(os.Stderr) // its finalizer would close descriptor 2
		os.Stderr = os.NewFile(uintptr(fd), os.Stderr.Name())
		if limit > runtimeReservation+minHeapGoal {
			debug.SetMemoryLimit(int64(limit - runtimeReservation))
		}
		return runMain()
	}
	child, crashOutput, err := startChild()
	if err != nil {
		return runMain() // supervision only improves a message
	}
	isOutOfMemory := forwardUntilOutOfMemory(os.Stderr, crashOutput)
	child.Wait()
	status := child.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case isOutOfMemory:
		fmt.Fprintf(os.Stderr, "zcc: error: out of memory: the address space is limited to %d MB (ulimit -v)\n", limit>>20)
		return 1
	case status.Signaled():
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// startChild runs this program again, and returns the pipe that is the child's descriptor 2.
func startChild() (child *exec.Cmd, crashOutput io.Reader, err error) {
	path, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	stderr, err := unix.Dup(unix.Stderr) // inherited, since Dup does not set close-on-exec
	if err != nil {
		return nil, nil, err
	}
	defer unix.Close(stderr)
	runtime.LockOSThread() // Pdeathsig follows the thread that starts the child
	child = &exec.Cmd{
		Path: path, Args: os.Args, Stdin: os.Stdin, Stdout: os.Stdout,
		Env:         append(os.Environ(), stderrVariable+"="+strconv.Itoa(stderr)),
		SysProcAttr: &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM},
	}
	crashOutput, err = child.StderrPipe()
	return child, crashOutput, errors.Join(err, child.Start())
}

// forwardUntilOutOfMemory copies r to w, and reports whether it found the runtime's out-of-memory dump,
// which it discards.
func forwardUntilOutOfMemory(w io.Writer, r io.Reader) bool {
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadString('\n')
		if isOutOfMemoryReport(line) {
			io.Copy(io.Discard, lines)
			return true
		}
		if io.WriteString(w, line); err != nil {
			return false
		}
	}
}

// isOutOfMemoryReport reports whether line is how Go's runtime reports a failed allocation.
func isOutOfMemoryReport(line string) bool {
	return (strings.HasPrefix(line, "runtime: ") || strings.HasPrefix(line, "fatal error: ")) &&
		(strings.Contains(line, "out of memory") || strings.Contains(line, "cannot allocate memory"))
}
