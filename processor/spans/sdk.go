package spans

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// FromSDK converts finished SDK spans, keeping their order.
func FromSDK(batch []sdktrace.ReadOnlySpan) ptrace.Traces {
	traces := ptrace.NewTraces()
	var (
		lastResource *resource.Resource
		group        ptrace.ScopeSpans
	)
	for i, span := range batch {
		if scope := span.InstrumentationScope(); i == 0 || span.Resource() != lastResource || scope.Name != group.Scope().Name() {
			lastResource = span.Resource()
			resourceSpans := traces.ResourceSpans().AppendEmpty()
			Put(resourceSpans.Resource().Attributes(), lastResource.Attributes())
			group = resourceSpans.ScopeSpans().AppendEmpty()
			group.Scope().SetName(scope.Name)
			group.Scope().SetVersion(scope.Version)
			group.SetSchemaUrl(scope.SchemaURL)
		}
		copySpan(group.Spans().AppendEmpty(), span)
	}
	return traces
}

func copySpan(to ptrace.Span, from sdktrace.ReadOnlySpan) {
	to.SetTraceID(pcommon.TraceID(from.SpanContext().TraceID()))
	to.SetSpanID(pcommon.SpanID(from.SpanContext().SpanID()))
	to.SetParentSpanID(pcommon.SpanID(from.Parent().SpanID()))
	to.SetName(from.Name())
	to.SetKind(ptrace.SpanKind(from.SpanKind()))
	to.SetStartTimestamp(pcommon.NewTimestampFromTime(from.StartTime()))
	to.SetEndTimestamp(pcommon.NewTimestampFromTime(from.EndTime()))
	Put(to.Attributes(), from.Attributes())
	switch status := from.Status(); status.Code {
	case codes.Error:
		to.Status().SetCode(ptrace.StatusCodeError)
		to.Status().SetMessage(status.Description)
	case codes.Ok:
		to.Status().SetCode(ptrace.StatusCodeOk)
	}
	for _, link := range from.Links() {
		copied := to.Links().AppendEmpty()
		copied.SetTraceID(pcommon.TraceID(link.SpanContext.TraceID()))
		copied.SetSpanID(pcommon.SpanID(link.SpanContext.SpanID()))
		Put(copied.Attributes(), link.Attributes)
	}
	for _, event := range from.Events() {
		copied := to.Events().AppendEmpty()
		copied.SetName(event.Name)
		copied.SetTimestamp(pcommon.NewTimestampFromTime(event.Time))
		Put(copied.Attributes(), event.Attributes)
	}
}
