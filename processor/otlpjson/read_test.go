package otlpjson_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wirescore/wirescore/processor/otlpjson"
	"github.com/wirescore/wirescore/processor/spans"
)

const (
	standard = `{"resourceSpans":[{"scopeSpans":[{"scope":{"name":"lib"},"spans":[{"traceId":"000102030405060708090a0b0c0d0e0f","spanId":"0001020304050607",` +
		`"name":"查询","kind":3,"startTimeUnixNano":"1782810000120000001"}]}]}]}`
	protobuf = `{"resource_spans":[{"scope_spans":[{"scope":{"name":"lib"},"spans":[{"trace_id":"AAECAwQFBgcICQoLDA0ODw==","span_id":"AAECAwQFBgc=","parent_span_id":null,` +
		`"name":"查询","kind":"SPAN_KIND_CLIENT","start_time_unix_nano":"1782810000120000001","links":[{"span_id":"AAECAwQFBgc="}]}]}]}]}`
	tempo = `{"batches":[{"instrumentationLibrarySpans":[{"instrumentationLibrary":{"name":"lib"},"spans":[{"traceId":"102030405060708090a0b0c0d0e0f","spanId":"0001020304050607",` +
		`"parentSpanId":"","name":"查询","kind":"SPAN_KIND_CLIENT","startTimeUnixNano":1782810000120000001}]}]}]}`
	span = "lib 000102030405060708090a0b0c0d0e0f 0001020304050607 查询 Client 1782810000120000001"
)

func read(text string) []string {
	var got []string
	for traces, err := range otlpjson.Read(strings.NewReader(text)) {
		if err != nil {
			got = append(got, strings.Join(strings.SplitN(err.Error(), ":", 3)[:2], ":"))
		}
		for origin, s := range spans.All(traces) {
			got = append(got, fmt.Sprintf("%s %s %s %s %s %d", origin.Scope, s.TraceID(), s.SpanID(), s.Name(), s.Kind(), s.StartTimestamp()))
		}
	}
	return got
}

func TestRead(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(standard)
	require.NoError(t, err)
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"standard":        {standard, []string{span}},
		"protobuf's JSON": {protobuf, []string{span}},
		"Tempo":           {tempo, []string{span}},
		"an array":        {"[\n" + standard + ",\n" + protobuf + "]", []string{span, span}},
		"lines":           {"\ufeff" + standard + "\r\n\r\n" + tempo + "\r\n", []string{span, span}},
		"UTF-16":          {utf16, []string{span}},
		"a cut line":      {standard + "\n" + standard[:70] + "\n" + tempo, []string{span, "line 2: not valid JSON", span}},
		"something else":  {"[\n" + standard + ",\n{}]", []string{span, "line 3: not a trace export"}},
		"a bad id":        {strings.Replace(standard, `{"traceId":"00`, "{},\n\n"+`{"traceId":"zz`, 1), []string{"line 3: not valid OTLP/JSON"}},
		"deep nesting":    {strings.Repeat("[", 1<<20), []string{"line 1: not valid JSON"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, read(tc.text)) })
	}
}

func TestDetect(t *testing.T) {
	for _, text := range []string{standard, "[\n " + protobuf, tempo} {
		assert.True(t, otlpjson.Detect([]byte(text)), text)
	}
	assert.False(t, otlpjson.Detect([]byte(`{"messages":[{"resourceSpans":1}]}`)))
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{standard, protobuf, tempo, "[{},1]\n{\n{"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for traces, err := range otlpjson.Read(strings.NewReader(text)) {
			if err != nil {
				assert.Zero(t, traces.SpanCount())
			}
		}
	})
}
