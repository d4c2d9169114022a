package processor

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/wirescore/wirescore/processor/assemble"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/processor/verdict"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Offline assembles and scores recorded spans as the processor does, with no
// Collector and no timers. It is an [sdktrace.SpanProcessor].
type Offline struct {
	hooks Hooks
	emit  func(*scoring.Document)

	mu        sync.Mutex
	assembler *assemble.Assembler
	errs      []error
}

// NewOffline calls emit, in the caller's goroutine, as each run becomes complete.
func NewOffline(hooks Hooks, emit func(*scoring.Document)) *Offline {
	limits := assemble.DefaultLimits()
	limits.MaxRuns, limits.MaxMiB = math.MaxInt, 4<<10
	return &Offline{hooks: hooks, emit: emit, assembler: assemble.New(limits, assemble.Timeouts{})}
}

// Add takes spans of any dialect, also those that a processor has scored before.
func (o *Offline) Add(traces ptrace.Traces) {
	for _, span := range spans.All(traces) {
		span.Attributes().Remove(spans.AttrScored)
	}
	o.assemble(func() { o.assembler.Add(traces, time.Time{}) })
}

// OnStart implements [sdktrace.SpanProcessor].
func (*Offline) OnStart(context.Context, sdktrace.ReadWriteSpan) {}

// OnEnd takes one of wirescore's own spans.
func (o *Offline) OnEnd(span sdktrace.ReadOnlySpan) {
	o.assemble(func() { o.assembler.AddSDK(span) })
}

// ForceFlush implements [sdktrace.SpanProcessor]. Nothing waits to be flushed.
func (*Offline) ForceFlush(context.Context) error { return nil }

// Shutdown ends the input: it scores the runs that are still open, in the order
// in which they began, and reports any run that could not be scored.
func (o *Offline) Shutdown(context.Context) error {
	o.assemble(func() { o.assembler.CloseAll(step.ClosedEndOfInput) })
	return errors.Join(o.errs...)
}

func (o *Offline) assemble(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	for _, pending := range o.assembler.Closed() {
		doc, err := o.hooks.score(pending, &o.hooks.Rules, step.SourceScore)
		if err != nil {
			o.errs = append(o.errs, err)
		} else if doc != nil {
			o.emit(doc)
		}
	}
}

// Traces turns a scored run back into its trace: steps, root and verdict.
func Traces(doc *scoring.Document, content bool) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "wirescore")
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName(spans.Scope)
	root := spans.AppendRun(scope.Spans(), &doc.Run, content)
	verdict.Write(scope.Spans().AppendEmpty(), doc, root, content)
	prepare(traces, true)
	return traces
}
