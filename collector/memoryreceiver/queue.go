package memoryreceiver

import (
	"context"
	"sync"
	"sync/atomic"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/wirescore/wirescore/processor/health"
)

// spanBytes is a span's size in memory, apart from its text.
const spanBytes = 2048

// Queue is the SDK's end of the receiver: a [sdktrace.SpanProcessor] and a
// [sdktrace.SpanExporter] that never make their caller wait for the pipeline.
type Queue struct {
	mu       sync.Mutex
	spans    []sdktrace.ReadOnlySpan
	bytes    int
	maxBytes int
	running  bool
	claimed  atomic.Bool

	filled  chan struct{}
	flushes chan chan struct{}
	stopped chan struct{}
}

// NewQueue returns a queue for one receiver. It takes spans while that receiver runs.
func NewQueue() *Queue {
	return &Queue{filled: make(chan struct{}, 1), flushes: make(chan chan struct{}), stopped: make(chan struct{})}
}

// OnStart implements [sdktrace.SpanProcessor].
func (*Queue) OnStart(context.Context, sdktrace.ReadWriteSpan) {}

// OnEnd queues a span, or drops and counts it when the queue is full.
func (q *Queue) OnEnd(span sdktrace.ReadOnlySpan) {
	size := spanBytes
	for _, kv := range span.Attributes() {
		size += len(kv.Value.AsString())
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	limit := q.maxBytes
	if !span.Parent().IsValid() {
		limit += limit / 4 // room is kept for root spans, which close their runs
	}
	if !q.running || q.bytes >= limit {
		health.SpanQueueFull.Add(1)
		return
	}
	q.spans = append(q.spans, span)
	q.bytes += size
	if len(q.spans) == 1 {
		select {
		case q.filled <- struct{}{}:
		default:
		}
	}
}

// ExportSpans implements [sdktrace.SpanExporter].
func (q *Queue) ExportSpans(_ context.Context, spans []sdktrace.ReadOnlySpan) error {
	for _, span := range spans {
		q.OnEnd(span)
	}
	return nil
}

// ForceFlush returns once the spans queued so far have been through the pipeline.
func (q *Queue) ForceFlush(ctx context.Context) error {
	q.mu.Lock()
	running := q.running
	q.mu.Unlock()
	if !running {
		return nil
	}
	done := make(chan struct{})
	for request := q.flushes; ; request = nil {
		select {
		case request <- done:
		case <-done:
			return nil
		case <-q.stopped:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Shutdown flushes. The queue stays open, since several tracer providers may share it.
func (q *Queue) Shutdown(ctx context.Context) error { return q.ForceFlush(ctx) }

func (q *Queue) setRunning(running bool, maxBytes int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running, q.maxBytes = running, maxBytes
}

func (q *Queue) take() []sdktrace.ReadOnlySpan {
	q.mu.Lock()
	defer q.mu.Unlock()
	spans := q.spans
	q.spans, q.bytes = nil, 0
	return spans
}
