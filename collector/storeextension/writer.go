package storeextension

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

const (
	// batchRuns share one transaction, and so one sync of the disk.
	batchRuns = 256
	// restTime after a write lets runs gather under load, and delays none when it is quiet.
	restTime      = 100 * time.Millisecond
	maxRetryDelay = 10 * time.Second
	pruneInterval = time.Minute
)

// ConsumeRun queues a run and never waits, so that a bad disk stops neither scoring nor metrics.
func (e *storeExtension) ConsumeRun(_ context.Context, doc *scoring.Document) error {
	if !e.enqueue(doc) {
		health.StoreQueueFull.Add(1)
		err := fmt.Errorf("the run was not stored: %d MiB of runs already wait for %s", e.config.QueueMiB, e.store.Path())
		e.report(doc, err)
		return err
	}
	select {
	case e.wake <- struct{}{}:
	default:
	}
	return nil
}

func (e *storeExtension) enqueue(doc *scoring.Document) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed || e.bytes>>20 >= e.config.QueueMiB {
		return false
	}
	e.waiting = append(e.waiting, doc)
	e.bytes += size(doc)
	health.UnstoredRuns.Add(1)
	return true
}

// size estimates a document's memory.
func size(doc *scoring.Document) int {
	const fixed = 1024
	bytes := 2*fixed + len(doc.Output) + len(doc.World)
	for i := range doc.Steps {
		s := &doc.Steps[i]
		bytes += fixed + len(s.Text) + len(s.Reasoning) + 2*len(s.Arguments) + len(s.Result)
		for _, m := range s.Input {
			bytes += len(m.Text)
		}
	}
	for _, m := range doc.Context {
		bytes += fixed + len(m.Text)
	}
	for _, file := range doc.Files {
		bytes += len(file.Content)
	}
	return bytes
}

func (e *storeExtension) write(ctx context.Context) {
	pruning := time.NewTicker(pruneInterval)
	defer pruning.Stop()
	for delay := restTime; ; {
		if delay == restTime {
			select {
			case <-ctx.Done():
				return
			case <-e.wake:
			case <-pruning.C:
			}
		}
		if e.lastError = e.drain(context.WithoutCancel(ctx)); e.lastError != nil {
			delay = min(2*delay, maxRetryDelay)
			e.logger.Error("Runs cannot be stored; they wait in memory, and traffic and scoring go on", zap.Error(e.lastError), zap.Duration("retry_in", delay))
		} else {
			delay = restTime
		}
		e.prune(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

// drain saves the runs that wait now. After an error they still wait.
func (e *storeExtension) drain(ctx context.Context) error {
	for docs := e.pending(); len(docs) > 0; {
		batch := docs[:min(len(docs), batchRuns)]
		docs = docs[len(batch):]
		err := e.store.Save(ctx, batch...)
		if err != nil && !errors.Is(err, store.ErrInvalid) {
			return err
		}
		for _, doc := range batch {
			var own error
			if err != nil { // saving again is harmless, and shows which run is at fault
				own = e.store.Save(ctx, doc)
			}
			e.settle(doc, own)
		}
	}
	return nil
}

func (e *storeExtension) pending() []*scoring.Document {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.waiting
}

// settle takes the run at the head of the queue off it.
func (e *storeExtension) settle(doc *scoring.Document, err error) {
	e.mu.Lock()
	e.waiting[0] = nil
	e.waiting = e.waiting[1:]
	e.bytes -= size(doc)
	e.mu.Unlock()
	health.UnstoredRuns.Add(-1)
	if err != nil {
		health.StoreFailed.Add(1)
		e.logger.Error("A run was not stored", zap.String("run", doc.ID), zap.Error(err))
	}
	e.report(doc, err)
}

func (e *storeExtension) report(doc *scoring.Document, err error) {
	if e.hooks.OnRun != nil {
		e.hooks.OnRun(doc, err)
	}
}

func (e *storeExtension) prune(ctx context.Context) {
	if time.Since(e.lastPrune) < pruneInterval/2 {
		return
	}
	pruned, err := e.store.Prune(ctx, store.Retention(e.config.Retention))
	if ctx.Err() != nil {
		return // cut short by the shutdown, which tries again
	}
	e.lastPrune = time.Now()
	if err != nil {
		e.logger.Warn("Old runs could not be deleted", zap.Error(err))
	} else if pruned.OverSize {
		e.logger.Warn("Evaluations, pinned and reviewed runs alone exceed retention.max_size_mb, so no other run is kept; " +
			"raise it, or run 'wirescore prune --evaluations'")
	}
}
