package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"zcc/codegen"
)

// System headers must belong to the C library that cc links. Querying cc would
// cost more than compiling a small file, so this file derives the library's
// location from how cc is installed.

// A libcLocation specifies a C library's header directories. The zero value selects
// the host's standard directories.
type libcLocation struct {
	sysroot          string
	includeDirs      []string // replace the standard directories, if not nil
	isSysrootDynamic bool     // a wrapper script computes sysroot, so only cc can report it
}

const (
	maxWrapperDepth = 8
	maxWrapperSize  = 64 << 10
	maxDriverSize   = 4 << 20 // gcc's driver is smaller
)

// locateLibc sets the preprocessor's system directories, unless the command line has.
func (s *invocation) locateLibc() (err error) {
	options := &s.unitOptions.Preprocessor
	if options.Sysroot != "" || options.NoStdInc {
		return nil
	}
	if path, resolved := s.findCompilerDriver(); path != "" {
		location := inspectCompiler(resolved, maxWrapperDepth)
		if location.isSysrootDynamic {
			location.sysroot, err = querySysroot(path)
		}
		options.Sysroot, options.LibcDirs = location.sysroot, location.includeDirs
	}
	return err
}

// A toolPath is the path of a program, as found and with its symbolic links resolved.
type toolPath struct{ original, resolved string }

// findCompilerDriver returns the cc that performs the link, skipping caching wrappers, or "" if there is none.
func (s *invocation) findCompilerDriver() (path, resolved string) {
	if s.compilerDriver == nil {
		s.compilerDriver = new(toolPath)
		for path := range s.iterateToolPaths(linker) {
			// These programs run the next cc on PATH.
			if resolved, _ := filepath.EvalSymlinks(path); !codegen.ContainsWord("ccache sccache distcc icecc", filepath.Base(resolved)) {
				*s.compilerDriver = toolPath{path, resolved}
				break
			}
		}
	}
	return s.compilerDriver.original, s.compilerDriver.resolved
}

// inspectCompiler returns the C library of the compiler driver or wrapper script at path.
func inspectCompiler(path string, depth int) libcLocation {
	prefix := filepath.Dir(filepath.Dir(path))
	if libc := readPrefix(prefix+"/nix-support/orig-libc-dev", syscall.PathMax); libc != nil {
		return libcLocation{includeDirs: []string{string(bytes.TrimSpace(libc)) + "/include"}}
	}
	if string(readPrefix(path, 2)) == "#!" {
		return inspectWrapper(string(readPrefix(path, maxWrapperSize)), depth)
	}
	if prefix == "/usr" || prefix == "/" {
		return libcLocation{} // the distribution's native compiler
	}
	return inspectToolchain(path, prefix)
}

// inspectWrapper finds the options that select a C library in a shell script, such as musl-gcc.
func inspectWrapper(script string, depth int) (location libcLocation) {
	var tokens []string
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			tokens = append(tokens, splitResponseFile([]byte(strings.TrimSuffix(line, "\\\n")))...)
		}
	}
	var compiler string
	for i, token := range tokens {
		name, value, joined := strings.Cut(token, "=")
		if !joined && i+1 < len(tokens) {
			value = tokens[i+1]
		}
		switch {
		case name == "--sysroot" && filepath.IsAbs(value) && !strings.ContainsAny(value, "$`"):
			location.isSysrootDynamic = location.isSysrootDynamic || location.sysroot != ""
			location.sysroot = value
		case strings.Contains(token, "--sysroot"):
			location.isSysrootDynamic = true
		case name == "-specs" || name == "--specs":
			location.includeDirs = parseSpecsIncludeDirs(string(readPrefix(value, maxWrapperSize)))
		case i+1 < len(tokens) && strings.HasSuffix(token, "cc") && (filepath.IsAbs(token) || i > 0 && tokens[i-1] == "exec"):
			compiler = token
		}
	}
	if location.sysroot != "" || location.isSysrootDynamic || location.includeDirs != nil || depth == 0 {
		return location
	}
	if path, err := exec.LookPath(compiler); err == nil && !resolvesToZcc(path) {
		path, _ = filepath.EvalSymlinks(path)
		return inspectCompiler(path, depth-1)
	}
	return location
}

// parseSpecsIncludeDirs returns the directories that a gcc specs file substitutes for the standard ones.
func parseSpecsIncludeDirs(specs string) (dirs []string) {
	tokens := strings.Fields(specs)
	if !slices.Contains(tokens, "-nostdinc") {
		return nil
	}
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1] == "-isystem" && filepath.IsAbs(tokens[i]) {
			dirs = append(dirs, tokens[i])
		}
	}
	return dirs
}

// inspectToolchain returns the C library of a gcc that is installed under its own prefix.
func inspectToolchain(path, prefix string) libcLocation {
	// Relocatable toolchains (conda, Buildroot, crosstool-NG) keep it in PREFIX/TARGET.
	entries, _ := os.ReadDir(prefix)
	for _, entry := range entries {
		target := entry.Name()
		if !strings.HasPrefix(target, "x86_64-") || !strings.Contains(target, "linux") {
			continue
		}
		for _, name := range [...]string{"sysroot", "sys-root", "libc"} {
			if sysroot := filepath.Join(prefix, target, name); fileExists(sysroot + "/usr/include") {
				return libcLocation{sysroot: sysroot}
			}
		}
		dir := filepath.Join(prefix, target, "include")
		if strings.HasPrefix(filepath.Base(path), target) && fileExists(dir+"/stdio.h") {
			return libcLocation{includeDirs: []string{dir}}
		}
	}
	// Otherwise the configure command, which gcc's driver contains for -v, names it.
	driver := readPrefix(path, maxDriverSize)
	location := libcLocation{sysroot: findConfigureValue(driver, " --with-sysroot=")}
	if dir := findConfigureValue(driver, " --with-native-system-header-dir="); dir != "" {
		location.includeDirs = []string{"=/usr/local/include", "=" + dir}
	}
	return location
}

func findConfigureValue(driver []byte, option string) string {
	_, rest, _ := bytes.Cut(driver, []byte(option))
	return string(rest[:max(0, bytes.IndexAny(rest, " \x00"))])
}

// querySysroot returns the sysroot that the cc at path reports.
func querySysroot(path string) (string, error) {
	cmd := exec.Command(path, "-print-sysroot")
	cmd.Env = append(os.Environ(), formatAncestorCompilersVariable(path))
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cannot find the system headers: '%s -print-sysroot' failed: %w", path, err)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// readPrefix returns up to limit bytes of a file, or nil if it is unreadable.
// It avoids os.Open, which would start Go's poller.
func readPrefix(path string, limit int64) []byte {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), path)
	defer file.Close()
	size, seekErr := file.Seek(0, io.SeekEnd)
	data := make([]byte, min(size, limit))
	if _, err := file.ReadAt(data, 0); cmp.Or(seekErr, err) != nil {
		return nil
	}
	return data
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
