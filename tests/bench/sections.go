package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"zcc/compile"
	"zcc/tests/internal/debian"
	"zcc/tests/internal/shell"
)

// benchmarkCompile measures -c with one process for each file, sequentially, as make runs it.
func (b *bench) benchmarkCompile() error {
	compilers := []string{"zcc -O0 -fintegrated-as", "zcc -O0", "zcc -O2", "tcc", "clang -O0", "gcc -O0", "gcc -O2"}
	table, err := b.compareCompilers(b.workloads, compilers, func(w *workload, compiler string) (task, error) {
		return func() (total measurement, err error) {
			for _, path := range w.paths {
				m, err := b.measureCompiler(compiler, w.dir, w.buildArgs("-c", path, "-o", filepath.Join(b.tempDir, "out.o"))...)
				if err != nil {
					return total, err
				}
				total = total.addMeasurement(m)
			}
			return total, nil
		}, nil
	})
	if err == nil {
		table.printMarkdown("Compile time, in milliseconds", formatMilliseconds, "tcc", "gcc -O2")
		table.printMarkdown("Peak memory while compiling, in megabytes", formatMegabytes)
	}
	return err
}

// buildExecutable builds the workload's executable with one command.
func (b *bench) buildExecutable(w *workload, compiler, exe string) (measurement, error) {
	return b.measureCompiler(compiler, w.dir, w.buildArgs(slices.Concat(w.paths, []string{"-lm", "-o", exe})...)...)
}

func (b *bench) benchmarkBuild() error {
	compilers := []string{"zcc -O0 -fintegrated-as -fuse-ld=zcc", "zcc -O0 -fintegrated-as", "zcc -O0", "tcc", "clang -O0"}
	table, err := b.compareCompilers(b.workloads, compilers, func(w *workload, compiler string) (task, error) {
		return func() (measurement, error) { return b.buildExecutable(w, compiler, filepath.Join(b.tempDir, "out")) }, nil
	})
	if err == nil {
		table.printMarkdown("One command from all sources to an executable, in milliseconds", formatMilliseconds, "tcc")
	}
	return err
}

func (b *bench) benchmarkRun() error {
	table, err := b.measureRunTimes(b.workloads, []string{"zcc -O0", "zcc -O2", "tcc", "gcc -O0", "gcc -O2", "clang -O2"})
	if err == nil {
		table.printMarkdown("Run time of the compiled code, in milliseconds", formatMilliseconds, "tcc", "gcc -O2")
	}
	return err
}

// benchmarkPasses measures each pass's benefit, as the run time with that pass disabled.
func (b *bench) benchmarkPasses() error {
	compilers := []string{"zcc -O2"}
	for _, pass := range compile.ListPasses(false) {
		compilers = append(compilers, "zcc -O2 --disable-pass="+pass)
	}
	table, err := b.measureRunTimes(b.workloads, compilers)
	if err == nil {
		table.printMarkdown("Run time without each pass, in milliseconds", formatMilliseconds, "zcc -O2")
	}
	return err
}

// measureRunTimes measures the executable that each of compilers builds. All must print the same output.
func (b *bench) measureRunTimes(workloads []*workload, compilers []string) (*resultTable, error) {
	if err := sqlite.prepareSources(); err != nil {
		return nil, err
	}
	runnable := slices.DeleteFunc(slices.Clone(workloads), func(w *workload) bool { return w.runScript == "" })
	outputs := make(map[*workload][]byte)
	return b.compareCompilers(runnable, compilers, func(w *workload, compiler string) (task, error) {
		exe := filepath.Join(b.tempDir, fmt.Sprint(w.name, slices.Index(compilers, compiler)))
		env := []string{"EXE=" + exe, "TEXT=" + sqlite.paths[0], "INPUTS=" + getInputPath("")}
		_, err := b.buildExecutable(w, compiler, exe)
		return func() (measurement, error) {
			m, err := b.measureCommand(b.tempDir, env, shell.BashCommand(w.runScript))
			if err != nil {
				return m, err
			}
			output, err := os.ReadFile(filepath.Join(b.tempDir, "stdout"))
			if expected, ok := outputs[w]; ok && !bytes.Equal(output, expected) {
				return m, fmt.Errorf("the output of %s differs when it is built by %s", w.name, compiler)
			}
			outputs[w] = output
			return m, err
		}, err
	})
}

