package compile

import (
	"fmt"
	"io"
	"runtime"
	"time"

	"zcc/codegen/opt"
	"zcc/lex"
)

// A stage is a part of the compiler whose cost -ftime-report shows.
type stage uint8

const (
	stageParse stage = iota
	stageLower
	stageOptimize
	stageSelect
	stageEmit
	stageCount
)

var stageNames = [stageCount]string{
	"preprocess, parse and check", "lower to IR", "optimize", "select and allocate", "emit",
}

// A stageTimer attributes time and allocation to the current stage. All stages must run on one goroutine. A
// nil stageTimer does nothing.
type stageTimer struct {
	currentStage        stage
	startTime           time.Time
	startAllocatedBytes uint64
	stageDurations      [stageCount]time.Duration
	stageAllocatedBytes [stageCount]uint64
	passTimes           []opt.PassTime
}

func newStageTimer() *stageTimer {
	return &stageTimer{startAllocatedBytes: readAllocatedBytes(), startTime: time.Now()}
}

// enterStage makes s the current stage, and returns the previous one.
func (w *stageTimer) enterStage(s stage) stage {
	if w == nil {
		return s
	}
	return w.switchStage(s)
}

func (w *stageTimer) switchStage(s stage) (previous stage) {
	previous, w.currentStage = w.currentStage, s
	w.stageDurations[previous] += time.Since(w.startTime)
	allocated := readAllocatedBytes()
	w.stageAllocatedBytes[previous] += allocated - w.startAllocatedBytes
	w.startAllocatedBytes, w.startTime = allocated, time.Now()
	return previous
}

func readAllocatedBytes() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

func (w *stageTimer) writeReport(out io.Writer, path string, names *lex.Table) {
	w.switchStage(stageParse)
	convertToMilliseconds := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	fmt.Fprintf(out, "%s, on one thread:\n%-30s %10s %14s\n", path, "", "ms", "kB allocated")
	var total time.Duration
	var bytes uint64
	for s, name := range stageNames {
		fmt.Fprintf(out, "  %-28s %10.2f %14d\n", name, convertToMilliseconds(w.stageDurations[s]), w.stageAllocatedBytes[s]>>10)
		total, bytes = total+w.stageDurations[s], bytes+w.stageAllocatedBytes[s]
		if stage(s) == stageOptimize {
			for _, p := range w.passTimes {
				fmt.Fprintf(out, "    %-26s %10.2f\n", p.Name, convertToMilliseconds(p.Duration))
			}
		}
	}
	fmt.Fprintf(out, "  %-28s %10.2f %14d\n", "total", convertToMilliseconds(total), bytes>>10)
	fmt.Fprintf(out, "identifier table: %d names, %d searches, %d collisions\n", names.Len(), names.LookupCount, names.CollisionCount)
}
