// Package shell runs subprocesses for the bench, conformance and realworld commands.
package shell

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// RunCommand runs argv in dir, with env added to the environment, and returns its combined
// stdout and stderr. After timeout, it kills the command's process group.
func RunCommand(dir string, timeout time.Duration, env []string, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(cmd.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		err = fmt.Errorf("timed out after %v", timeout)
	}
	return string(output), err
}

// BashCommand returns the argv that runs script and exits at the first failing command.
func BashCommand(script string) []string { return []string{"bash", "-eo", "pipefail", "-c", script} }

// RunScript runs a bash script in dir. On failure, the error includes the last 2000 bytes of output.
func RunScript(dir, script string, env ...string) error {
	output, err := RunCommand(dir, time.Hour, env, BashCommand(script)...)
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, output[max(0, len(output)-2000):])
	}
	return nil
}

// ResolveCompiler splits a commandLine such as "bin/zcc -O2" into arguments, and makes the program's path absolute.
func ResolveCompiler(commandLine string) ([]string, error) {
	argv := strings.Fields(commandLine)
	if len(argv) == 0 {
		return nil, os.ErrInvalid
	}
	path, err := exec.LookPath(argv[0])
	if err == nil {
		argv[0], err = filepath.Abs(path)
	}
	return argv, err
}

// FindFirstError returns the first line of output that contains "error:", or else the last line.
func FindFirstError(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for _, line := range lines {
		if strings.Contains(line, "error:") {
			return line
		}
	}
	return lines[len(lines)-1]
}
