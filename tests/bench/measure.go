package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"zcc/tests/internal/shell"
)

// A measurement is the time and memory that a task used. The zero value means that the task did not run.
type measurement struct {
	wallTime      time.Duration
	peakMegabytes int64 // the maximum resident set size of the largest process
}

func (m measurement) addMeasurement(other measurement) measurement {
	return measurement{m.wallTime + other.wallTime, max(m.peakMegabytes, other.peakMegabytes)}
}

// A task runs an operation once and measures it.
type task func() (measurement, error)

// measureCommand runs argv in dir, and redirects its stdout to the file "stdout" in b.tempDir.
func (b *bench) measureCommand(dir string, env, argv []string) (measurement, error) {
	stdout, err := os.Create(filepath.Join(b.tempDir, "stdout"))
	if err != nil {
		return measurement{}, err
	}
	defer stdout.Close()
	var stderr strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return measurement{}, fmt.Errorf("%s: %w: %s", strings.Join(argv, " "), err, shell.FindFirstError(stderr.String()))
	}
	return measurement{time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}, nil
}

// measureCompiler runs compiler, a command such as "zcc -O2", with args in dir.
func (b *bench) measureCompiler(compiler, dir string, args ...string) (measurement, error) {
	cc, err := resolveCompiler(compiler)
	if err != nil {
		return measurement{}, err
	}
	return b.measureCommand(dir, nil, append(cc, args...))
}

// resolveCompiler converts a compiler's label in the result tables to an argv.
func resolveCompiler(compiler string) ([]string, error) {
	if strings.HasPrefix(compiler, "zcc") {
		compiler = "bin/" + compiler
	} else if options, ok := strings.CutPrefix(compiler, "clang"); ok {
		compiler = "clang-19" + options
	}
	return shell.ResolveCompiler(compiler)
}

// taskTimeBudget is the cumulative run time after which a task is not repeated.
const taskTimeBudget = 10 * time.Second

// measureTasks runs the tasks round-robin, so that system noise affects all of them
// equally, and returns the fastest measurement of each.
func (b *bench) measureTasks(tasks []task) ([]measurement, error) {
	fastest, elapsed := make([]measurement, len(tasks)), make([]time.Duration, len(tasks))
	for round := range b.roundCount {
		for i, t := range tasks {
			if elapsed[i] > taskTimeBudget {
				continue
			}
			m, err := t()
			if err != nil {
				return nil, err
			}
			if elapsed[i] += m.wallTime; round == 0 || m.wallTime < fastest[i].wallTime {
				fastest[i] = m
			}
		}
	}
	return fastest, nil
}

// A resultTable holds measurements, with a row for each workload and a column for each compiler.
type resultTable struct {
	compilers     []string
	workloadNames []string
	rows          [][]measurement
}

// compareCompilers measures the task that createTask returns for each workload and compiler.
func (b *bench) compareCompilers(workloads []*workload, compilers []string, createTask func(*workload, string) (task, error)) (*resultTable, error) {
	if len(workloads) == 0 {
		return nil, errors.New("none of the selected workloads applies to this section")
	}
	table := &resultTable{compilers: compilers}
	for _, w := range workloads {
		tasks := make([]task, len(compilers))
		for i, compiler := range compilers {
			var err error
			if tasks[i], err = createTask(w, compiler); err != nil {
				return nil, err
			}
		}
		row, err := b.measureTasks(tasks)
		if err != nil {
			return nil, err
		}
		table.workloadNames, table.rows = append(table.workloadNames, w.name), append(table.rows, row)
	}
	return table, nil
}

// computeMeanRatio returns the geometric mean, over the rows, of the time in column divided by the time in base.
func (table *resultTable) computeMeanRatio(column, base int) float64 {
	sum := 0.0
	for _, row := range table.rows {
		sum += math.Log(float64(row[column].wallTime) / float64(row[base].wallTime))
	}
	return math.Exp(sum / float64(len(table.rows)))
}
