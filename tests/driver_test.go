package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDriver runs the testscripts in driver/, with $ROOT set to the repository's root directory.
func TestDriver(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	goCache := strings.TrimSpace(runScript(t, ".", "go env GOCACHE"))
	testscript.Run(t, testscript.Params{
		Dir:           "driver",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("GOCACHE", goCache)
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "devices":
				return canCreateDevices(t.TempDir()), nil
			case "runtimesignals":
				return hasRuntimeSignals, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
	})
}

// hasRuntimeSignals reports the build tag runtimesignals. See signals_test.go.
var hasRuntimeSignals bool

func canCreateDevices(dir string) bool {
	const nullDeviceNumber = 1<<8 | 3
	path := filepath.Join(dir, "null")
	return syscall.Mknod(path, syscall.S_IFCHR|0o666, nullDeviceNumber) == nil && os.WriteFile(path, nil, 0o666) == nil
}
