package assemble

import (
	"cmp"
	"container/list"
	"slices"
	"strings"
	"time"
	"unique"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/wirescore/wirescore/processor/foreign"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/step"
)

// stepBytes is a step's size in memory, apart from its text.
const stepBytes = 900

// Pending is a run as its spans have told it so far.
type Pending struct {
	// Root is the id of the root span, if it is known.
	Root pcommon.SpanID

	key      runKey
	order    int
	place    *list.Element
	deadline time.Time
	reason   step.CloseReason
	resource *pcommon.Resource
	// counted is the part of bytes that the assembler's total includes.
	bytes, counted int
	overflow       int

	seen     map[pcommon.SpanID]struct{}
	steps    []*step.Step
	run      *step.Run
	hasRoot  bool
	expected int

	trace *foreign.Trace
}

// ownSpan is one of wirescore's spans, from the SDK or from the Collector.
type ownSpan struct {
	kind       string
	trace      pcommon.TraceID
	id, parent pcommon.SpanID
	start, end time.Time
	fromSDK    []attribute.KeyValue
	attributes pcommon.Map
}

func collectorSpan(kind string, span ptrace.Span) ownSpan {
	return ownSpan{
		kind: kind, trace: span.TraceID(), id: span.SpanID(), parent: span.ParentSpanID(),
		start: span.StartTimestamp().AsTime(), end: span.EndTimestamp().AsTime(), attributes: span.Attributes(),
	}
}

func sdkSpan(span sdktrace.ReadOnlySpan) ownSpan {
	own := ownSpan{
		trace: pcommon.TraceID(span.SpanContext().TraceID()), id: pcommon.SpanID(span.SpanContext().SpanID()),
		parent: pcommon.SpanID(span.Parent().SpanID()), start: span.StartTime().UTC(), end: span.EndTime().UTC(), fromSDK: span.Attributes(),
	}
	if i := slices.IndexFunc(own.fromSDK, func(kv attribute.KeyValue) bool { return kv.Key == step.AttrKind }); i >= 0 {
		own.kind = own.fromSDK[i].Value.AsString()
	}
	return own
}

// read passes each attribute to set, and returns the size of their text.
func (s *ownSpan) read(set func(string, attribute.Value)) (bytes int) {
	for _, kv := range s.fromSDK {
		set(string(kv.Key), kv.Value)
		bytes += len(kv.Value.AsString())
	}
	if s.fromSDK == nil {
		for key, value := range s.attributes.All() {
			set(key, spans.Value(value))
			bytes += len(value.Str())
		}
	}
	return bytes
}

func (p *Pending) firstSight(span pcommon.SpanID) bool {
	if p.seen == nil {
		p.seen = map[pcommon.SpanID]struct{}{}
	}
	before := len(p.seen)
	p.seen[span] = struct{}{}
	p.bytes += (len(p.seen) - before) * 2 * len(span)
	return len(p.seen) > before
}

func (p *Pending) addStep(span ownSpan) {
	s := &step.Step{Common: step.Common{Start: span.start, End: span.end, SpanID: span.id.String()}}
	p.bytes += stepBytes + span.read(s.SetAttribute)
	detachInput(s.Input)
	p.steps = append(p.steps, s)
	if p.Root.IsEmpty() {
		p.Root = span.parent
	}
}

// detachInput lets go of the attribute that the messages were cut from, and
// shares one copy of a system prompt between the open runs that have it.
func detachInput(messages []step.Message) {
	for i := range messages {
		m := &messages[i]
		if m.Role = unique.Make(m.Role).Value(); m.Role == step.RoleSystem {
			m.Text = unique.Make(m.Text).Value()
		} else {
			m.Text = strings.Clone(m.Text)
		}
	}
}

func (p *Pending) setRoot(span ownSpan, origin *spans.Origin) {
	p.Root, p.hasRoot = span.id, true
	p.run = &step.Run{Start: span.start, End: span.end}
	p.bytes += span.read(func(key string, value attribute.Value) {
		if key == step.AttrStepCount {
			p.expected = int(value.AsInt64())
		}
		p.run.SetAttribute(key, value)
	})
	if origin != nil {
		p.setResource(origin.Resource)
	}
}

func (p *Pending) setResource(from pcommon.Resource) {
	p.resource = new(pcommon.NewResource())
	from.CopyTo(*p.resource)
}

// MoveResourceTo gives away the resource that the run's spans came with.
func (p *Pending) MoveResourceTo(to pcommon.Resource) {
	if p.resource != nil {
		p.resource.MoveTo(to)
	}
}

// Foreign reports whether the spans came from another library, so that nobody has redacted them.
func (p *Pending) Foreign() bool { return p.trace != nil }

func (p *Pending) ended() bool { return p.trace != nil && p.trace.Ended() }

// Run builds the closed run. It does the costly work, so call it once and outside any lock.
func (p *Pending) Run() step.Run {
	var run step.Run
	if p.trace != nil {
		run = p.foreignRun()
	} else {
		run = p.ownRun()
	}
	run.TraceID = p.key.trace.String()
	run.ID = cmp.Or(run.ID, run.TraceID)
	run.Partial = run.Partial || p.overflow > 0
	return run
}

func (p *Pending) ownRun() step.Run {
	run := step.Run{Ending: step.Ending{CloseReason: p.reason}}
	if p.hasRoot {
		run = *p.run
	}
	run.Partial = run.Partial || !p.hasRoot || len(p.steps) < p.expected
	run.Steps = merge(p.steps, false)
	if !p.hasRoot && len(run.Steps) > 0 {
		run.Start, run.End = run.Steps[0].Start, run.Steps[len(run.Steps)-1].End
	}
	return run
}

func (p *Pending) foreignRun() step.Run {
	run := p.trace.Run()
	steps := make([]*step.Step, len(run.Steps))
	for i := range run.Steps {
		steps[i] = &run.Steps[i]
	}
	run.Steps = merge(steps, true)
	run.CloseReason = p.reason
	if p.ended() && p.reason != step.ClosedEndOfInput {
		run.CloseReason = step.ClosedIdle
	}
	run.Partial = run.CloseReason == step.ClosedMemory || run.CloseReason == step.ClosedShutdown
	return run
}
