package processor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func TestOfflineScoresAsTheProcessorDoes(t *testing.T) {
	live, run := start(t, processor.Hooks{}, nil), flakyRun("a")
	live.send(spansOf(run))

	var docs []*scoring.Document
	offline := processor.NewOffline(processor.Hooks{}, func(doc *scoring.Document) { docs = append(docs, doc) })
	tracer := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(offline)).Tracer("test")
	ctx, root := tracer.Start(t.Context(), "run", trace.WithTimestamp(run.Start))
	for _, s := range run.Steps {
		_, span := tracer.Start(ctx, s.SpanName(), trace.WithTimestamp(s.Start), trace.WithAttributes(s.AppendAttributes(nil, true)...))
		span.End(trace.WithTimestamp(s.End))
	}
	root.SetAttributes(append(run.AppendAttributes(nil, true), attribute.Int(step.AttrStepCount, len(run.Steps)))...)
	root.End(trace.WithTimestamp(run.End))
	require.Len(t, docs, 1, "a run is scored as its last span ends")
	assert.Equal(t, live.only().Scorecard, docs[0].Scorecard)

	offline.Add(processor.Traces(live.only(), true))
	offline.Add(foreignChat(t, 9))
	require.NoError(t, offline.Shutdown(t.Context()))
	require.Len(t, docs, 3)
	assert.Equal(t, live.only().Steps, docs[1].Steps, "an exported run reads back whole")
	assert.False(t, docs[2].Partial)
	assert.NotContains(t, asJSON(t, processor.Traces(live.only(), false)), private)
}

// BenchmarkRun decodes, gathers and scores one run of six spans while 10,000 others are open.
func BenchmarkRun(b *testing.B) {
	factory := processor.NewFactory()
	p, err := factory.CreateTraces(b.Context(), processortest.NewNopSettings(processor.Type), factory.CreateDefaultConfig(), consumertest.NewNop())
	require.NoError(b, err)
	require.NoError(b, p.Start(b.Context(), componenttest.NewNopHost()))
	for i := range 10_000 {
		require.NoError(b, p.ConsumeTraces(b.Context(), spansOf(flakyRun(fmt.Sprint("open", i)), 0, 1)))
	}
	request, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(spansOf(flakyRun("a")))
	require.NoError(b, err)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		traces, _ := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(request)
		for _, span := range traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
			span.SetTraceID([16]byte{byte(i), byte(i >> 8), byte(i >> 16), 1})
		}
		_ = p.ConsumeTraces(b.Context(), traces)
	}
	require.NoError(b, p.Shutdown(b.Context()))
}
