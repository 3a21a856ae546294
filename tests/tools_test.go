package tests

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// createPublicDir returns a temporary directory that every user can read and search.
func createPublicDir(t *testing.T) string {
	dir := t.TempDir()
	for _, path := range []string{filepath.Dir(dir), dir} {
		if err := os.Chmod(path, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// runScript runs a bash script in dir and returns its stdout. It fails the test if the script fails.
func runScript(t *testing.T, dir, script string, args ...string) string {
	t.Helper()
	return runCommand(t, dir, "bash", append([]string{"-eo", "pipefail", "-c", script, "bash"}, args...)...).mustSucceed(t, script)
}

func requireTools(t *testing.T, names ...string) {
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			t.Skip(err)
		}
	}
}

// TestDistcc compiles through a distccd on the loopback interface.
func TestDistcc(t *testing.T) {
	requireTools(t, "distcc", "distccd")
	t.Parallel()
	dir := createPublicDir(t) // distccd drops privileges if it is started as root
	runScript(t, ".", `install "$(command -v zcc)" ../examples/hello.c "$1"; echo "$1/zcc" >"$1/compilers"`, dir)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	server := exec.Command("distccd", "--daemon", "--no-detach", "--log-stderr", "--jobs=1",
		"--listen=127.0.0.1", "--allow=127.0.0.1", fmt.Sprint("--port=", address.Port))
	server.Env = append(os.Environ(), "DISTCC_CMDLIST="+dir+"/compilers")
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer server.Wait()
	defer syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
	for range 1000 {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			conn.Close()
			break
		}
		time.Sleep(10 * time.Millisecond)
	}

	actual := runScript(t, dir, `DISTCC_HOSTS=$1 DISTCC_FALLBACK=0 DISTCC_DIR=$PWD distcc zcc -O2 -g -c hello.c; zcc hello.o; ./a.out`, address.String())
	if actual != "Hello, world!\n" {
		t.Errorf("unexpected output %q", actual)
	}
}

// TestReadme runs each command in the documents' console blocks, and compares its output with the one shown.
func TestReadme(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"../README.md", "../docs/dumps.md"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		commandCount := 0
		for _, block := range strings.Split(string(text), "```console")[1:] {
			block, _, _ = strings.Cut(block, "\n```")
			for _, example := range strings.Split(block, "\n$ ")[1:] {
				command, expected, _ := strings.Cut(example, "\n")
				commandCount++
				if actual := runScript(t, "..", "export MAKEFLAGS=; "+command); strings.TrimSpace(actual) != expected {
					t.Errorf("%s: %s printed:\n%s", path, command, actual)
				}
			}
		}
		if commandCount == 0 {
			t.Errorf("%s has no command in a console block", path)
		}
	}
}
