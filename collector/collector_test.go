package collector

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/goleak"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc"

	"github.com/wirescore/wirescore/collector/memoryreceiver"
	"github.com/wirescore/wirescore/configs"
	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t testing.TB, options Options) (*Service, *store.Store) {
	var err error
	options.Store, err = store.Open(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, options.Store.Close()) })
	s, err := Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Shutdown(context.Background())) })
	return s, options.Store
}

func chat(turns int, text string) *step.Run {
	run := &step.Run{ID: "r1", Labels: step.Labels{Agent: "shop"}}
	for i := range turns {
		run.Steps = append(run.Steps, step.Step{Common: step.Common{Kind: step.KindLLM, Status: step.StatusOK, Sequence: i}, LLM: step.LLM{Text: text}})
	}
	return run
}

// emit does what the proxy does.
func emit(t *testing.T, s *Service, run *step.Run) {
	tracer := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(s.Spans())).Tracer("proxy")
	ctx, root := tracer.Start(t.Context(), run.SpanName(), trace.WithAttributes(append(run.AppendAttributes(nil, true), attribute.Int(step.AttrStepCount, len(run.Steps)))...))
	for _, s := range run.Steps {
		_, span := tracer.Start(ctx, s.SpanName(), trace.WithAttributes(s.AppendAttributes(nil, true)...))
		span.End()
	}
	root.End()
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", freeport.Address())
	require.NoError(t, err)
	return listener
}

func writeConfig(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "采集 器.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestARunIsStoredReportedAndCounted(t *testing.T) {
	registry, reported := prometheus.NewRegistry(), make(chan error, 1)
	s, runs := start(t, Options{Registry: registry, OnRun: func(_ *scoring.Document, err error) { reported <- err }})
	emit(t, s, chat(2, "Open."))
	require.NoError(t, <-reported)
	doc, err := runs.Get(t.Context(), "r1")
	require.NoError(t, err)
	assert.Equal(t, "Open.", doc.Steps[1].Text)
	require.NoError(t, s.Shutdown(t.Context()))
	series, err := testutil.GatherAndCount(registry, "wirescore_runs_total")
	require.NoError(t, err)
	assert.Equal(t, 4, series)
}

func postRun(t *testing.T, address string, change func(*http.Request)) int {
	traces := ptrace.NewTraces()
	spans.AppendRun(traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans(), chat(1, "hi"), true)
	body, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
	require.NoError(t, err)
	request, err := http.NewRequest(http.MethodPost, "http://"+address+"/v1/traces", bytes.NewReader(body))
	require.NoError(t, err)
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	change(request)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}

func TestTheOTLPPortTakesProgramsAndRefusesWebPages(t *testing.T) {
	listener := listen(t)
	address := listener.Addr().String()
	_, err := Start(t.Context(), Options{OTLP: address, ConfigFile: writeConfig(t, fmt.Sprintf(minimal, "nop"))})
	require.ErrorContains(t, err, address, "the port is taken")
	require.NoError(t, listener.Close())

	s, runs := start(t, Options{OTLP: address})
	assert.Equal(t, http.StatusForbidden, postRun(t, address, func(r *http.Request) { r.Header.Set("Origin", "https://example.com") }))
	assert.Equal(t, http.StatusForbidden, postRun(t, address, func(r *http.Request) { r.Host = "example.com" }))
	assert.Equal(t, http.StatusOK, postRun(t, address, func(*http.Request) {}))
	require.NoError(t, s.Shutdown(t.Context()))
	_, err = runs.Get(t.Context(), "r1")
	assert.NoError(t, err)
}

const minimal = "processors: {wirescore: }\nexporters: {nop: }\nservice: {pipelines: {traces: {processors: [wirescore], exporters: [%s]}}}\n"

func withOTLP(protocols, rest string) string {
	return "receivers: {otlp: {protocols: " + protocols + "}}\n" + strings.Replace(fmt.Sprintf(minimal, "nop"), "traces: {", "traces: {receivers: [otlp], ", 1) + rest
}

func TestATokenIsCheckedOnTheWire(t *testing.T) {
	address := freeport.Address()
	text := withOTLP(`{http: {endpoint: "`+address+`", auth: {authenticator: wirescore_access}}}`, "extensions: {wirescore_access: {token: s3}}")
	start(t, Options{ConfigFile: writeConfig(t, strings.Replace(text, "service: {", "service: {extensions: [wirescore_access], ", 1))})
	assert.Equal(t, http.StatusUnauthorized, postRun(t, address, func(*http.Request) {}))
	assert.Equal(t, http.StatusOK, postRun(t, address, func(r *http.Request) { r.Header.Set("Authorization", "Bearer s3") }))
}

