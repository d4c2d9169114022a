package collector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"
	"go.opentelemetry.io/collector/confmap/provider/yamlprovider"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/service/pipelines"

	"github.com/wirescore/wirescore/collector/memoryreceiver"
	"github.com/wirescore/wirescore/configs"
	"github.com/wirescore/wirescore/processor"
)

// quietTelemetry lies under a file, so that the Collector's own metrics port opens only if the file asks.
const quietTelemetry = "yaml:service::telemetry: {logs: {level: warn, disable_stacktrace: true}, metrics: {level: none}}"

func loadConfig(ctx context.Context, options *Options, factories otelcol.Factories) (*otelcol.Config, error) {
	uris := []string{"yaml:" + configs.Collector}
	if options.ConfigFile != "" {
		if _, err := os.Stat(options.ConfigFile); err != nil {
			return nil, fmt.Errorf("cannot read the Collector's configuration: %w", err)
		}
		uris = []string{quietTelemetry, "file:" + options.ConfigFile}
	}
	config, err := resolve(ctx, uris, factories)
	if err == nil {
		err = applyOptions(config, options, factories)
	}
	if err == nil {
		err = confmap.Validate(config)
	}
	if err != nil && options.ConfigFile != "" {
		err = fmt.Errorf("%s: %w", options.ConfigFile, err)
	}
	return config, err
}

func resolve(ctx context.Context, uris []string, factories otelcol.Factories) (*otelcol.Config, error) {
	provider, err := otelcol.NewConfigProvider(otelcol.ConfigProviderSettings{ResolverSettings: confmap.ResolverSettings{
		URIs:              uris,
		DefaultScheme:     "env",
		ProviderFactories: []confmap.ProviderFactory{fileprovider.NewFactory(), yamlprovider.NewFactory(), envprovider.NewFactory()},
	}})
	if err != nil {
		return nil, err
	}
	config, err := provider.Get(ctx, factories)
	if err != nil && strings.Contains(err.Error(), "unknown type") {
		err = fmt.Errorf("%w\nfor other components, add them to a Collector built from configs/builder.yaml", err)
	}
	return config, errors.Join(err, provider.Shutdown(ctx))
}

// applyOptions fills in what the configuration leaves open.
func applyOptions(config *otelcol.Config, options *Options, factories otelcol.Factories) error {
	for _, c := range config.Processors {
		if c, ok := c.(*processor.Config); ok {
			c.Tasks, c.Rubric = cmp.Or(c.Tasks, options.Files.Tasks), cmp.Or(c.Rubric, options.Files.Rubric)
			c.Prices, c.Tools = cmp.Or(c.Prices, options.Files.Prices), cmp.Or(c.Tools, options.Files.Tools)
		}
	}
	if config.Receivers == nil {
		config.Receivers = map[component.ID]component.Config{}
	}
	if !options.NoProxy && !receives(config, memoryreceiver.Type) {
		id := component.NewID(memoryreceiver.Type)
		if config.Receivers[id] == nil {
			config.Receivers[id] = factories.Receivers[id.Type()].CreateDefaultConfig()
		}
		if err := feedScoring(config, id); err != nil {
			return err
		}
	}
	if otlp := otlpreceiver.NewFactory(); options.OTLP != "" && !receives(config, otlp.Type()) {
		receiver := otlp.CreateDefaultConfig().(*otlpreceiver.Config)
		receiver.Protocols.HTTP.GetOrInsertDefault().ServerConfig.NetAddr.Endpoint = options.OTLP
		id := component.NewIDWithName(otlp.Type(), "wirescore")
		config.Receivers[id] = receiver
		if err := feedScoring(config, id); err != nil {
			return err
		}
	}
	return errors.Join(checkRawPipelines(config), guardListeners(config, options.Token))
}

// checkRawPipelines refuses to export the proxy's spans, content and all, unless the file says that it means to.
func checkRawPipelines(config *otelcol.Config) error {
	for name, pipeline := range config.Service.Pipelines {
		if pipeline == nil || hasType(pipeline.Processors, processor.Type) {
			continue
		}
		for _, id := range pipeline.Receivers {
			if memory, ok := config.Receivers[id].(*memoryreceiver.Config); ok && !memory.AllowRaw {
				return fmt.Errorf("pipeline %s has no wirescore processor, so it would export prompts and results; "+
					"move its exporters to the pipeline that has one, or set allow_raw on %s", name, id)
			}
		}
	}
	return nil
}

func hasType(ids []component.ID, kind component.Type) bool {
	return slices.ContainsFunc(ids, func(id component.ID) bool { return id.Type() == kind })
}

func receives(config *otelcol.Config, kind component.Type) bool {
	for _, pipeline := range config.Service.Pipelines {
		if pipeline != nil && hasType(pipeline.Receivers, kind) {
			return true
		}
	}
	return false
}

// feedScoring adds a receiver to the pipeline that scores. No other gets it, since no other removes content.
func feedScoring(config *otelcol.Config, receiver component.ID) error {
	var scoring []*pipelines.PipelineConfig
	for _, pipeline := range config.Service.Pipelines {
		if pipeline != nil && hasType(pipeline.Processors, processor.Type) {
			scoring = append(scoring, pipeline)
		}
	}
	if len(scoring) != 1 {
		return fmt.Errorf("%d pipelines have the wirescore processor, so it is unclear where spans should go; put it in one, or list a %s receiver in a pipeline yourself",
			len(scoring), receiver.Type())
	}
	scoring[0].Receivers = append(scoring[0].Receivers, receiver)
	return nil
}
