package explicit

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"bmc/engine"
	"bmc/internal/bitset"
)

const (
	// A large level is divided into about this many batches, of at most this many states.
	batchesPerLevel = 256
	// Further workers start only in a search that has run for minParallelAge, and only for minParallelWork of work.
	minParallelAge, minParallelWork = time.Millisecond, 150 * time.Microsecond
)

// phase is one of the two functions that a worker applies to each level.
type phase struct {
	getFunction   func(*Worker) func(*Batch) error
	emitsStates   bool
	lastBatchTime time.Duration
}

// pass applies one phase to every state of the frontier.
type pass struct {
	*Search
	*phase
	batchSize, batchCount int
	minFlushSize          int
	// omitsTargets is true if the emitted states go to Worker.CheckTargets, and are not stored.
	omitsTargets bool
	nextBatch    atomic.Int64

	isStopped, isAborted atomic.Bool
	// dropped holds the indices from Batch.Drop. It is nil except in the check phase.
	dropped bitset.Set[int]

	mu sync.Mutex
	// The best failures from Batch.Fail, Batch.FailStep and Batch.Abort.
	stateFailure, stepFailure, abortFailure *pendingFailure
}

// workerSlot is a worker with its batch. The first one runs on the goroutine that called Search.Step.
type workerSlot struct {
	batch     Batch
	isRunning atomic.Bool
}

func (s *Search) newPass(phase *phase) *pass {
	batchSize := min(max(s.space.MinBatchSize, 1, min(s.frontier.len()/batchesPerLevel, batchesPerLevel)), maxBatchSize)
	return &pass{Search: s, phase: phase, minFlushSize: s.space.MinFlushSize, batchSize: batchSize, batchCount: (s.frontier.len() + batchSize - 1) / batchSize}
}

// ensureWorkers creates workers until there are at least count.
func (s *Search) ensureWorkers(count int) error {
	for len(s.workers) < count {
		worker, err := s.space.NewWorker()
		if err != nil {
			return err
		}
		s.workers = append(s.workers, &workerSlot{batch: Batch{worker: worker, inserter: s.visited.NewInserter(), width: s.space.Width}})
	}
	return nil
}

// run processes all batches, and returns when every worker has stopped.
func (p *pass) run() error {
	var group errgroup.Group
	// The other workers use the search's memory, so even a panic must wait for them.
	err := engine.RunAndRecover(func() error { return p.runFirstWorker(&group) })
	if err != nil {
		p.isStopped.Store(true)
	}
	return cmp.Or(err, group.Wait())
}

func (p *pass) runFirstWorker(group *errgroup.Group) error {
	for {
		if err := p.task.WaitUntilRunnable(p.ctx); err != nil {
			return err
		}
		if err := p.startWorkers(group); err != nil {
			return err
		}
		start := time.Now()
		if hasBatch, err := p.processBatch(&p.workers[0].batch); !hasBatch || err != nil {
			return err
		}
		p.lastBatchTime = time.Since(start)
	}
}

// startWorkers starts as many further workers as the task allows and the remaining work justifies. Each stops when the
// task no longer allows it.
func (p *pass) startWorkers(group *errgroup.Group) error {
	remaining := p.batchCount - int(p.nextBatch.Load())
	if remaining < 2 || time.Duration(remaining)*p.lastBatchTime < minParallelWork || time.Since(p.startTime) < minParallelAge {
		return nil
	}
	workerCount := min(p.task.AllowedWorkers(), remaining)
	if err := p.ensureWorkers(workerCount); err != nil {
		return err
	}
	for i := 1; i < workerCount; i++ {
		if slot := p.workers[i]; slot.isRunning.CompareAndSwap(false, true) {
			group.Go(func() error { return p.runFurtherWorker(slot, i) })
		}
	}
	return nil
}

func (p *pass) runFurtherWorker(slot *workerSlot, index int) error {
	defer slot.isRunning.Store(false)
	err := engine.RunAndRecover(func() error {
		for index < p.task.AllowedWorkers() && p.ctx.Err() == nil {
			if hasBatch, err := p.processBatch(&slot.batch); !hasBatch || err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		p.isStopped.Store(true)
	}
	return err
}

// processBatch processes the next batch in b, and reports whether there was one.
func (p *pass) processBatch(b *Batch) (hasBatch bool, err error) {
	number := int(p.nextBatch.Add(1)) - 1
	if number >= p.batchCount || p.isStopped.Load() {
		return false, nil
	}
	// The value store grows without reservations, so the limit is also tested when no state is inserted.
	if err := cmp.Or(p.task.Memory.Reserve(0), b.load(p, number)); err != nil {
		return false, err
	}
	err = p.getFunction(&b.worker)(b)
	b.flush()
	if err := cmp.Or(b.err, err); err != nil {
		return false, err
	}
	if p.emitsStates {
		if err := b.inserter.FinishBatch(b.pending.Sequence); err != nil {
			return false, err
		}
		p.reportProgress(float64(number) / float64(p.batchCount))
	}
	if b.stateFailure != nil || b.stepFailure != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stateFailure, p.stepFailure = selectFailure(p.stateFailure, b.stateFailure), selectFailure(p.stepFailure, b.stepFailure)
	}
	return true, nil
}
