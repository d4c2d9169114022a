// Package stitch turns an agent's traffic into OpenTelemetry spans: one trace
// for each run, with a span for each model call and tool call.
//
// Every model request repeats its conversation's history. A request is
// therefore split and hashed, matched with the thread that it continues, and
// decoded only where it is new. Decoding, redacting and emitting happen
// outside the one lock that guards the open runs.
package stitch

import (
	"container/list"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.opentelemetry.io/otel/trace"

	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/step"
)

// Options configure a [Tracer]. Only TracerProvider is required.
type Options struct {
	Config
	// TracerProvider must come from [NewProvider].
	TracerProvider trace.TracerProvider
	// Redactor has the built-in patterns only, if it is nil.
	Redactor *redact.Redactor
	// FingerprintKey is random if it is empty. Recorded input with content then
	// gets no fingerprints, which nothing would read.
	FingerprintKey []byte
	// Content puts prompts, replies, arguments and results on spans.
	Content bool
	// Source labels the runs that are given none.
	Source step.Source
	// Recorded means that time moves only with [Tracer.Advance].
	Recorded bool
	// Gather lets finished steps wait this long, to be redacted and emitted together
	// and off the path of their calls. With zero, a step is emitted as it ends.
	Gather time.Duration
	Logger *slog.Logger
}

// Tracer watches traffic and emits spans. It is safe for concurrent use.
type Tracer struct {
	opts   Options
	tracer trace.Tracer
	stop   func()

	prompts    *lru.Cache[uint64, *prompt]
	toolsets   *lru.Cache[uint64, *toolset]
	sessions   *lru.Cache[key, *session]
	servers    *lru.Cache[key, *server]
	background *lru.Cache[string, *turn]
	// closedTurns leads from a closed run's last reply to its conversation id.
	closedTurns *lru.Cache[key, string]
	counts      struct{ dropped, truncated, undecodable, closedEarly, faults atomic.Int64 }

	mu    sync.Mutex
	index index
	named map[string]*run
	// recent lists the runs that close by themselves, the quietest first, and weight is their memory.
	recent list.List
	weight int
	held   int
	outbox outbox
	// gathering means that the outbox is due to be emitted, or is being so.
	gathering bool
}

// New returns a tracer, which must be shut down.
func New(opts Options) (*Tracer, error) {
	if opts.TracerProvider == nil {
		return nil, errors.New("stitch: a tracer provider is required")
	}
	err := opts.Validate()
	if err == nil && opts.Redactor == nil {
		opts.Redactor, err = redact.New(redact.Config{})
	}
	if err != nil {
		return nil, err
	}
	opts.Config = opts.withDefaults()
	if len(opts.FingerprintKey) == 0 && (!opts.Recorded || !opts.Content) {
		opts.FingerprintKey = []byte(rand.Text())
	}
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	t := &Tracer{
		opts: opts, tracer: opts.TracerProvider.Tracer("github.com/wirescore/wirescore/proxy"), stop: func() {},
		prompts: newCache[uint64, *prompt](256), toolsets: newCache[uint64, *toolset](256),
		sessions: newCache[key, *session](8192), servers: newCache[key, *server](512),
		background: newCache[string, *turn](4096), closedTurns: newCache[key, string](1 << 16),
		index: index{}, named: map[string]*run{},
	}
	if !opts.Recorded {
		var sweeper sync.WaitGroup
		stop := make(chan struct{})
		sweeper.Go(func() { t.sweep(stop) })
		t.stop = sync.OnceFunc(func() { close(stop); sweeper.Wait() })
	}
	return t, nil
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // fails only for a size below one
	return cache
}

// Open starts the run that traffic with this id belongs to, and returns its
// trace id. The run exists even with no traffic, and ends only when told.
func (t *Tracer) Open(runID string, labels step.Labels) (traceID string) {
	t.lock()
	defer t.unlock()
	if earlier := t.named[runID]; earlier != nil {
		t.closeRun(earlier, step.ClosedInterrupted)
	}
	r := t.newRun(labels, time.Now())
	r.name, r.held, t.named[runID] = runID, true, r
	t.held++
	return r.doc.TraceID
}

// closeGrace is how long Close waits for calls in flight. An agent that has
// exited has hung up, so they end at once.
const closeGrace = 2 * time.Second

// Close ends a run, and returns when all its spans have been emitted.
func (t *Tracer) Close(runID string, ending step.Ending) {
	t.lock()
	defer t.unlock()
	r := t.named[runID]
	if r != nil && r.busy() && r.settled == nil {
		settled := make(chan struct{})
		r.settled = settled
		t.unlock()
		select {
		case <-settled:
		case <-time.After(closeGrace):
		}
		t.lock()
	}
	if r == nil || r.closed {
		return
	}
	if r.doc.Ending = ending; ending.CloseReason == "" {
		ending.CloseReason = step.ClosedExit
	}
	t.touch(r, time.Now())
	t.closeRun(r, ending.CloseReason)
}

// Shutdown closes every open run and stops the clock. Stop the traffic first.
func (t *Tracer) Shutdown() {
	t.stop()
	t.CloseAll(step.ClosedShutdown)
}

// Stats say how much is open, and count what was not captured whole.
type Stats struct {
	OpenRuns int
	// OpenBytes estimates the memory of the runs that close by themselves.
	OpenBytes int
	// Dropped counts requests beyond a run's limit, and replies that came after their run's close.
	Dropped                int64
	Truncated, Undecodable int64
	// ClosedEarly counts the runs that were cut off by memory pressure, a limit or a shutdown.
	ClosedEarly int64
	// Faults counts recovered panics.
	Faults int64
}

// Stats returns the current figures.
func (t *Tracer) Stats() Stats {
	t.lock()
	defer t.unlock()
	return Stats{
		OpenRuns: t.recent.Len() + t.held, OpenBytes: t.weight,
		Dropped: t.counts.dropped.Load(), Truncated: t.counts.truncated.Load(), Undecodable: t.counts.undecodable.Load(),
		ClosedEarly: t.counts.closedEarly.Load(), Faults: t.counts.faults.Load(),
	}
}

// guarded keeps a fault in one capture from the traffic and from other runs.
func (t *Tracer) guarded(work func()) {
	defer t.recoverFault()
	work()
}

func (t *Tracer) recoverFault() {
	if fault := recover(); fault != nil {
		t.counts.faults.Add(1)
		// The value might quote traffic.
		t.opts.Logger.Error("a call was not traced", "panic", fmt.Sprintf("%T", fault), "stack", string(debug.Stack()))
	}
}
