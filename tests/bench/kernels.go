package main

import (
	"fmt"
	"path/filepath"
)

// kernelPasses are the passes that have a kernel in inputs/kernels.c.
var kernelPasses = []string{"function-attrs", "scalar-promotion", "sink", "loop-idiom", "tail-recursion", "if-convert", "memcombine"}

// benchmarkKernels measures the run time of each kernel with and without its pass.
func (b *bench) benchmarkKernels() error {
	printHeader("Run time of each pass's kernel, in milliseconds", "pass", "with", "without", "`gcc -O2`")
	for _, pass := range kernelPasses {
		var tasks []task
		for i, compiler := range []string{"zcc -O2", "zcc -O2 --disable-pass=" + pass, "gcc -O2"} {
			exe := filepath.Join(b.tempDir, fmt.Sprint("kernels", i))
			if _, err := b.measureCompiler(compiler, b.tempDir, getInputPath("kernels.c"), "-o", exe); err != nil {
				return err
			}
			tasks = append(tasks, func() (measurement, error) { return b.measureCommand(b.tempDir, nil, []string{exe, pass}) })
		}
		measurements, err := b.measureTasks(tasks)
		if err != nil {
			return err
		}
		printRow("`"+pass+"`", formatMilliseconds(measurements[0]), formatMilliseconds(measurements[1]), formatMilliseconds(measurements[2]))
	}
	return nil
}
