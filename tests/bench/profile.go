package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"

	"zcc/driver"
)

// profileConfigurations lists the compiler options to profile. The round counts
// give each configuration a similar share of the samples.
var profileConfigurations = []struct {
	flags  string
	rounds int
}{
	{"-O0 -c -fintegrated-as", 12},
	{"-O0 -S", 6},
	{"-O0 -g -Wall -c -fintegrated-as", 3},
	{"-O2 -S", 3},
	{"-E", 3},
}

// writeProfile writes a CPU profile of zcc compiling the workloads to path. The driver
// runs in this process, so that the zcc command need not link the profiler.
func (b *bench) writeProfile(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := pprof.StartCPUProfile(f); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	for _, w := range b.workloads {
		if err := os.Chdir(w.dir); err != nil {
			return err
		}
		for _, configuration := range profileConfigurations {
			for i := range configuration.rounds * len(w.paths) {
				args := w.buildArgs(append(strings.Fields(configuration.flags), w.paths[i%len(w.paths)], "-o", filepath.Join(b.tempDir, "out"))...)
				if err := runDriver(args); err != nil {
					return err
				}
			}
		}
		// Compiling several files in one command shares their headers, which is a separate code path.
		for range 6 {
			if err := runDriver(w.buildArgs(append([]string{"-fsyntax-only"}, w.paths...)...)); err != nil {
				return err
			}
		}
	}
	return nil
}

func runDriver(args []string) error {
	if driver.Main(args) != 0 {
		return fmt.Errorf("zcc %s failed", strings.Join(args, " "))
	}
	return nil
}
