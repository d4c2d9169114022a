package export

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirescore/wirescore/processor/spans"
)

// otlpExporter sends through the SDK's client, but encodes with the Collector's
// marshaler, which takes half the time of the SDK's reflection.
type otlpExporter struct{ client otlptrace.Client }

func newOTLPExporter(ctx context.Context, client otlptrace.Client) (sdktrace.SpanExporter, error) {
	return otlpExporter{client}, client.Start(ctx)
}

func (e otlpExporter) ExportSpans(ctx context.Context, batch []sdktrace.ReadOnlySpan) error {
	encoded, err := new(ptrace.ProtoMarshaler).MarshalTraces(spans.FromSDK(batch))
	if err != nil {
		return err
	}
	var resources []*tracepb.ResourceSpans
	for len(encoded) > 0 {
		_, _, tagLength := protowire.ConsumeTag(encoded)
		content, length := protowire.ConsumeBytes(encoded[max(tagLength, 0):])
		if min(tagLength, length) < 0 {
			return fmt.Errorf("encode spans: %w", protowire.ParseError(min(tagLength, length)))
		}
		// A message writes out its unknown fields as they are.
		resource := new(tracepb.ResourceSpans)
		resource.ProtoReflect().SetUnknown(content)
		resources, encoded = append(resources, resource), encoded[tagLength+length:]
	}
	return e.client.UploadTraces(ctx, resources)
}

func (e otlpExporter) Shutdown(ctx context.Context) error { return e.client.Stop(ctx) }
