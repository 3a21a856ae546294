package driver

import (
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A tool is a program that zcc runs.
type tool struct {
	name          string
	description   string
	debianPackage string // the Debian package that has it
}

var (
	assembler = tool{"as", "assembler", "binutils"}
	linker    = tool{"cc", "linker driver", "gcc"}
)

// ancestorCompilersVariable lists the programs named cc that outer runs of zcc are waiting
// for. If zcc was started by one of them, that one is a wrapper around
// zcc or a copy of it, and must not be called again.
const ancestorCompilersVariable = "ZCC_TRIED_CC"

func formatAncestorCompilersVariable(path string) string {
	return ancestorCompilersVariable + "=" + path + ":" + os.Getenv(ancestorCompilersVariable)
}

// iterateToolPaths yields the executables named t: those under a -B prefix, then those on PATH.
func (s *invocation) iterateToolPaths(t tool) iter.Seq[string] {
	var candidates []string
	for _, prefix := range s.toolPrefixes {
		candidates = append(candidates, filepath.Join(prefix, t.name), prefix+t.name)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		candidates = append(candidates, filepath.Join(dir, t.name))
	}
	return func(yield func(string) bool) {
		for _, path := range candidates {
			if !strings.Contains(path, "/") {
				path = "./" + path
			}
			if _, err := exec.LookPath(path); err == nil && !(t == linker && resolvesToZcc(path)) && !yield(path) {
				return
			}
		}
	}
}

// findTool returns the first result of iterateToolPaths.
func (s *invocation) findTool(t tool) (string, error) {
	for path := range s.iterateToolPaths(t) {
		return path, nil
	}
	return "", fmt.Errorf("cannot find the %s '%s' on PATH; install the package %s", t.description, t.name, t.debianPackage)
}

// resolvesToZcc reports whether running path would run zcc again. If the
// executable is unknown, ancestorCompilersVariable ends the recursion one level deeper.
func resolvesToZcc(path string) bool {
	if slices.Contains(filepath.SplitList(os.Getenv(ancestorCompilersVariable)), path) {
		return true
	}
	executable, _ := os.Executable()
	self, _ := os.Stat(executable)
	other, _ := os.Stat(path)
	return os.SameFile(self, other)
}

// A command is one run of a tool.
type command struct {
	tool  tool
	argv  []string   // argv[0] is the tool's path
	files []*os.File // its descriptors, from 0
	env   []string   // settings that replace those of zcc's environment
	pid   int
}

// Page faults take up to a quarter of a tool's time, as its heap grows and
// shrinks. These settings of glibc's malloc keep that heap on huge pages. The
// user's settings follow them, and take precedence.
const (
	tunablesVariable = "GLIBC_TUNABLES"
	heapTunables     = "glibc.malloc.top_pad=16000000:glibc.malloc.hugetlb=1"
)

// newCommand finds t, and under -v or -### prints the command to log.
func (s *invocation) newCommand(t tool, args []string, log io.Writer) (*command, error) {
	path, err := s.findTool(t)
	if err != nil {
		return nil, err
	}
	c := &command{tool: t, argv: append([]string{path}, args...)}
	c.env = []string{tunablesVariable + "=" + strings.TrimSuffix(heapTunables+":"+os.Getenv(tunablesVariable), ":")}
	if s.verbose || s.dryRun {
		fmt.Fprintln(log, "", formatShellCommand(c.argv))
	}
	return c, nil
}

func (s *invocation) startCommand(c *command) (err error) {
	// Tools stay in zcc's process group, so that job control and signals to the group reach them.
	attr := &syscall.ProcAttr{Env: os.Environ()}
	for _, setting := range c.env {
		prefix := setting[:strings.IndexByte(setting, '=')+1]
		attr.Env = slices.DeleteFunc(attr.Env, func(old string) bool { return strings.HasPrefix(old, prefix) })
		attr.Env = append(attr.Env, setting)
	}
	for _, f := range c.files {
		attr.Files = append(attr.Files, f.Fd())
	}
	if c.pid, err = s.cleanup.startProcess(c.argv, attr); err != nil {
		return fmt.Errorf("cannot run %s: %w", c.argv[0], err)
	}
	return nil
}

// waitForCommand waits for a started command, and returns an error unless it exited with status 0.
func (s *invocation) waitForCommand(c *command) error {
	var status syscall.WaitStatus
	_, err := syscall.Wait4(c.pid, &status, 0, nil)
	for err == syscall.EINTR {
		_, err = syscall.Wait4(c.pid, &status, 0, nil)
	}
	s.cleanup.removeProcess(c.pid)
	switch {
	case err != nil:
		return fmt.Errorf("waiting for %s: %w", c.tool.name, err)
	case status.Signaled():
		sig := status.Signal()
		return fmt.Errorf("the %s '%s' was killed by signal %d (%s)", c.tool.description, c.tool.name, sig, unix.SignalName(sig))
	case status.ExitStatus() != 0:
		return fmt.Errorf("the %s '%s' failed with exit status %d", c.tool.description, c.tool.name, status.ExitStatus())
	}
	return nil
}
