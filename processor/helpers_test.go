package processor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	otelprocessor "go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/processor/verdict"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

const private = "PRIVATE"

var epoch = time.Date(2026, 6, 30, 9, 0, 0, 0, time.UTC)

func at(second int) time.Time { return epoch.Add(time.Duration(second) * time.Second) }

// flakyRun fails once, retries and answers. Every piece of its content holds the word in private.
func flakyRun(id string) *step.Run {
	arguments := json.RawMessage(`{"id":"` + private + `"}`)
	common := func(kind step.Kind, status step.Status, second int) step.Common {
		return step.Common{Kind: kind, Status: status, Start: at(second), End: at(second + 1), Observed: kind == step.KindLLM}
	}
	ask := step.LLM{Model: "gpt-4o", ToolCalls: []step.ToolCall{{ID: "c", Name: "get_order", Arguments: arguments}}}
	first := ask
	first.NewTurn, first.Input = true, []step.Message{{Role: step.RoleUser, Text: "Is " + private + " open?"}}
	return &step.Run{ID: id, Labels: step.Labels{Agent: "shop", Task: "order"}, Start: at(0), End: at(5), Steps: []step.Step{
		{Common: common(step.KindLLM, step.StatusOK, 0), LLM: first},
		{Common: common(step.KindTool, step.StatusError, 1), Tool: step.Tool{Name: "get_order", Arguments: arguments, Result: "Error: timeout " + private}},
		{Common: common(step.KindLLM, step.StatusOK, 2), LLM: ask},
		{Common: common(step.KindTool, step.StatusOK, 3), Tool: step.Tool{Name: "get_order", Arguments: arguments, Result: private + " is open"}},
		{Common: common(step.KindLLM, step.StatusOK, 4), LLM: step.LLM{Model: "gpt-4o", Text: private + " is open."}},
	}}
}

func newTraces() (ptrace.Traces, ptrace.SpanSlice) {
	traces := ptrace.NewTraces()
	return traces, traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
}

// spansOf gives the run's spans at the indexes, or all of them. The root is the last.
func spansOf(run *step.Run, indexes ...int) ptrace.Traces {
	whole, all := newTraces()
	spans.AppendRun(all, run, true)
	if indexes == nil {
		return whole
	}
	traces, picked := newTraces()
	for _, i := range indexes {
		all.At(i).CopyTo(picked.AppendEmpty())
	}
	return traces
}

// foreignSpan is one span of the trace that starts with the byte 1. Parent 0 makes it the root.
func foreignSpan(t testing.TB, id, parent byte, attributes map[string]any) ptrace.Traces {
	traces, list := newTraces()
	span := list.AppendEmpty()
	span.SetTraceID(pcommon.TraceID{1})
	span.SetSpanID(pcommon.SpanID{id})
	span.SetParentSpanID(pcommon.SpanID{parent})
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(at(0)))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(at(1)))
	require.NoError(t, span.Attributes().FromRaw(attributes))
	return traces
}

func foreignChat(t testing.TB, parent byte) ptrace.Traces {
	return foreignSpan(t, 1, parent, map[string]any{
		"openinference.span.kind": "LLM", "llm.model_name": "gpt-4o", "llm.token_count.prompt": 12,
		"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": "key " + private,
		"output.value": private, "vendor.blob": fmt.Sprintf("%200s", private),
	})
}

// rig is a started processor with both of its outputs.
type rig struct {
	otelprocessor.Traces
	component.Host
	t    *testing.T
	next consumertest.TracesSink
	sink recordingSink
}

type recordingSink struct {
	component.StartFunc
	component.ShutdownFunc
	mu   sync.Mutex
	docs []*scoring.Document
}

func (s *recordingSink) ConsumeRun(_ context.Context, doc *scoring.Document) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.docs = append(s.docs, doc)
	return nil
}

var sinkID = component.MustNewID("recorder")

func (r *rig) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{sinkID: &r.sink}
}

func start(t *testing.T, hooks processor.Hooks, configure func(*processor.Config)) *rig {
	factory := processor.NewFactoryWith(hooks)
	config := factory.CreateDefaultConfig().(*processor.Config)
	config.Sinks = []component.ID{sinkID}
	if configure != nil {
		configure(config)
	}
	r := &rig{t: t}
	var err error
	r.Traces, err = factory.CreateTraces(t.Context(), processortest.NewNopSettings(processor.Type), config, &r.next)
	require.NoError(t, err)
	require.NoError(t, r.Start(t.Context(), r))
	t.Cleanup(func() { require.NoError(t, r.Shutdown(context.Background())) })
	return r
}

func (r *rig) send(traces ptrace.Traces) {
	require.NoError(r.t, r.ConsumeTraces(r.t.Context(), traces))
}

func (r *rig) docs() []*scoring.Document {
	r.sink.mu.Lock()
	defer r.sink.mu.Unlock()
	return slices.Clone(r.sink.docs)
}

func (r *rig) only() *scoring.Document {
	require.Len(r.t, r.docs(), 1)
	return r.docs()[0]
}

func (r *rig) verdicts() []verdict.Summary {
	var all []verdict.Summary
	for _, traces := range r.next.AllTraces() {
		for _, span := range spans.All(traces) {
			if summary, ok := verdict.Read(span); ok {
				all = append(all, summary)
			}
		}
	}
	return all
}

func asJSON(t testing.TB, batches ...ptrace.Traces) string {
	var text []byte
	for _, traces := range batches {
		encoded, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
		require.NoError(t, err)
		text = append(text, encoded...)
	}
	return string(text)
}
