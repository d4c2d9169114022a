// Package metricsexporter turns verdict spans into Prometheus metrics.
package metricsexporter

//go:generate go tool -modfile ../../tools/go.mod mdatagen metadata.yaml

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/collector/accessextension"
	"github.com/wirescore/wirescore/collector/metricsexporter/internal/metadata"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/processor/verdict"
)

// Type is the exporter's name in a Collector's configuration.
var Type = metadata.Type

// Option adapts the factory to a program that embeds the Collector.
type Option func(*metricsExporter)

// WithRegistry puts the metrics of exporters that have no server in a registry that the program serves.
func WithRegistry(registry prometheus.Registerer) Option {
	return func(e *metricsExporter) { e.registry = registry }
}

// NewFactory returns the exporter's factory.
func NewFactory(options ...Option) exporter.Factory {
	create := func(ctx context.Context, settings exporter.Settings, config component.Config) (exporter.Traces, error) {
		e := &metricsExporter{config: config.(*Config), telemetry: settings.TelemetrySettings}
		e.metrics = newMetrics(e.config)
		for _, option := range options {
			option(e)
		}
		return exporterhelper.NewTraces(ctx, settings, config, e.consume,
			exporterhelper.WithStart(e.start), exporterhelper.WithShutdown(e.shutdown),
			exporterhelper.WithTimeout(exporterhelper.TimeoutConfig{}), exporterhelper.WithCapabilities(consumer.Capabilities{}))
	}
	return exporter.NewFactory(Type, func() component.Config { return defaultConfig() }, exporter.WithTraces(create, metadata.TracesStability))
}

// Handler serves a registry with exemplars, which need the OpenMetrics format.
func Handler(registry prometheus.Gatherer) http.Handler {
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{EnableOpenMetrics: true})
}

type metricsExporter struct {
	config    *Config
	telemetry component.TelemetrySettings
	registry  prometheus.Registerer
	metrics   *metrics
	server    *http.Server
	serving   sync.WaitGroup
}

func (e *metricsExporter) start(ctx context.Context, host component.Host) error {
	if e.registry != nil && !e.config.Server.HasValue() {
		return e.metrics.register(e.registry)
	}
	optional := e.config.Server
	config := optional.GetOrInsertDefault()
	registry := prometheus.NewRegistry()
	registry.MustRegister(e.metrics, e.metrics.lastRun)
	handler := Handler(registry)
	if !config.Auth.HasValue() {
		handler = accessextension.LocalOnly(handler)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", handler)
	server, err := config.ToServer(ctx, host.GetExtensions(), e.telemetry, mux)
	if err != nil {
		return err
	}
	listener, err := config.ToListener(ctx)
	if err != nil {
		return err
	}
	e.server = server
	e.serving.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			componentstatus.ReportStatus(host, componentstatus.NewFatalErrorEvent(err))
		}
	})
	return nil
}

func (e *metricsExporter) shutdown(context.Context) error {
	if e.server == nil {
		return nil
	}
	defer e.serving.Wait()
	return e.server.Close()
}

func (e *metricsExporter) consume(_ context.Context, traces ptrace.Traces) error {
	for _, span := range spans.All(traces) {
		if summary, ok := verdict.Read(span); ok {
			e.metrics.record(&summary, span.TraceID())
		}
	}
	return nil
}
