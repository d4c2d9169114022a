package processor

import (
	"context"
	"errors"
	"time"

	otelprocessor "go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/scoring"
)

// telemetry holds the instruments that metadata.yaml declares.
type telemetry struct {
	id                  attribute.KeyValue
	spans, runs         metric.Int64Counter
	openRuns, openBytes metric.Int64UpDownCounter
	scoring             metric.Float64Histogram
}

func newTelemetry(settings otelprocessor.Settings) (*telemetry, error) {
	const prefix = "otelcol_processor_wirescore_"
	meter := settings.MeterProvider.Meter(spans.Scope)
	t := &telemetry{id: attribute.String("processor", settings.ID.String())}
	var errs [5]error
	t.spans, errs[0] = meter.Int64Counter(prefix+"spans", metric.WithUnit("{span}"), metric.WithDescription("Spans passed on, by whether the next component took them."))
	t.runs, errs[1] = meter.Int64Counter(prefix+"runs", metric.WithUnit("{run}"), metric.WithDescription("Runs scored, by whether they were partial."))
	t.openRuns, errs[2] = meter.Int64UpDownCounter(prefix+"open_runs", metric.WithUnit("{run}"), metric.WithDescription("Runs being gathered."))
	t.openBytes, errs[3] = meter.Int64UpDownCounter(prefix+"open_size", metric.WithUnit("By"), metric.WithDescription("Estimated size of the open runs."))
	t.scoring, errs[4] = meter.Float64Histogram(prefix+"scoring_duration", metric.WithUnit("s"), metric.WithDescription("Time to build and score one run."),
		metric.WithExplicitBucketBoundaries(.0001, .001, .01, .1, 1))
	return t, errors.Join(errs[:]...)
}

func (t *telemetry) passed(ctx context.Context, count int, err error) {
	t.spans.Add(ctx, int64(count), metric.WithAttributes(t.id, attribute.Bool("refused", err != nil)))
}

func (t *telemetry) held(runs, bytes int64) {
	if runs == 0 && bytes == 0 {
		return
	}
	health.OpenRuns.Add(runs)
	health.OpenBytes.Add(bytes)
	id := metric.WithAttributes(t.id)
	t.openRuns.Add(context.Background(), runs, id)
	t.openBytes.Add(context.Background(), bytes, id)
}

func (t *telemetry) scored(ctx context.Context, doc *scoring.Document, took time.Duration) {
	if t.runs.Enabled(ctx) {
		t.runs.Add(ctx, 1, metric.WithAttributes(t.id, attribute.Bool("partial", doc.Partial)))
		t.scoring.Record(ctx, took.Seconds(), metric.WithAttributes(t.id))
	}
}
