package processor

import (
	"context"
	"time"

	otelprocessor "go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/processor/internal/metadata"
	"github.com/wirescore/wirescore/scoring"
)

// telemetry records the instruments that metadata.yaml declares.
type telemetry struct {
	*metadata.TelemetryBuilder
	id attribute.KeyValue
}

func newTelemetry(settings otelprocessor.Settings) (*telemetry, error) {
	instruments, err := metadata.NewTelemetryBuilder(settings.TelemetrySettings)
	return &telemetry{instruments, attribute.String("processor", settings.ID.String())}, err
}

func (t *telemetry) passed(ctx context.Context, count int, err error) {
	t.ProcessorWirescoreSpans.Add(ctx, int64(count), metric.WithAttributes(t.id, attribute.Bool("refused", err != nil)))
}

func (t *telemetry) held(runs, bytes int64) {
	if runs == 0 && bytes == 0 {
		return
	}
	health.OpenRuns.Add(runs)
	health.OpenBytes.Add(bytes)
	id := metric.WithAttributes(t.id)
	t.ProcessorWirescoreOpenRuns.Add(context.Background(), runs, id)
	t.ProcessorWirescoreOpenSize.Add(context.Background(), bytes, id)
}

func (t *telemetry) scored(ctx context.Context, doc *scoring.Document, took time.Duration) {
	if t.ProcessorWirescoreRuns.Enabled(ctx) {
		t.ProcessorWirescoreRuns.Add(ctx, 1, metric.WithAttributes(t.id, attribute.Bool("partial", doc.Partial)))
		t.ProcessorWirescoreScoringDuration.Record(ctx, took.Seconds(), metric.WithAttributes(t.id))
	}
}
