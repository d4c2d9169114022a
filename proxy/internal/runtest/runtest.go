// Package runtest reads a tracer's spans back into runs, for tests.
package runtest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

// Recorder is a tracer that keeps its spans.
type Recorder struct {
	*stitch.Tracer
	Spans *tracetest.SpanRecorder
	tb    testing.TB
}

// New fails the test if the tracer had to recover from a panic.
func New(tb testing.TB, opts stitch.Options) *Recorder {
	tb.Helper()
	spans := tracetest.NewSpanRecorder()
	opts.TracerProvider = stitch.NewProvider(sdktrace.WithSpanProcessor(spans))
	tracer, err := stitch.New(opts)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		tracer.Shutdown()
		require.Zero(tb, tracer.Stats().Faults, "recovered panics")
	})
	return &Recorder{tracer, spans, tb}
}

// Runs returns the closed runs in the order in which they began. It checks
// that each root span came after its steps and counts them.
func (r *Recorder) Runs() []step.Run {
	r.tb.Helper()
	var runs []step.Run
	steps := map[trace.TraceID][]step.Step{}
	for _, span := range r.Spans.Ended() {
		id := span.SpanContext().TraceID()
		s := step.Step{Common: step.Common{Start: span.StartTime(), End: span.EndTime()}}
		run := step.Run{Start: s.Start, End: s.End, TraceID: id.String(), Steps: steps[id]}
		for _, a := range span.Attributes() {
			s.SetAttribute(string(a.Key), a.Value)
			run.SetAttribute(string(a.Key), a.Value)
			if a.Key == step.AttrStepCount {
				require.Len(r.tb, run.Steps, int(a.Value.AsInt64()))
			}
		}
		if !span.Parent().IsValid() {
			slices.SortFunc(run.Steps, func(a, b step.Step) int { return cmp.Compare(a.Sequence, b.Sequence) })
			runs = append(runs, run)
		} else if s.Kind == step.KindLLM || s.Kind == step.KindTool {
			steps[id] = append(steps[id], s)
		}
	}
	slices.SortStableFunc(runs, func(a, b step.Run) int { return a.Start.Compare(b.Start) })
	return runs
}

// Outlines gives each run as one line, such as "llm get_order! llm mcp:find? llm@1".
// A step is marked ! if it failed, ? if it is unanswered, and @ with its thread.
func Outlines(runs []step.Run) []string {
	var outlines []string
	for i := range runs {
		var words []string
		for _, s := range runs[i].Steps {
			word := cmp.Or(s.Name, "llm")
			if s.Kind == step.KindTool && s.Observed {
				word = string(s.Via) + ":" + word
			}
			word += map[step.Status]string{step.StatusError: "!", step.StatusUnanswered: "?"}[s.Status]
			if s.Thread > 0 {
				word += "@" + string(rune('0'+s.Thread%10))
			}
			words = append(words, word)
		}
		outlines = append(outlines, strings.Join(words, " "))
	}
	return outlines
}
