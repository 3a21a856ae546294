package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
)

// An inputPattern describes machine-generated source with one very long construct: a prefix,
// size repetitions of an item, and a suffix.
type inputPattern struct {
	name                       string
	size                       int
	prefix, itemFormat, suffix string // itemFormat takes the item's index
}

var inputPatterns = []inputPattern{
	{"initialiser", 5_000_000, "int a[] = {", "%d,", "};"},
	{"`else if`", 10_000, "int g(int); int f(int x) {", "if (x == 3 * %[1]d) return g(%[1]d); else\n", "return 0; }"},
	{"sum", 20_000, "int f(int *p) { return 0", "+ p[%d]", "; }"},
	{"cases", 50_000, "int g(int); int f(int x) { switch (x) {", "case 3 * %[1]d: x = g(%[1]d); break;\n", "} return x + 1; }"},
	{"globals", 100_000, "", "int g%[1]d = %[1]d;\n", ""},
}

// writeSource streams the source to path, because a child process inherits its parent's
// maximum resident set size.
func (s inputPattern) writeSource(path string, size int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	w.WriteString(s.prefix)
	for i := range size {
		fmt.Fprintf(w, s.itemFormat, i)
	}
	w.WriteString(s.suffix)
	return w.Flush()
}

// benchmarkScaling measures how time and memory grow when each input is ten times as large.
func (b *bench) benchmarkScaling() error {
	commands := []string{"zcc -O0", "zcc -O2", "zcc -O0 -fintegrated-as", "zcc -O2 -fintegrated-as"}
	columns := []string{"input", "size"}
	for _, command := range commands {
		columns = append(columns, "`"+command+"`")
	}
	printHeader("Milliseconds, then the growth factors of time and memory at ten times the size", append(columns, "`as` alone")...)
	small, large := filepath.Join(b.tempDir, "small"), filepath.Join(b.tempDir, "large")
	for _, s := range inputPatterns {
		for path, size := range map[string]int{small: s.size, large: 10 * s.size} {
			if err := s.writeSource(path+".c", size); err != nil {
				return err
			}
			if _, err := b.measureCompiler("zcc -S", b.tempDir, path+".c"); err != nil {
				return err
			}
		}
		cells := []string{s.name, fmt.Sprint(s.size)}
		for _, command := range commands {
			formattedCell, err := b.measureGrowth(command+" -c", small+".c", large+".c")
			if err != nil {
				return err
			}
			cells = append(cells, formattedCell)
		}
		formattedCell, err := b.measureGrowth("as", small+".s", large+".s")
		if err != nil {
			return err
		}
		printRow(append(cells, formattedCell)...)
	}
	return nil
}

func (b *bench) measureGrowth(command, small, large string) (string, error) {
	createTask := func(path string) task {
		return func() (measurement, error) { return b.measureCompiler(command, b.tempDir, path) }
	}
	measurements, err := b.measureTasks([]task{createTask(small), createTask(large)})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, ×%.1f, ×%.1f", formatMilliseconds(measurements[0]),
		float64(measurements[1].wallTime)/float64(measurements[0].wallTime), float64(measurements[1].peakMegabytes)/float64(measurements[0].peakMegabytes)), nil
}
