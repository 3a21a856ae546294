// Bench compares the speed of zcc with that of tcc, gcc and clang, and prints Markdown tables.
//
// Usage, from the repository's root directory:
//
//	bench [-only lua,zlib] [-rounds 5] [section...]
//	bench -profile FILE
//
// The sections are compile, build, run, loops, interfaces and configure, and also
// passes, kernels and scaling, which run only when named.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"zcc/tests/internal/debian"
)

// A bench holds the configuration shared by all sections.
type bench struct {
	workloads     []*workload
	loopWorkloads []*workload // only for the section "loops"
	roundCount    int
	tempDir       string // for objects and executables
}

var sections = map[string]func(*bench) error{
	"compile":    (*bench).benchmarkCompile,
	"build":      (*bench).benchmarkBuild,
	"run":        (*bench).benchmarkRun,
	"loops":      (*bench).benchmarkLoops,
	"interfaces": (*bench).benchmarkInterfaces,
	"configure":  (*bench).benchmarkConfigure,
	"passes":     (*bench).benchmarkPasses,
	"kernels":    (*bench).benchmarkKernels,
	"scaling":    (*bench).benchmarkScaling,
}

func main() {
	log.SetFlags(0)
	workloadFilter := flag.String("only", "", "use only these `workloads`, separated by commas")
	rounds := flag.Int("rounds", 5, "report the minimum time of `n` rounds")
	profile := flag.String("profile", "", "write a CPU profile of zcc to `file` instead of benchmarking")
	flag.Parse()

	if *rounds < 1 {
		log.Fatal("-rounds must be at least 1")
	}
	selected, err := selectWorkloads(*workloadFilter)
	if err != nil {
		log.Fatal(err)
	}
	b := &bench{roundCount: *rounds}
	for _, w := range selected {
		if slices.Contains(loopWorkloads, w) {
			b.loopWorkloads = append(b.loopWorkloads, w)
		} else {
			b.workloads = append(b.workloads, w)
		}
	}
	if err := b.runSections(flag.Args(), *profile); err != nil {
		log.Fatal(err)
	}
}

// selectWorkloads returns the workloads in the comma-separated list names, or all if names is empty.
func selectWorkloads(names string) ([]*workload, error) {
	all := slices.Concat(workloads, loopWorkloads)
	if names == "" {
		return all, nil
	}
	var selected []*workload
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(all, func(w *workload) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown workload %q", name)
		}
		selected = append(selected, all[i])
	}
	return selected, nil
}

func (b *bench) runSections(names []string, profile string) (err error) {
	if len(names) == 0 {
		names = []string{"compile", "build", "run", "interfaces", "configure"}
		if len(b.loopWorkloads) > 0 {
			names = append(names, "loops")
		}
	}
	for _, name := range names {
		if sections[name] == nil {
			return fmt.Errorf("unknown section %q", name)
		}
	}
	for _, w := range b.workloads {
		if err := w.prepareSources(); err != nil {
			return err
		}
	}
	if b.tempDir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.tempDir)
	if profile != "" {
		return b.writeProfile(profile)
	}
	if err := debian.InstallPackages("tcc", "gcc", "clang-19"); err != nil {
		return err
	}
	for _, name := range names {
		if err := sections[name](b); err != nil {
			return err
		}
	}
	return nil
}
