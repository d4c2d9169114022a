package export

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
)

const (
	defaultInterval = time.Second
	// longestOverload is how long the exporter resends a batch to a Collector that asks it to wait.
	longestOverload = 15 * time.Minute
)

// FromEnvironment returns a queue to the Collector that the standard OTEL_* variables name.
func FromEnvironment(ctx context.Context, maxBytes int, logger *slog.Logger) (*Queue, error) {
	interval := defaultInterval
	if text := os.Getenv("OTEL_BSP_SCHEDULE_DELAY"); text != "" {
		milliseconds, err := strconv.Atoi(text)
		if err != nil || milliseconds <= 0 {
			return nil, fmt.Errorf("OTEL_BSP_SCHEDULE_DELAY is %q; give a positive number of milliseconds", text)
		}
		interval = time.Duration(milliseconds) * time.Millisecond
	}
	exporter, err := newExporter(ctx, logger)
	if err != nil {
		return nil, err
	}
	return NewQueue(exporter, maxBytes, interval, logger), nil
}

func newExporter(ctx context.Context, logger *slog.Logger) (sdktrace.SpanExporter, error) {
	kind := cmp.Or(os.Getenv("OTEL_TRACES_EXPORTER"), "otlp")
	if kind == "none" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		logger.Warn("OTEL_SDK_DISABLED or OTEL_TRACES_EXPORTER switches export off: nothing will be scored")
		return tracetest.NewNoopExporter(), nil
	}
	if kind != "otlp" {
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q; use otlp or none", kind)
	}
	// The SDK's default endpoint is TLS, where the specification and a stock Collector have plain text.
	local := otlpVariable("ENDPOINT") == ""
	switch protocol := cmp.Or(otlpVariable("PROTOCOL"), "http/protobuf"); protocol {
	case "http/protobuf":
		options := []otlptracehttp.Option{otlptracehttp.WithRetry(otlptracehttp.RetryConfig{
			Enabled: true, InitialInterval: firstRetry, MaxInterval: slowestRetry, MaxElapsedTime: longestOverload,
		})}
		if local {
			options = append(options, otlptracehttp.WithInsecure())
		}
		return newOTLPExporter(ctx, otlptracehttp.NewClient(options...))
	case "grpc":
		options := []otlptracegrpc.Option{otlptracegrpc.WithRetry(otlptracegrpc.RetryConfig{
			Enabled: true, InitialInterval: firstRetry, MaxInterval: slowestRetry, MaxElapsedTime: longestOverload,
		})}
		if local {
			options = append(options, otlptracegrpc.WithInsecure())
		}
		return newOTLPExporter(ctx, otlptracegrpc.NewClient(options...))
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q; use http/protobuf or grpc", protocol)
	}
}

func otlpVariable(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}
