package tests

import (
	"os"
	"testing"
)

// TestInstall installs zcc by each supported method from a copy of the repository,
// deletes the copy, and compiles with each installation as an unprivileged user.
func TestInstall(t *testing.T) {
	t.Parallel()
	dir := createPublicDir(t)
	runScript(t, "..", `export MAKEFLAGS= CGO_ENABLED=0
		mkdir "$1/checkout" "$1/archive"
		tar -c --exclude=./.git --exclude=./bin --exclude=./dist . | tar -x -C "$1/checkout"
		cd "$1/checkout"
		cp examples/hello.c ..
		make install DESTDIR="$1/staged" PREFIX=/usr
		GOBIN="$1/gobin" go install -trimpath ./cmd/zcc
		make dist
		tar -xf dist/*.tar.gz -C ../archive --strip-components=1
		cd ..
		rm -r checkout
		test -s staged/usr/share/man/man1/zcc.1 -a -s archive/share/bash-completion/completions/zcc`, dir)

	dropPrivileges := ""
	if os.Geteuid() == 0 {
		dropPrivileges = "setpriv --reuid=65534 --regid=65534 --clear-groups "
	}
	for _, zcc := range []string{"staged/usr/bin/zcc", "gobin/zcc", "archive/bin/zcc"} {
		if actual := runScript(t, dir, "PATH=/usr/bin:/bin "+dropPrivileges+zcc+" -run hello.c"); actual != "Hello, world!\n" {
			t.Errorf("%s: unexpected output %q", zcc, actual)
		}
	}
}

// TestImport builds the call graph example in a separate module.
func TestImport(t *testing.T) {
	t.Parallel()
	actual := runScript(t, "..", `root=$PWD; cd "$1"
		cp "$root"/examples/callgraph/main.go "$root"/go.sum .
		go mod init outside
		go mod edit -require zcc@v0.0.0 -replace zcc="$root"
		CGO_ENABLED=0 go run -trimpath -mod=mod . "$root"/examples/hello.c`, t.TempDir())
	if expected := "digraph calls {\n\t\"main\" -> \"printf\"\n}\n"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}
