package export

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
)

// flakyExporter fails with err until a given time.
type flakyExporter struct {
	tracetest.NoopExporter
	err   error
	until time.Time

	mu      sync.Mutex
	batches []int
}

func (e *flakyExporter) ExportSpans(_ context.Context, spans []sdktrace.ReadOnlySpan) error {
	if time.Now().Before(e.until) {
		return e.err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.batches = append(e.batches, len(spans))
	return nil
}

func spanOf(bytes int) sdktrace.ReadOnlySpan {
	return tracetest.SpanStub{Attributes: []attribute.KeyValue{attribute.String("text", strings.Repeat("x", bytes))}}.Snapshot()
}

var errDown = &net.OpError{Op: "dial", Err: errors.New("connection refused")}

func TestQueueThroughAnOutage(t *testing.T) {
	for name, c := range map[string]struct {
		err      error
		lasts    time.Duration
		maxBytes int
		want     Stats
	}{
		"an hour away":      {errDown, time.Hour, 10 << 20, Stats{Exported: 10}},
		"beyond the buffer": {errDown, time.Minute, 1 << 20, Stats{Exported: 3, Dropped: 7}},
		"refused":           {errors.New("401 Unauthorized"), time.Minute, 10 << 20, Stats{Dropped: 10}},
		"never back":        {errDown, 100 * time.Hour, 10 << 20, Stats{Dropped: 10}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				exporter := &flakyExporter{err: c.err, until: time.Now().Add(c.lasts)}
				queue := NewQueue(exporter, c.maxBytes, time.Second, slog.New(slog.DiscardHandler))
				for range 10 {
					queue.OnEnd(spanOf(300 << 10))
				}
				ctx, cancel := context.WithTimeout(t.Context(), 2*time.Hour)
				defer cancel()
				err := queue.Shutdown(ctx)
				assert.Equal(t, c.lasts > 2*time.Hour, err != nil, err)
				assert.Equal(t, c.want, queue.Stats())
				for _, spans := range exporter.batches {
					assert.LessOrEqual(t, spans, 3, "a batch stays under 1 MiB")
				}
			})
		})
	}
}

func TestUnusableVariablesAreNamed(t *testing.T) {
	for name, value := range map[string]string{
		"OTEL_EXPORTER_OTLP_PROTOCOL": "http/json", "OTEL_TRACES_EXPORTER": "zipkin", "OTEL_BSP_SCHEDULE_DELAY": "1s",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("OTEL_SDK_DISABLED", "")
			t.Setenv(name, value)
			_, err := FromEnvironment(t.Context(), 1<<20, slog.New(slog.DiscardHandler))
			require.ErrorContains(t, err, name)
		})
	}
}
