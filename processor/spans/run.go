package spans

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"

	"github.com/wirescore/wirescore/step"
)

// Scope is the instrumentation scope of the spans that the processor writes.
const Scope = "github.com/wirescore/wirescore/processor"

// TraceID is the run's own, or one derived from its id.
func TraceID(run *step.Run) (id pcommon.TraceID) {
	if decoded, err := hex.DecodeString(run.TraceID); err == nil && len(decoded) == len(id) {
		return pcommon.TraceID(decoded)
	}
	sum := sha256.Sum256([]byte(run.ID))
	return pcommon.TraceID(sum[:len(id)])
}

// DerivedID gives the same span id each time, so that a backend sees a repeat as one.
func DerivedID(trace pcommon.TraceID, role string) pcommon.SpanID {
	sum := sha256.Sum256(append(trace[:], role...))
	return pcommon.SpanID(sum[:8])
}

// Timestamp gives an unknown time the value zero.
func Timestamp(t time.Time) pcommon.Timestamp {
	if t.IsZero() {
		return 0
	}
	return pcommon.NewTimestampFromTime(t)
}

// AppendRun writes a run as the proxy would have: a span a step, then the root, whose id it returns.
func AppendRun(to ptrace.SpanSlice, run *step.Run, content bool) pcommon.SpanID {
	trace := TraceID(run)
	root := DerivedID(trace, "root")
	var attributes []attribute.KeyValue
	for i, s := range run.Steps {
		s.Sequence = i
		attributes = s.AppendAttributes(attributes[:0], content)
		span := appendSpan(to, trace, s.SpanName(), s.Start, s.End, attributes)
		span.SetSpanID(stepID(trace, s.SpanID, i))
		span.SetParentSpanID(root)
		if s.Kind == step.KindLLM || s.Via == step.ViaMCP {
			span.SetKind(ptrace.SpanKindClient)
		}
		if s.Status == step.StatusError {
			span.Status().SetCode(ptrace.StatusCodeError)
		}
	}
	attributes = append(run.AppendAttributes(attributes[:0], content), attribute.Int(step.AttrStepCount, len(run.Steps)))
	appendSpan(to, trace, run.SpanName(), run.Start, run.End, attributes).SetSpanID(root)
	return root
}

func stepID(trace pcommon.TraceID, id string, index int) pcommon.SpanID {
	if decoded, err := hex.DecodeString(id); err == nil && len(decoded) == 8 {
		return pcommon.SpanID(decoded)
	}
	return DerivedID(trace, strconv.Itoa(index))
}

func appendSpan(to ptrace.SpanSlice, trace pcommon.TraceID, name string, start, end time.Time, attributes []attribute.KeyValue) ptrace.Span {
	span := to.AppendEmpty()
	span.SetTraceID(trace)
	span.SetName(name)
	span.SetKind(ptrace.SpanKindInternal)
	span.SetStartTimestamp(Timestamp(start))
	span.SetEndTimestamp(max(Timestamp(start), Timestamp(end)))
	Put(span.Attributes(), attributes)
	return span
}
