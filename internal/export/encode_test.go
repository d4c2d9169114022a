package export

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

func TestExportIsOrdinaryOTLP(t *testing.T) {
	bodies := make(chan []byte, 1)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
	}))
	defer collector.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.URL)
	exporter, err := newExporter(t.Context(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)

	services := []string{"one", "two"}
	var batch tracetest.SpanStubs
	for _, service := range services {
		batch = append(batch, tracetest.SpanStub{
			Name: "chat " + service, Attributes: []attribute.KeyValue{attribute.Int("tokens", 7)},
			Resource: resource.NewSchemaless(attribute.String("service.name", service)),
		})
	}
	require.NoError(t, exporter.ExportSpans(t.Context(), batch.Snapshots()))
	require.NoError(t, exporter.Shutdown(t.Context()))

	var request collectorpb.ExportTraceServiceRequest
	require.NoError(t, proto.Unmarshal(<-bodies, &request))
	require.Len(t, request.ResourceSpans, len(services))
	for i, service := range services {
		got := request.ResourceSpans[i]
		assert.Equal(t, service, got.Resource.Attributes[0].Value.GetStringValue())
		assert.Equal(t, "chat "+service, got.ScopeSpans[0].Spans[0].Name)
		assert.EqualValues(t, 7, got.ScopeSpans[0].Spans[0].Attributes[0].Value.GetIntValue())
	}
}
