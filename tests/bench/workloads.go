package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"zcc/tests/internal/debian"
)

// A workload is a program to compile and, if it has a runScript, to run.
type workload struct {
	name           string
	sourcePackage  string   // a Debian source package, if any
	dependencies   []string // Debian packages
	generateScript string   // generates the sources that the package does not contain
	sourceGlobs    string   // space-separated; $INPUTS is tests/inputs
	excludedFiles  string   // space-separated base names to remove from the matches of sourceGlobs
	flags          string
	runScript      string // $EXE is the executable, and $TEXT an 8 MB text file

	dir   string // dir and paths are set by prepareSources
	paths []string
}

var workloads = []*workload{
	{name: "hello", sourceGlobs: "$INPUTS/hello.c"},
	lua,
	sqlite,
	{
		name: "zlib", sourcePackage: "zlib", sourceGlobs: "*.c test/minigzip.c", flags: "-I. -DHAVE_UNISTD_H",
		runScript: `$EXE -9 <$TEXT | cksum; $EXE -1 <$TEXT >$EXE.gz; for i in {1..8}; do $EXE -d <$EXE.gz | cksum; done`,
	},
	{
		name: "bzip2", sourcePackage: "bzip2",
		sourceGlobs: "blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c bzlib.c bzip2.c",
		runScript:   `$EXE -9 <$TEXT >$EXE.bz2; cksum <$EXE.bz2; for i in 1 2; do $EXE -d <$EXE.bz2 | cksum; done`,
	},
	{
		name: "zstd", sourcePackage: "libzstd", sourceGlobs: "lib/common/*.c lib/compress/*.c lib/decompress/*.c $INPUTS/zstd_levels.c",
		flags:     "-Ilib -DZSTD_DISABLE_ASM -DZSTD_NO_INTRINSICS -DDYNAMIC_BMI2=0 -DZSTD_TRACE=0",
		runScript: "$EXE $TEXT",
	},
	{
		name: "images", dependencies: []string{"libstb-dev"}, sourceGlobs: "$INPUTS/images.c",
		flags: "-DSTBI_NO_SIMD -DSTBI_NO_THREAD_LOCALS", runScript: "$EXE",
	},
}

var (
	lua = &workload{
		name: "lua", sourcePackage: "lua5.4", sourceGlobs: "src/*.c", excludedFiles: "luac.c", flags: "-DLUA_USE_POSIX",
		runScript: "$EXE $INPUTS/mixed.lua",
	}
	sqlite = &workload{
		name: "sqlite", sourcePackage: "sqlite3", dependencies: []string{"tcl"}, generateScript: "CC=gcc ./configure; make sqlite3.c shell.c",
		sourceGlobs: "sqlite3.c shell.c", flags: "-I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION",
		runScript: "$EXE :memory: <$INPUTS/mixed.sql",
	}
)

// getInputPath returns the absolute path of a file in tests/inputs.
func getInputPath(name string) string {
	path, _ := filepath.Abs(filepath.Join("tests/inputs", name))
	return path
}

// prepareSources downloads the workload's sources, and sets dir and paths.
func (w *workload) prepareSources() (err error) {
	if w.dir != "" {
		return nil
	}
	if err := debian.InstallPackages(w.dependencies...); err != nil {
		return err
	}
	w.dir = getInputPath("")
	if w.sourcePackage != "" {
		if w.dir, err = debian.FetchSource(w.sourcePackage); err != nil {
			return err
		}
	}
	if w.generateScript != "" {
		if w.dir, err = debian.PrepareDirectory("workloads/"+w.name, `cp -a "$FROM"/. .; `+w.generateScript, "FROM="+w.dir); err != nil {
			return err
		}
	}
	for pattern := range strings.FieldsSeq(w.sourceGlobs) {
		if name, ok := strings.CutPrefix(pattern, "$INPUTS/"); ok {
			w.paths = append(w.paths, getInputPath(name))
			continue
		}
		matches, _ := filepath.Glob(filepath.Join(w.dir, pattern))
		if len(matches) == 0 {
			return fmt.Errorf("workload %s: no file in %s matches %s", w.name, w.dir, pattern)
		}
		w.paths = append(w.paths, matches...)
	}
	w.paths = slices.DeleteFunc(w.paths, func(path string) bool {
		return slices.Contains(strings.Fields(w.excludedFiles), filepath.Base(path))
	})
	return nil
}

// buildArgs returns the workload's compiler options, followed by extraArgs.
func (w *workload) buildArgs(extraArgs ...string) []string {
	return slices.Concat([]string{"-w"}, strings.Fields(w.flags), extraArgs)
}
