package collector

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/service/telemetry"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// newTelemetry gives a file the Collector's usual service.telemetry, and the built-in pipeline only a logger.
func newTelemetry(options *Options) telemetry.Factory {
	if options.ConfigFile != "" {
		return otelconftelemetry.NewFactory()
	}
	createLogger := func(context.Context, telemetry.LoggerSettings, component.Config) (*zap.Logger, component.ShutdownFunc, error) {
		if options.Logger == nil {
			return zap.NewNop(), nil, nil
		}
		const first, thereafter = 3, 1000
		return zap.New(zapcore.NewSamplerWithOptions(slogCore{zapcore.WarnLevel, options.Logger}, 10*time.Second, first, thereafter)), nil, nil
	}
	return telemetry.NewFactory(func() component.Config { return &struct{}{} }, telemetry.WithCreateLogger(createLogger))
}

// slogCore writes the Collector's warnings and errors to the program's logger.
type slogCore struct {
	zapcore.LevelEnabler
	logger *slog.Logger
}

// With leaves out which component speaks, as the built-in pipeline has one of each.
func (c slogCore) With([]zapcore.Field) zapcore.Core { return c }

func (c slogCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	return checked.AddCore(entry, c)
}

func (c slogCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	encoder := zapcore.NewMapObjectEncoder()
	for _, field := range fields {
		field.AddTo(encoder)
	}
	var attrs []slog.Attr
	for _, key := range slices.Sorted(maps.Keys(encoder.Fields)) {
		attrs = append(attrs, slog.Any(key, encoder.Fields[key]))
	}
	level := slog.LevelWarn
	if entry.Level > zapcore.WarnLevel {
		level = slog.LevelError
	}
	c.logger.LogAttrs(context.Background(), level, entry.Message, attrs...)
	return nil
}

func (slogCore) Sync() error { return nil }
