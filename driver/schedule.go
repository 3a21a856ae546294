package driver

import (
	"bytes"
	"cmp"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
)

// runJobs runs every job, even after one has failed, and prints their
// output in input order.
func (s *invocation) runJobs(jobs []*job) error {
	threads := cmp.Or(s.maxThreads, runtime.GOMAXPROCS(0))
	if threads < runtime.GOMAXPROCS(0) && len(jobs) > 1 {
		runtime.GOMAXPROCS(threads) // for jobs that start worker goroutines
	}
	status := exitSuccess
	if len(jobs) == 1 || threads == 1 || hasOutputConflict(jobs) {
		for _, j := range jobs {
			j.stdout, j.stderr, j.workerCount = os.Stdout, os.Stderr, threads
			status = max(status, reportError(j.stderr, j.runStages()))
		}
	} else {
		status = s.runParallel(jobs, threads)
	}
	if status != exitSuccess {
		return exitStatusError(status)
	}
	return nil
}

// hasOutputConflict reports whether two jobs write one file, as a/x.c and b/x.c do
// under -c. They must then run in order.
func hasOutputConflict(jobs []*job) bool {
	seen := make(map[string]bool)
	for _, j := range jobs {
		for _, path := range j.getOutputPaths() {
			if seen[path] && path != stdioPath {
				return true
			}
			seen[path] = true
		}
	}
	return false
}

// A capturedOutput buffers a job's stdout and stderr until the preceding jobs have finished.
type capturedOutput struct {
	stdout, stderr bytes.Buffer
	status         chan int
}

// runParallel starts the largest jobs first, so that the threads finish together.
func (s *invocation) runParallel(jobs []*job, threads int) (status int) {
	captures := make([]capturedOutput, len(jobs))
	order := make([]int, len(jobs))
	for i, j := range jobs {
		t := &captures[i]
		order[i], t.status = i, make(chan int, 1)
		j.stdout, j.stderr, j.workerCount = &t.stdout, &t.stderr, 1
		if 2*j.size*int64(threads) > s.sourceBytes {
			j.workerCount = threads // it may be the last to finish
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(jobs[b].size, jobs[a].size) })
	var startedCount atomic.Int64
	for range min(threads, len(jobs)) {
		// A goroutine for each job would have to grow a parser's stack again.
		go func() {
			for n := startedCount.Add(1); n <= int64(len(jobs)); n = startedCount.Add(1) {
				i := order[n-1]
				captures[i].status <- reportError(jobs[i].stderr, jobs[i].runStages())
			}
		}()
	}
	for i := range captures {
		t := &captures[i]
		status = max(status, <-t.status)
		t.stderr.WriteTo(os.Stderr)
		_, err := t.stdout.WriteTo(os.Stdout)
		status = max(status, reportError(os.Stderr, wrapWriteError("standard output", err)))
		*t = capturedOutput{}
	}
	return status
}
