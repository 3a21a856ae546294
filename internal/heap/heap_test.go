package heap

import (
	"runtime"
	"testing"
	"time"
)

func TestGCIsDeferredWhileHeapIsSmall(t *testing.T) {
	Prepare(true)
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.NextGC < minHeapGoal-chunkSize || stats.HeapIdle < largePremapSize-chunkSize {
		t.Errorf("the next collection is at %d bytes, and %d are mapped and free", stats.NextGC, stats.HeapIdle)
	}
	liveBytes := make([]byte, minHeapGoal)
	for round := 0; readMetric("/gc/gogc:percent") != 100; round++ {
		if round == 1000 {
			t.Fatalf("GOGC is still %d with a large heap", readMetric("/gc/gogc:percent"))
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	runtime.KeepAlive(liveBytes)
}
