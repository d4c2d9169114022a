// Package collector is wirescore's distribution of the OpenTelemetry Collector,
// made to run inside another program.
package collector

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/service"

	"github.com/wirescore/wirescore/collector/memoryreceiver"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

// Options say what a [Service] runs. No port is opened unless they or the file ask for one.
type Options struct {
	// ConfigFile is ordinary Collector YAML. Empty selects the built-in pipeline.
	ConfigFile string
	// NoProxy says that nothing calls [Service.Spans], so the file needs no pipeline that scores.
	NoProxy bool
	// OTLP, if set, is an address on which the scoring pipeline takes OTLP/HTTP.
	OTLP string
	// Token guards every OTLP listener that is not on loopback and has no authenticator of its own.
	Token string

	// Files apply to each wirescore processor that names none of its own, and reload when they change.
	Files processor.Files
	processor.Hooks

	// Store keeps the runs. The caller closes it, after Shutdown.
	Store     *store.Store
	Retention store.Retention
	// OnRun is called once a run is stored, or with the reason why it will not be. Calls may overlap.
	OnRun func(*scoring.Document, error)

	// Registry receives the metrics. Serve it with metricsexporter.Handler.
	Registry prometheus.Registerer
	// Logger receives the built-in pipeline's warnings and errors. A file's service.telemetry has its own.
	Logger  *slog.Logger
	Version string
}

// Service is a running Collector.
type Service struct {
	service *service.Service
	queue   *memoryreceiver.Queue
	failed  chan error

	shutdown    sync.Once
	shutdownErr error
}

// Start returns once the pipelines take spans. It handles no signals.
func Start(ctx context.Context, options Options) (*Service, error) {
	const listeners = 16 // a failing component waits until its report is taken
	s := &Service{queue: memoryreceiver.NewQueue(), failed: make(chan error, listeners)}
	factories, err := newFactories(&options, s.queue)
	if err != nil {
		return nil, err
	}
	config, err := loadConfig(ctx, &options, factories)
	if err != nil {
		return nil, err
	}
	s.service, err = service.New(ctx, service.Settings{
		BuildInfo:           component.BuildInfo{Command: "wirescore", Description: "wirescore", Version: options.Version},
		ReceiversConfigs:    config.Receivers,
		ReceiversFactories:  factories.Receivers,
		ProcessorsConfigs:   config.Processors,
		ProcessorsFactories: factories.Processors,
		ExportersConfigs:    config.Exporters,
		ExportersFactories:  factories.Exporters,
		ExtensionsConfigs:   config.Extensions,
		ExtensionsFactories: factories.Extensions,
		TelemetryFactory:    factories.Telemetry,
		AsyncErrorChannel:   s.failed,
	}, config.Service)
	if err != nil {
		return nil, err
	}
	if err := s.service.Start(ctx); err != nil {
		return nil, errors.Join(err, s.Shutdown(ctx))
	}
	return s, nil
}

// Spans is where the proxy's spans go in: give it to a tracer provider as a span processor or exporter.
func (s *Service) Spans() *memoryreceiver.Queue { return s.queue }

// Failed delivers the error of a component that has stopped working, such as a listener.
func (s *Service) Failed() <-chan error { return s.failed }

// Shutdown takes the queued spans, scores what is open and stores it. Every OnRun call has come when it returns.
func (s *Service) Shutdown(ctx context.Context) error {
	s.shutdown.Do(func() { s.shutdownErr = s.service.Shutdown(ctx) })
	return s.shutdownErr
}