// interfaceCommands groups equivalent commands: zcc's first, then those of other compilers.
var interfaceCommands = [][]string{
	{"zcc -E -o out", "gcc -E -o out", "clang -E -o out"},
	{"zcc -fsyntax-only", "gcc -fsyntax-only", "clang -fsyntax-only"},
	{"zcc -fsyntax-only -Wall -Wextra", "gcc -fsyntax-only -Wall -Wextra", "clang -fsyntax-only -Wall -Wextra"},
	{"zcc -fsyntax-only -T", "clang -fsyntax-only -Xclang -ast-dump"},
	{"zcc -fsyntax-only -T --dump-format=json", "clang -fsyntax-only -Xclang -ast-dump=json"},
	{"zcc -fsyntax-only -M", "clang -fsyntax-only -Xclang -fdump-record-layouts"},
	{"zcc -S -o out", "clang -S -o out"},
	{"zcc -c -o out", "zcc -c -MD -o out", "clang -c -MD -o out"},
	{"zcc -c -fintegrated-as -o out", "zcc -c -fintegrated-as -g -o out", "clang -c -g -o out"},
}

// benchmarkInterfaces measures each of zcc's output modes on small, large and unusual files.
func (b *bench) benchmarkInterfaces() error {
	for _, w := range []*workload{lua, sqlite} {
		if err := w.prepareSources(); err != nil {
			return err
		}
	}
	files := []string{getInputPath("hello.c"), filepath.Join(lua.dir, "src/lvm.c"), sqlite.paths[0], getInputPath("macros.c"), getInputPath("intrinsics.c")}
	columns := []string{"command"}
	for _, f := range files {
		columns = append(columns, filepath.Base(f))
	}
	printHeader("Each interface, in milliseconds", columns...)
	for _, commands := range interfaceCommands {
		if err := b.compareCommands(commands, files); err != nil {
			return err
		}
	}
	printHeader("Compiling and running, in milliseconds", columns[:2]...)
	return b.compareCommands([]string{"zcc -run", "zcc -fno-integrated-as -fuse-ld=bfd -run", "tcc -run"}, files[:1])
}

// compareCommands prints a row for each command, with its time on each file.
func (b *bench) compareCommands(commands, files []string) error {
	rows := make([][]string, len(commands))
	for _, file := range files {
		var tasks []task
		for _, command := range commands {
			tasks = append(tasks, func() (measurement, error) { return b.measureCompiler(command, b.tempDir, file) })
		}
		measurements, err := b.measureTasks(tasks)
		if err != nil {
			return err
		}
		for i, m := range measurements {
			rows[i] = append(rows[i], formatMilliseconds(m))
		}
	}
	for i, command := range commands {
		printRow(append([]string{"`" + strings.TrimSuffix(command, " -o out") + "`"}, rows[i]...)...)
	}
	return nil
}

// benchmarkConfigure measures one complete build of bash. tcc is excluded because, as root,
// it replaces /dev/null when a configure script passes that as the output file.
func (b *bench) benchmarkConfigure() error {
	if err := debian.InstallPackages("bison", "libncurses-dev"); err != nil {
		return err
	}
	source, err := debian.FetchSource("bash")
	if err != nil {
		return err
	}
	printHeader("Building bash at -O0, in milliseconds", "compiler", "`./configure`", "`make`")
	for _, compiler := range []string{"zcc", "gcc"} {
		cc, err := resolveCompiler(compiler)
		if err != nil {
			return err
		}
		if err := shell.RunScript(b.tempDir, `rm -rf bash; cp -a "$FROM" bash`, "FROM="+source); err != nil {
			return err
		}
		env := []string{"CC=" + cc[0], "CC_FOR_BUILD=" + cc[0], "CFLAGS=-O0"}
		cells := []string{"`" + compiler + "`"}
		for _, step := range []string{"./configure", fmt.Sprint("make -j", runtime.NumCPU())} {
			m, err := b.measureCommand(filepath.Join(b.tempDir, "bash"), env, shell.BashCommand(step))
			if err != nil {
				return err
			}
			cells = append(cells, formatMilliseconds(m))
		}
		printRow(cells...)
	}
	return nil
}
