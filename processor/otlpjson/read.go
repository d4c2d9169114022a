// Package otlpjson reads trace exports in OTLP/JSON, as the specification has
// it and as tools really write it.
package otlpjson

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"sync"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/internal/jsonl"
)

// Error is a part of the input that could not be read.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

var exportStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s\[]*\{\s*("trace"\s*:\s*\{\s*|"result"\s*:\s*\{\s*)?"(resourceSpans|resource_spans|batches)"`)
})

// Detect reports whether text that starts with head, already decoded to UTF-8, is a trace export.
func Detect(head []byte) bool { return exportStart().Match(head) }

// Read yields the export requests in r: one, a JSON array of them, or one a
// line. It accepts hex and base64 ids, enum names, and Tempo's field names.
// After an [*Error] it goes on with the next request.
func Read(r io.Reader) iter.Seq2[ptrace.Traces, error] {
	return func(yield func(ptrace.Traces, error) bool) {
		for value, err := range jsonl.Read(r) {
			if err == nil && !readRequests(value, yield) || err != nil && !yield(ptrace.NewTraces(), &Error{value.Line, err}) {
				return
			}
		}
	}
}

func readRequests(value jsonl.Value, yield func(ptrace.Traces, error) bool) (more bool) {
	for item := range value.Items() {
		request := gjson.ParseBytes(item.JSON)
		traces, err := decode(request)
		if err != nil {
			before := item.JSON[:min(faultIndex(request), len(item.JSON))]
			err = &Error{item.Line + bytes.Count(before, []byte{'\n'}), err}
		}
		if !yield(traces, err) {
			return false
		}
	}
	return true
}

// faultIndex is where the first span that cannot be decoded starts, or else the request.
func faultIndex(request gjson.Result) int {
	for _, resource := range request.Get("resourceSpans").Array() {
		for _, scope := range resource.Get("scopeSpans").Array() {
			for _, span := range scope.Get("spans").Array() {
				if _, err := decode(gjson.Parse(`{"resourceSpans":[{"scopeSpans":[{"spans":[` + span.Raw + `]}]}]}`)); err != nil {
					return span.Index
				}
			}
		}
	}
	return request.Index
}

func decode(request gjson.Result) (ptrace.Traces, error) {
	for _, path := range []string{"resourceSpans", "resource_spans", "batches", "trace.resourceSpans", "result.resourceSpans"} {
		if resources := request.Get(path); resources.IsArray() {
			standard := append(make([]byte, 0, len(resources.Raw)+32), `{"resourceSpans":`...)
			standard = append(appendStandard(standard, resources, levels), '}')
			traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(standard)
			if err != nil {
				// The decoder's message goes on to quote the input, which may hold secrets.
				cause, _, _ := bytes.Cut([]byte(err.Error()), []byte(", error found in"))
				return ptrace.NewTraces(), fmt.Errorf("not valid OTLP/JSON: %s", cause)
			}
			return traces, nil
		}
	}
	return ptrace.NewTraces(), errors.New(`not a trace export: expected an object with "resourceSpans"`)
}

// levels counts the lists that hold ids or lead to them: resources, scopes, spans and links.
const levels = 4

// appendStandard copies resources, scopes, spans or links, mending names and ids.
func appendStandard(out []byte, list gjson.Result, depth int) []byte {
	if depth == 0 {
		return append(out, list.Raw...)
	}
	out = append(out, '[')
	for _, item := range list.Array() {
		out = append(out, '{')
		item.ForEach(func(key, value gjson.Result) bool {
			if value.Type != gjson.Null && key.Type == gjson.String {
				out = append(appendField(out, key, value, depth), ',')
			}
			return true
		})
		out = append(bytes.TrimSuffix(out, []byte{','}), '}', ',')
	}
	return append(bytes.TrimSuffix(out, []byte{','}), ']')
}

func appendField(out []byte, key, value gjson.Result, depth int) []byte {
	switch key.Str {
	case "instrumentationLibrarySpans", "instrumentation_library_spans", "scopeSpans", "scope_spans":
		return appendStandard(append(out, `"scopeSpans":`...), value, depth-1)
	case "instrumentationLibrary", "instrumentation_library":
		return append(append(out, `"scope":`...), value.Raw...)
	}
	out = append(append(out, key.Raw...), ':')
	switch key.Str {
	case "spans", "links":
		return appendStandard(out, value, depth-1)
	case "traceId", "trace_id":
		return appendID(out, value, 16)
	case "spanId", "span_id", "parentSpanId", "parent_span_id":
		return appendID(out, value, 8)
	}
	return append(out, value.Raw...)
}

// appendID writes an id in hex. Protobuf's own JSON has base64, and Tempo drops leading zeros.
func appendID(out []byte, value gjson.Result, size int) []byte {
	id := value.Str
	out = append(out, '"')
	if decoded, err := base64.StdEncoding.DecodeString(id); err == nil && len(decoded) == size {
		return append(hex.AppendEncode(out, decoded), '"')
	}
	if id != "" {
		out = append(out, bytes.Repeat([]byte{'0'}, max(0, 2*size-len(id)))...)
	}
	quoted := gjson.AppendJSONString(nil, id)
	return append(out, quoted[1:]...)
}
