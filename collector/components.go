package collector

import (
	"errors"

	"github.com/open-telemetry/opentelemetry-collector-contrib/exporter/kafkaexporter"
	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"github.com/open-telemetry/opentelemetry-collector-contrib/receiver/kafkareceiver"
	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/collector/exporter/debugexporter"
	"go.opentelemetry.io/collector/exporter/nopexporter"
	"go.opentelemetry.io/collector/exporter/otlpexporter"
	"go.opentelemetry.io/collector/exporter/otlphttpexporter"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/processor/batchprocessor"
	"go.opentelemetry.io/collector/processor/memorylimiterprocessor"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"

	"github.com/wirescore/wirescore/collector/accessextension"
	"github.com/wirescore/wirescore/collector/memoryreceiver"
	"github.com/wirescore/wirescore/collector/metricsexporter"
	"github.com/wirescore/wirescore/collector/storeextension"
	"github.com/wirescore/wirescore/processor"
)

// newFactories lists the distribution's components. A test holds configs/builder.yaml to it.
func newFactories(options *Options, queue *memoryreceiver.Queue) (otelcol.Factories, error) {
	registry := options.Registry
	if registry == nil {
		registry = prometheus.NewRegistry() // so that the exporter opens no port unasked
	}
	factories := otelcol.Factories{Telemetry: newTelemetry(options)}
	var errs [4]error
	factories.Receivers, errs[0] = otelcol.MakeFactoryMap(
		memoryreceiver.NewFactory(queue),
		otlpreceiver.NewFactory(),
		kafkareceiver.NewFactory(),
	)
	factories.Processors, errs[1] = otelcol.MakeFactoryMap(
		processor.NewFactoryWith(options.Hooks),
		memorylimiterprocessor.NewFactory(),
		batchprocessor.NewFactory(),
	)
	factories.Exporters, errs[2] = otelcol.MakeFactoryMap(
		metricsexporter.NewFactory(metricsexporter.WithRegistry(registry)),
		otlpexporter.NewFactory(),
		otlphttpexporter.NewFactory(),
		kafkaexporter.NewFactory(),
		debugexporter.NewFactory(),
		nopexporter.NewFactory(),
	)
	factories.Extensions, errs[3] = otelcol.MakeFactoryMap(
		storeextension.NewFactoryWith(storeextension.Hooks{Store: options.Store, Retention: options.Retention, OnRun: options.OnRun}),
		accessextension.NewFactory(),
		filestorage.NewFactory(),
	)
	return factories, errors.Join(errs[:]...)
}
