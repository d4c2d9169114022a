package step

import (
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
)

// Attributes that those who emit and read spans handle themselves.
const (
	// AttrKind marks a span as wirescore's own: a [Kind], [SpanRun], [SpanHTTP] or [SpanVerdict].
	AttrKind = "wirescore.kind"
	// AttrStepCount, on a root span, counts the step spans that belong to the run.
	AttrStepCount = "wirescore.run.step_count"
	// AttrContentOmitted goes on a root span whose run has had its content removed.
	AttrContentOmitted = "wirescore.run.content_omitted"
)

// The values of [AttrKind] for spans that are not steps.
const (
	SpanRun     = "run"
	SpanHTTP    = "http"
	SpanVerdict = "verdict"
)

const attrOperation = "gen_ai.operation.name"

// SpanName follows the OpenTelemetry GenAI and MCP conventions.
func (s *Step) SpanName() string {
	switch {
	case s.Kind == KindLLM:
		return spanName(s.Operation, s.Model)
	case s.Via == ViaMCP:
		return spanName("tools/call", s.Name)
	default:
		return spanName("execute_tool", s.Name)
	}
}

// SpanName names the run's root span.
func (r *Run) SpanName() string {
	return spanName("invoke_agent", r.Agent)
}

func spanName(operation, subject string) string {
	if subject == "" {
		return operation
	}
	return operation + " " + subject
}

// AppendAttributes appends the step's span attributes. Without content it
// leaves out prompts, replies, arguments and results.
func (s *Step) AppendAttributes(dst []attribute.KeyValue, content bool) []attribute.KeyValue {
	dst = commonFields().appendTo(dst, s, content)
	if s.Kind == KindLLM {
		return llmFields().appendTo(dst, s, content)
	}
	dst = append(dst, attribute.String(attrOperation, "execute_tool"))
	if s.Via == ViaMCP {
		dst = append(dst, attribute.String("mcp.method.name", "tools/call"))
	}
	return toolFields().appendTo(dst, s, content)
}

// SetAttribute reads one span attribute into the step, and ignores those it
// does not know. Set the span's times first: a step from a transcript has none.
func (s *Step) SetAttribute(key string, value attribute.Value) {
	if f, known := stepFieldsByKey()[key]; known {
		f.set(s, value)
	}
}

// AppendAttributes appends the attributes of the run's root span, except [AttrStepCount].
func (r *Run) AppendAttributes(dst []attribute.KeyValue, content bool) []attribute.KeyValue {
	dst = append(dst, attribute.String(AttrKind, SpanRun), attribute.String(attrOperation, "invoke_agent"))
	if !content && !r.ContentOmitted {
		dst = append(dst, attribute.Bool(AttrContentOmitted, true))
	}
	return runFields().appendTo(dst, r, content)
}

// SetAttribute reads one attribute of a root span into the run. Set the span's times first.
func (r *Run) SetAttribute(key string, value attribute.Value) {
	if f, known := runFieldsByKey()[key]; known {
		f.set(r, value)
	}
}

// AppendAttributes appends the attributes of the call's own span. That span is
// for tracing backends: the tool step carries the call too.
func (c *HTTPCall) AppendAttributes(dst []attribute.KeyValue, content bool) []attribute.KeyValue {
	dst = append(dst, attribute.String(AttrKind, SpanHTTP))
	return httpFields().appendTo(dst, c, content)
}

// IsContent reports whether an attribute of wirescore's own spans holds what a user, model or tool wrote.
func IsContent(key string) bool {
	return contentKeys()[key]
}

var (
	stepFieldsByKey = sync.OnceValue(func() map[string]*field[Step] {
		return byKey(commonFields(), llmFields(), toolFields())
	})
	runFieldsByKey = sync.OnceValue(func() map[string]*field[Run] { return byKey(runFields()) })
	contentKeys    = sync.OnceValue(func() map[string]bool {
		keys := map[string]bool{}
		addContentKeys(keys, stepFieldsByKey())
		addContentKeys(keys, runFieldsByKey())
		addContentKeys(keys, byKey(httpFields()))
		return keys
	})
)

// untimedField keeps "time unknown" across a span, which always has times.
func untimedField[T any](at func(*T) (start, end *time.Time)) field[T] {
	return field[T]{
		key: "wirescore.untimed",
		get: func(t *T) (attribute.Value, bool) {
			start, _ := at(t)
			return attribute.BoolValue(true), start.IsZero()
		},
		set: func(t *T, _ attribute.Value) {
			start, end := at(t)
			*start, *end = time.Time{}, time.Time{}
		},
	}
}