func TestListenersBeyondLoopbackGetTheToken(t *testing.T) {
	options := Options{Token: "s3", ConfigFile: writeConfig(t, withOTLP(`{grpc: {endpoint: ":4317"}, http: {endpoint: "0.0.0.0:4318"}}`, ""))}
	factories, err := newFactories(&options, memoryreceiver.NewQueue())
	require.NoError(t, err)
	config, err := loadConfig(t.Context(), &options, factories)
	require.NoError(t, err)
	protocols := config.Receivers[component.MustNewID("otlp")].(*otlpreceiver.Config).Protocols
	assert.Contains(t, config.Service.Extensions, protocols.GRPC.Get().Auth.Get().AuthenticatorID)
	assert.Contains(t, config.Service.Extensions, protocols.HTTP.Get().ServerConfig.Auth.Get().Config.AuthenticatorID)
}

func TestConfigurationMistakes(t *testing.T) {
	file := func(text string) Options { return Options{ConfigFile: writeConfig(t, text)} }
	telemetry := `service: {telemetry: {metrics: {level: basic, readers: [{pull: {exporter: {prometheus: {host: 0.0.0.0, port: 8888}}}}]}}, `
	for want, options := range map[string]Options{
		"reach :4318, so it needs a token": {OTLP: ":4318"},
		"reach :4317, so it needs a token": file(withOTLP(`{grpc: {endpoint: ":4317"}}`, "")),
		"can ask for no token":             file(strings.Replace(fmt.Sprintf(minimal, "nop"), "service: {", telemetry, 1)),
		"0 pipelines have the wirescore":   file("exporters: {nop: }\nservice: {pipelines: {traces: {exporters: [nop]}}}"),
		`"debug" which is not configured`:  file(fmt.Sprintf(minimal, "debug")),
		"line 2":                           file("a: 1\nb: c: d\n"),
		"configs/builder.yaml":             file("receivers: {zipkin: }"),
		"would export prompts":             file("receivers: {wirescore_memory: }\nexporters: {nop: }\nservice: {pipelines: {traces: {receivers: [wirescore_memory], exporters: [nop]}}}"),
		"cannot read":                      {ConfigFile: "missing.yaml"},
	} {
		factories, err := newFactories(&options, memoryreceiver.NewQueue())
		require.NoError(t, err)
		_, err = loadConfig(t.Context(), &options, factories)
		assert.ErrorContains(t, err, want)
	}
}

func TestAConfigurationAsEditorsSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(configs.Collector)
	require.NoError(t, err)
	for _, text := range []string{"\ufeff" + strings.ReplaceAll(configs.Collector, "\n", "\r\n\r\n"), utf16} {
		s, runs := start(t, Options{ConfigFile: writeConfig(t, text)})
		emit(t, s, chat(1, "hi"))
		require.NoError(t, s.Shutdown(t.Context()))
		_, err = runs.Get(t.Context(), "r1")
		assert.NoError(t, err)
	}
}

type backend struct {
	ptraceotlp.UnimplementedGRPCServer
	spans, bytes atomic.Int64
}

func (b *backend) Export(_ context.Context, request ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, error) {
	b.spans.Add(int64(request.Traces().SpanCount()))
	b.bytes.Add(int64((&ptrace.ProtoMarshaler{}).TracesSize(request.Traces())))
	return ptraceotlp.NewExportResponse(), nil
}

func TestTheForwardingPipelineStaysUnderTheGRPCLimit(t *testing.T) {
	shipped, err := os.ReadFile("../configs/collector-forward.yaml")
	require.NoError(t, err)
	for _, content := range []bool{false, true} {
		received, server, listener := &backend{}, grpc.NewServer(), listen(t)
		ptraceotlp.RegisterGRPCServer(server, received)
		go func() { _ = server.Serve(listener) }()
		t.Setenv("BACKEND", listener.Addr().String())
		t.Setenv("BACKEND_INSECURE", "true")
		s, _ := start(t, Options{ConfigFile: writeConfig(t, strings.Replace(string(shipped), "include_content: false", fmt.Sprint("include_content: ", content), 1))})
		emit(t, s, chat(200, strings.Repeat("word ", 10_000)))
		require.NoError(t, s.Shutdown(t.Context()))
		server.Stop()
		assert.EqualValues(t, 202, received.spans.Load())
		assert.Equal(t, content, received.bytes.Load() > 4<<20)
	}
}

func BenchmarkStartAndShutdown(b *testing.B) {
	_, runs := start(b, Options{})
	for b.Loop() {
		s, err := Start(b.Context(), Options{Store: runs})
		require.NoError(b, err)
		require.NoError(b, s.Shutdown(b.Context()))
	}
}
