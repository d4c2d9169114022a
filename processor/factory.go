// Package processor is the OpenTelemetry Collector processor that scores AI
// agent runs. It passes spans on at once and adds one verdict span a run.
package processor

//go:generate go tool -modfile ../tools/go.mod mdatagen metadata.yaml

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	otelprocessor "go.opentelemetry.io/collector/processor"

	"github.com/wirescore/wirescore/processor/internal/metadata"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Type is the processor's name in a Collector's configuration.
var Type = metadata.Type

// Sink is an extension that receives scored runs whole. Content goes this way,
// and not down the pipeline, so that adding an exporter never discloses it.
type Sink interface {
	// ConsumeRun may keep the document but must not change it. It is called
	// concurrently, and holds up the pipeline while it runs.
	ConsumeRun(ctx context.Context, doc *scoring.Document) error
}

// Hooks are what a program that embeds the processor can give it. Each is optional.
type Hooks struct {
	// Rules apply where the configuration names no file.
	Rules Rules
	// Score replaces scoring by the rules.
	Score func(step.Run) *scoring.Document
	// Redact removes secrets from a run that another library traced. Without it,
	// sinks get such runs with no content.
	Redact func(*step.Run)
}

// NewFactory returns the processor's factory.
func NewFactory() otelprocessor.Factory { return NewFactoryWith(Hooks{}) }

// NewFactoryWith returns a factory whose processors use the hooks.
func NewFactoryWith(hooks Hooks) otelprocessor.Factory {
	create := func(_ context.Context, settings otelprocessor.Settings, config component.Config, next consumer.Traces) (otelprocessor.Traces, error) {
		return newRunProcessor(settings, config.(*Config), hooks, next)
	}
	return otelprocessor.NewFactory(Type, defaultConfig, otelprocessor.WithTraces(create, metadata.TracesStability))
}

type thisProcessKey struct{}

// FromThisProcess marks spans whose proxy cannot die without the processor, so
// that their runs stay open for as long as the proxy keeps them open.
func FromThisProcess(ctx context.Context) context.Context {
	return context.WithValue(ctx, thisProcessKey{}, true)
}
