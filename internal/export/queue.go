// Package export sends the proxy's spans to a Collector in another process.
package export

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

const (
	// batchBytes keeps a request well under gRPC's default limit of 4 MiB.
	batchBytes = 1 << 20
	// spanOverhead and attributeOverhead stand for what a span holds besides its text.
	spanOverhead      = 256
	attributeOverhead = 64
)

// Stats count spans since the queue started.
type Stats struct {
	Exported, Dropped int64
	QueuedBytes       int
}

// Queue is a span processor that never blocks. Unlike the SDK's batcher it is
// bounded in bytes, since one span can hold a whole document, and it counts its drops.
type Queue struct {
	exporter sdktrace.SpanExporter
	maxBytes int
	logger   *slog.Logger

	mu      sync.Mutex
	waiting []sized
	stats   Stats

	batchReady chan struct{}
	flushes    chan chan struct{}
	stop       context.CancelFunc
	stopped    chan struct{}
}

type sized struct {
	span  sdktrace.ReadOnlySpan
	bytes int
}

// NewQueue exports at least every interval. It waits for a Collector that cannot
// be reached, and drops only what the Collector refuses or the queue cannot hold.
func NewQueue(exporter sdktrace.SpanExporter, maxBytes int, interval time.Duration, logger *slog.Logger) *Queue {
	ctx, stop := context.WithCancel(context.Background())
	q := &Queue{
		exporter: exporter, maxBytes: maxBytes, logger: logger, stop: stop,
		batchReady: make(chan struct{}, 1), flushes: make(chan chan struct{}), stopped: make(chan struct{}),
	}
	go q.run(ctx, interval)
	return q
}

// OnStart does nothing.
func (*Queue) OnStart(context.Context, sdktrace.ReadWriteSpan) {}

// OnEnd queues a span.
func (q *Queue) OnEnd(span sdktrace.ReadOnlySpan) {
	bytes := spanOverhead
	for _, kv := range span.Attributes() {
		bytes += attributeOverhead + len(kv.Value.AsString())
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.stats.QueuedBytes+bytes > q.maxBytes {
		q.stats.Dropped++
		return
	}
	q.waiting = append(q.waiting, sized{span, bytes})
	if q.stats.QueuedBytes += bytes; q.stats.QueuedBytes >= batchBytes {
		select {
		case q.batchReady <- struct{}{}:
		default:
		}
	}
}

func (q *Queue) run(ctx context.Context, interval time.Duration) {
	defer close(q.stopped)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			q.exportWaiting(ctx)
		case <-q.batchReady:
			q.exportWaiting(ctx)
		case flushed := <-q.flushes:
			q.exportWaiting(ctx)
			close(flushed)
		case <-ctx.Done():
			q.exportWaiting(ctx) // fails at once, and so counts what is left
			return
		}
	}
}

func (q *Queue) exportWaiting(ctx context.Context) {
	q.mu.Lock()
	waiting := q.waiting
	q.waiting = nil
	q.mu.Unlock()

	for len(waiting) > 0 {
		var batch []sdktrace.ReadOnlySpan
		bytes := 0
		for len(waiting) > 0 && (bytes == 0 || bytes+waiting[0].bytes <= batchBytes) {
			batch, bytes = append(batch, waiting[0].span), bytes+waiting[0].bytes
			waiting[0], waiting = sized{}, waiting[1:]
		}
		q.export(ctx, batch, bytes)
	}
}

func (q *Queue) export(ctx context.Context, batch []sdktrace.ReadOnlySpan, bytes int) {
	err := deliver(ctx, q.exporter, batch, q.logger)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stats.QueuedBytes -= bytes
	if err != nil {
		q.stats.Dropped += int64(len(batch))
	} else {
		q.stats.Exported += int64(len(batch))
	}
}

// ForceFlush waits until every span queued so far has been exported or dropped.
func (q *Queue) ForceFlush(ctx context.Context) error {
	flushed := make(chan struct{})
	select {
	case q.flushes <- flushed:
	case <-q.stopped:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-flushed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Shutdown exports what it can before ctx ends, and counts the rest as dropped.
func (q *Queue) Shutdown(ctx context.Context) error {
	err := q.ForceFlush(ctx)
	q.stop()
	<-q.stopped
	return errors.Join(err, q.exporter.Shutdown(context.WithoutCancel(ctx)))
}

// Stats returns the counts so far.
func (q *Queue) Stats() Stats {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stats
}
