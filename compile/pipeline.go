// A worker pool with a reorder buffer: tasks run out of order in batches, and retire in order.

package compile

import "sync"

// A pipeline runs tasks on several threads, and retires them in submission order. One goroutine submits tasks.
// It runs a batch itself when the queue is full, which bounds the work in flight. If all tasks fit in one
// batch, it runs them all and starts no thread.
type pipeline[T any] struct {
	runTask    func(worker int, task *T) // worker 0 is the submitting goroutine
	retireTask func(task *T)             // called by one goroutine at a time

	workerCount int
	openBatch   *batch[T]      // the batch being filled
	batchQueue  chan *batch[T] // nil until the other workers start
	workerGroup sync.WaitGroup

	mu              sync.Mutex
	inFlightBatches []*batch[T] // in submission order
	freeBatches     []*batch[T]
	isRetiring      bool
}

// A batch groups enough tasks to amortize a thread wakeup.
type batch[T any] struct {
	tasks      []T // retired tasks are reused with their buffers
	weight     int
	isComplete bool
}

const (
	// batchWeight is a batch's size in IR instructions: some tens of microseconds of work.
	batchWeight = 250

	batchesPerWorker = 64
)

// allocateTask returns the next task, to be filled in before submitTask. It may hold stale data from a retired
// task.
func (p *pipeline[T]) allocateTask() *T {
	if p.openBatch == nil {
		p.openBatch = p.allocateBatch()
	}
	b := p.openBatch
	if n := len(b.tasks); n < cap(b.tasks) {
		b.tasks = b.tasks[:n+1]
	} else {
		b.tasks = append(b.tasks, *new(T))
	}
	return &b.tasks[len(b.tasks)-1]
}

// submitTask submits the task that allocateTask returned.
func (p *pipeline[T]) submitTask(weight int) {
	if p.openBatch.weight += weight; p.workerCount > 1 && p.openBatch.weight < batchWeight {
		return
	}
	b := p.closeBatch()
	if p.batchQueue == nil && p.workerCount > 1 {
		p.startWorkers()
	}
	select {
	case p.batchQueue <- b:
	default:
		p.processBatch(0, b)
	}
}

// waitForTasks returns once every task has been retired. More may be submitted afterwards.
func (p *pipeline[T]) waitForTasks() {
	if p.openBatch != nil {
		p.processBatch(0, p.closeBatch())
	}
	if p.batchQueue == nil {
		return
	}
	close(p.batchQueue)
	for b := range p.batchQueue {
		p.processBatch(0, b)
	}
	p.workerGroup.Wait()
	p.batchQueue = nil
}

func (p *pipeline[T]) startWorkers() {
	queue := make(chan *batch[T], (p.workerCount-1)*batchesPerWorker)
	p.batchQueue = queue
	for worker := 1; worker < p.workerCount; worker++ {
		p.workerGroup.Go(func() {
			for b := range queue {
				p.processBatch(worker, b)
			}
		})
	}
}

func (p *pipeline[T]) allocateBatch() *batch[T] {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := len(p.freeBatches)
	if n == 0 {
		return new(batch[T])
	}
	b := p.freeBatches[n-1]
	p.freeBatches = p.freeBatches[:n-1]
	return b
}

// closeBatch closes the open batch, and appends it to inFlightBatches.
func (p *pipeline[T]) closeBatch() *batch[T] {
	b := p.openBatch
	p.openBatch = nil
	p.mu.Lock()
	p.inFlightBatches = append(p.inFlightBatches, b)
	p.mu.Unlock()
	return b
}

// processBatch runs b, then retires the completed batches at the head of inFlightBatches. Retiring can block on
// output, so a worker that is already retiring also retires the other workers' batches.
func (p *pipeline[T]) processBatch(worker int, b *batch[T]) {
	for i := range b.tasks {
		p.runTask(worker, &b.tasks[i])
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	b.isComplete = true
	if p.isRetiring {
		return
	}
	p.isRetiring = true
	for len(p.inFlightBatches) > 0 && p.inFlightBatches[0].isComplete {
		first := p.inFlightBatches[0]
		p.inFlightBatches = p.inFlightBatches[:copy(p.inFlightBatches, p.inFlightBatches[1:])]
		p.mu.Unlock()
		for i := range first.tasks {
			p.retireTask(&first.tasks[i])
		}
		*first = batch[T]{tasks: first.tasks[:0]}
		p.mu.Lock()
		p.freeBatches = append(p.freeBatches, first)
	}
	p.isRetiring = false
}
