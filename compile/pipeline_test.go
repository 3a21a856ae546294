package compile

import (
	"runtime"
	"testing"
)

func TestConcurrentPipelinePreservesOrder(t *testing.T) {
	type task struct{ in, out int }
	for _, workers := range []int{1, 2, 8} {
		retiredCount := 0
		p := pipeline[task]{
			workerCount: workers,
			runTask: func(_ int, t *task) {
				for range t.in % 5 {
					runtime.Gosched()
				}
				t.out = -t.in
			},
			retireTask: func(task *task) {
				if task.out != -retiredCount {
					t.Errorf("%d workers: task %d retired at index %d", workers, -task.out, retiredCount)
				}
				retiredCount++
			},
		}
		for i := range 2000 {
			p.allocateTask().in = i
			p.submitTask(i % 7 * batchWeight / 10)
			if i%500 == 499 {
				if p.waitForTasks(); retiredCount != i+1 {
					t.Fatalf("%d workers: %d of %d tasks retired", workers, retiredCount, i+1)
				}
			}
		}
	}
}
