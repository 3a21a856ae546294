// Package heap tunes Go's heap for a process that runs for milliseconds.
//
// Two costs would otherwise take a quarter of a compilation: garbage collection
// of a heap that is nearly all live, and a page fault for every new 4 KB. This
// package defers collection while the heap is small, and backs the heap with
// transparent huge pages.
//
// Go maps its heap one chunk at a time, which discards any earlier madvise, and
// touches each chunk immediately, after which madvise is too late. This package
// therefore makes the runtime map memory without touching it, and calls madvise
// on that. Only performance depends on this allocator behavior.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	chunkSize = 4 << 20 // the granularity at which Go maps its heap
	pageSize  = 8 << 10 // the allocator's page size

	minHeapGoal        = 64 << 20 // the heap size below which there is no collection
	defaultMinHeapGoal = 4 << 20  // Go's default for that size, at GOGC=100

	// The sizes that are pre-mapped. Each megabyte has a small setup cost.
	smallPremapSize = 16 << 20
	largePremapSize = minHeapGoal

	parserStackSize = 128 << 10
)

// Prepare tunes the heap for a compilation. isLargeWorkload selects a larger pre-mapped
// region.
func Prepare(isLargeWorkload bool) {
	debug.SetGCPercent(computeGCPercent(0))
	start := skipToNextChunk()
	installGCHook(start)
	adviseHugePages(start, chunkSize) // before anything is allocated there
	if isLargeWorkload {
		premapHeap(1, allocateLargeStack)
		adviseHugePages(start, largePremapSize)
	} else {
		premapHeap(1, allocateSmallStack)
		adviseHugePages(start, smallPremapSize)
	}

	// Grow the stack in one step; repeated doubling would copy a deep stack
	// several times.
	growStack[[parserStackSize * 3 / 8]byte](nil)
}

// premapHeap makes n goroutines hold a large stack simultaneously. A stack
// returns to the free heap as soon as its goroutine exits, whereas an object
// would need a collection.
func premapHeap(n int, allocateStack func()) {
	var allocated, exited sync.WaitGroup
	allocated.Add(n)
	for range n {
		exited.Go(func() {
			allocateStack()
			allocated.Done()
			allocated.Wait()
		})
	}
	exited.Wait()
}

func allocateSmallStack() { growStack[[smallPremapSize * 3 / 8]byte](nil) }
func allocateLargeStack() { growStack[[largePremapSize * 3 / 8]byte](nil) }

func adviseHugePages(start, size uintptr) {
	unix.RawSyscall(unix.SYS_MADVISE, start, size, unix.MADV_HUGEPAGE)
}

// computeGCPercent returns the GOGC value that sets the heap goal to twice
// liveBytes, but at least minHeapGoal.
func computeGCPercent(liveBytes uintptr) int {
	return max(100, int(100*minHeapGoal/max(liveBytes, defaultMinHeapGoal))-100)
}

// installGCHook makes each collection set the next heap goal and pre-map the
// memory needed to reach it.
func installGCHook(start uintptr) {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		liveBytes := readMetric("/gc/heap/live:bytes")
		debug.SetGCPercent(computeGCPercent(liveBytes))
		installGCHook(start)
		if _, isLimited := getAddressSpaceLimit(); 2*liveBytes > minHeapGoal && !isLimited {
			premapHeap(int(liveBytes/largePremapSize)+1, allocateLargeStack)
			adviseHugePages(start, readMetric("/memory/classes/total:bytes"))
		}
	}, struct{}{})
}

func readMetric(metric string) uintptr {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return uintptr(sample[0].Value.Uint64())
}

// skipToNextChunk exhausts the current chunk without touching it, and returns
// the address of the next.
func skipToNextChunk() (next uintptr) {
	const (
		minUncachedSize = 16 * pageSize // objects of this size or more come directly from the end of the heap
		minCachedSize   = 5 * pageSize  // the smallest size that is not a small object
		pageCacheSize   = 64 * pageSize // the size of a per-thread page cache
	)
	end := allocateGarbage(minUncachedSize) + minUncachedSize
	next = (end + chunkSize) &^ (chunkSize - 1)
	allocateGarbage(max(next-end+pageSize, minUncachedSize))
	for range pageCacheSize/minCachedSize + 1 {
		if allocateGarbage(minCachedSize) >= next {
			break
		}
	}
	return next
}

// allocateGarbage returns the address of a new, unreferenced object.
//
//go:noinline
func allocateGarbage(size uintptr) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
}

// growStack forces a stack with space for two values of type T, which the
// runtime rounds up to a power of two. It touches only the ends of that space.
//
//go:noinline
func growStack[T any](alwaysNil *T) {
	if alwaysNil != nil {
		consumeValue(*alwaysNil)
	}
}

//go:noinline
func consumeValue[T any](T) {}
