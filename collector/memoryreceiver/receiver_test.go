package memoryreceiver_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/receivertest"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/goleak"

	"github.com/wirescore/wirescore/collector/memoryreceiver"
	"github.com/wirescore/wirescore/processor/health"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, next consumer.Traces) (receiver.Traces, *sdktrace.TracerProvider) {
	queue := memoryreceiver.NewQueue()
	r, err := memoryreceiver.NewFactory(queue).CreateTraces(t.Context(), receivertest.NewNopSettings(memoryreceiver.Type), &memoryreceiver.Config{MaxMiB: 1}, next)
	require.NoError(t, err)
	require.NoError(t, r.Shutdown(t.Context()), "before it starts")
	require.NoError(t, r.Start(t.Context(), componenttest.NewNopHost()))
	t.Cleanup(func() { require.NoError(t, r.Shutdown(context.Background())) })
	return r, sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(queue))
}

func TestSpansArriveWhole(t *testing.T) {
	var sink consumertest.TracesSink
	_, provider := start(t, &sink)
	ctx, root := provider.Tracer("lib").Start(t.Context(), "root")
	_, span := provider.Tracer("lib").Start(ctx, "chat", trace.WithSpanKind(trace.SpanKindClient), trace.WithLinks(trace.LinkFromContext(ctx)),
		trace.WithAttributes(attribute.Int("n", 1), attribute.StringSlice("list", []string{"a"}), attribute.Bool("flag", true)))
	span.SetStatus(codes.Error, "429")
	span.End()
	require.NoError(t, provider.ForceFlush(t.Context()))

	require.Equal(t, 1, sink.SpanCount())
	got := sink.AllTraces()[0].ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
	assert.Equal(t, map[string]any{"n": int64(1), "list": []any{"a"}, "flag": true}, got.Attributes().AsRaw())
	assert.Equal(t, root.SpanContext().SpanID().String(), got.ParentSpanID().String())
	assert.Equal(t, []any{ptrace.SpanKindClient, ptrace.StatusCodeError, 1}, []any{got.Kind(), got.Status().Code(), got.Links().Len()})
}

func TestAStuckPipelineHoldsUpNobodyAndDropsAreCounted(t *testing.T) {
	var sink consumertest.TracesSink
	release := make(chan struct{})
	stuck, err := consumer.NewTraces(func(ctx context.Context, traces ptrace.Traces) error {
		<-release
		return sink.ConsumeTraces(ctx, traces)
	})
	require.NoError(t, err)
	r, provider := start(t, stuck)
	before := health.SpanQueueFull.Count()
	ctx, root := provider.Tracer("lib").Start(t.Context(), "root")
	for range 100 {
		_, span := provider.Tracer("lib").Start(ctx, "step", trace.WithAttributes(attribute.String("text", strings.Repeat("x", 100_000))))
		span.End()
	}
	dropped := health.SpanQueueFull.Count() - before
	root.End()
	close(release)
	require.NoError(t, r.Shutdown(t.Context()))
	assert.Positive(t, dropped)
	assert.EqualValues(t, 101, int64(sink.SpanCount())+dropped, "the root span still has room")
	assert.NoError(t, provider.Shutdown(t.Context()))
}
