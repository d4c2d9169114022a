package stitch

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/wirescore/wirescore/step"
)

// toolError is the error type of a tool that ran and failed.
const toolError = "tool_error"

// NewProvider returns the kind of provider that a [Tracer] needs. A root span
// leaves last, so its ids must be known before it starts; and no OTEL_*
// variable may sample a run's spans or cut their attributes.
func NewProvider(options ...sdktrace.TracerProviderOption) *sdktrace.TracerProvider {
	const unlimited = -1
	return sdktrace.NewTracerProvider(append(slices.Clone(options),
		sdktrace.WithIDGenerator(ids{}),
		sdktrace.WithSampler(sdktrace.AlwaysSample()),
		sdktrace.WithRawSpanLimits(sdktrace.SpanLimits{
			AttributeValueLengthLimit: unlimited, AttributeCountLimit: unlimited,
			EventCountLimit: unlimited, LinkCountLimit: unlimited,
			AttributePerEventCountLimit: unlimited, AttributePerLinkCountLimit: unlimited,
		}))...)
}

type rootKey struct{}

// ids gives a root span the ids that its run was promised.
type ids struct{}

func (g ids) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	if root, ok := ctx.Value(rootKey{}).(*trace.SpanContext); ok {
		return root.TraceID(), root.SpanID()
	}
	var id trace.TraceID
	high, low := g.NewSpanID(ctx, id), g.NewSpanID(ctx, id)
	copy(id[:], high[:])
	copy(id[len(high):], low[:])
	return id, g.NewSpanID(ctx, id)
}

func (ids) NewSpanID(context.Context, trace.TraceID) (id trace.SpanID) {
	binary.LittleEndian.PutUint64(id[:], max(rand.Uint64(), 1)) //nolint:gosec // ids need to differ, not to be secret
	return id
}

func newRootContext() trace.SpanContext {
	traceID, spanID := ids{}.NewIDs(context.Background())
	return trace.NewSpanContext(trace.SpanContextConfig{TraceID: traceID, SpanID: spanID, TraceFlags: trace.FlagsSampled})
}

// linkIn reads the caller's own span from a traceparent header.
func linkIn(header http.Header) trace.SpanContext {
	if header["Traceparent"] == nil {
		return trace.SpanContext{}
	}
	caller := propagation.MapCarrier{"traceparent": header.Get("Traceparent")} // tracestate is free text, so it stays out
	return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), caller))
}

var attributePool = sync.Pool{New: func() any { return new([]attribute.KeyValue) }}

func (t *Tracer) emitStep(f *flight) {
	s := &f.step
	t.opts.Redactor.Step(s)
	if f.system != "" {
		s.Input = append([]step.Message{{Role: step.RoleSystem, Text: f.system}}, s.Input...)
	}
	kind := trace.SpanKindClient
	if s.Kind == step.KindTool {
		if s.Status == step.StatusOK && step.LooksFailed(s.Result) {
			s.Status, s.FailedBy, s.ErrorType = step.StatusError, step.FailedByWording, toolError
		}
		if len(t.opts.FingerprintKey) > 0 {
			s.Fingerprint(t.opts.FingerprintKey)
		}
		if !s.Observed {
			kind = trace.SpanKindInternal
		}
	}
	if s.End.Before(s.Start) {
		s.End = s.Start
	}
	options := append(make([]trace.SpanStartOption, 0, 3), trace.WithSpanKind(kind), trace.WithTimestamp(s.Start))
	if f.link.IsValid() {
		options = append(options, trace.WithLinks(trace.Link{SpanContext: f.link}))
	}
	ctx, span := t.tracer.Start(trace.ContextWithSpanContext(context.Background(), f.run.root), s.SpanName(), options...)
	t.describe(span, s.AppendAttributes)
	if s.Status == step.StatusError {
		span.SetStatus(codes.Error, s.ErrorType)
	}
	t.emitHTTP(ctx, s.HTTPCalls)
	span.End(trace.WithTimestamp(s.End))
}

func (t *Tracer) emitRun(r *run) {
	r.emitting.Wait()
	t.opts.Redactor.Root(&r.doc)
	ctx, span := t.tracer.Start(context.WithValue(context.Background(), rootKey{}, &r.root), r.doc.SpanName(), trace.WithTimestamp(r.doc.Start))
	t.describe(span, func(dst []attribute.KeyValue, content bool) []attribute.KeyValue {
		return append(r.doc.AppendAttributes(dst, content), attribute.Int(step.AttrStepCount, r.steps))
	})
	t.emitHTTP(ctx, r.doc.HTTPCalls)
	span.End(trace.WithTimestamp(r.doc.End))
}

func (t *Tracer) emitHTTP(parent context.Context, calls []step.HTTPCall) {
	for i := range calls {
		call := &calls[i]
		_, span := t.tracer.Start(parent, call.Method, trace.WithSpanKind(trace.SpanKindClient), trace.WithTimestamp(call.Start))
		t.describe(span, call.AppendAttributes)
		if call.Status == 0 || call.Status >= http.StatusBadRequest {
			span.SetStatus(codes.Error, "")
		}
		span.End(trace.WithTimestamp(call.End))
	}
}

func (t *Tracer) describe(span trace.Span, appendTo func([]attribute.KeyValue, bool) []attribute.KeyValue) {
	attributes, _ := attributePool.Get().(*[]attribute.KeyValue)
	*attributes = appendTo((*attributes)[:0], t.opts.Content)
	span.SetAttributes(*attributes...)
	clear(*attributes)
	attributePool.Put(attributes)
}
