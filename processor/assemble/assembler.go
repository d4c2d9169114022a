// Package assemble gathers spans into runs. It has no clock or goroutine of its
// own, so the same code serves live traffic and files.
package assemble

import (
	"cmp"
	"container/list"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/wirescore/wirescore/processor/foreign"
	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/processor/recent"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/step"
)

// Limits bound what an assembler holds.
type Limits struct {
	// MaxRuns and MaxMiB cap the open runs. Past either, the run that has been quiet longest is closed as partial.
	MaxRuns int `mapstructure:"max_runs"`
	MaxMiB  int `mapstructure:"max_mib"`
	// MaxSteps caps one run. Further spans are dropped, and the run is partial.
	MaxSteps int `mapstructure:"max_steps"`
	// ClosedRuns is how many closed runs are remembered, so that a straggler starts no new one.
	ClosedRuns int `mapstructure:"closed_runs"`
}

// Timeouts say how long a run stays open after its latest span.
type Timeouts struct {
	// MissingSteps applies once the proxy has closed a run and some of its steps have not come.
	MissingSteps time.Duration `mapstructure:"missing_steps"`
	// Abandoned applies until the proxy closes the run. It is for proxies that died.
	Abandoned time.Duration `mapstructure:"abandoned"`
	// ForeignEnded and ForeignIdle apply to another library's trace, with and without its root span.
	ForeignEnded time.Duration `mapstructure:"foreign_ended"`
	ForeignIdle  time.Duration `mapstructure:"foreign_idle"`
}

// DefaultLimits are well above what one Collector usually sees.
func DefaultLimits() Limits {
	return Limits{MaxRuns: 50_000, MaxMiB: 512, MaxSteps: 100_000, ClosedRuns: 100_000}
}

// DefaultTimeouts outlast a slow tool and a short outage.
func DefaultTimeouts() Timeouts {
	return Timeouts{MissingSteps: 2 * time.Minute, Abandoned: 2 * time.Hour, ForeignEnded: 10 * time.Second, ForeignIdle: 5 * time.Minute}
}

// Assembler holds open runs. It is not safe for concurrent use.
type Assembler struct {
	limits   Limits
	timeouts Timeouts
	open     map[runKey]*Pending
	byQuiet  list.List // of *Pending, longest quiet first
	closed   *recent.Set[runKey]
	ready    []*Pending
	bytes    int
	opened   int
}

// runKey keeps a foreign trace apart from one of wirescore's that shares its id.
type runKey struct {
	trace   pcommon.TraceID
	foreign bool
}

// New returns an empty assembler.
func New(limits Limits, timeouts Timeouts) *Assembler {
	return &Assembler{limits: limits, timeouts: timeouts, open: map[runKey]*Pending{}, closed: recent.NewSet[runKey](limits.ClosedRuns)}
}

// Held is the number of open runs, and an estimate of their size.
func (a *Assembler) Held() (runs, bytes int) { return len(a.open), a.bytes }

// Add takes spans that arrived at now, and keeps no reference to them. Runs
// whose spans come with the zero time never time out.
func (a *Assembler) Add(traces ptrace.Traces, now time.Time) {
	others := false
	for origin, span := range spans.All(traces) {
		switch kind := spans.Kind(span); {
		case kind == "" && !foreign.IsGenAI(span):
			others = true
		case alreadyScored(span):
		case kind == "":
			a.addForeign(origin, span, now)
		default:
			a.addOwn(collectorSpan(kind, span), &origin, now)
		}
	}
	if !others {
		return
	}
	// Plain spans matter only as links in the tree of a GenAI trace.
	for origin, span := range spans.All(traces) {
		if a.open[runKey{span.TraceID(), true}] != nil && spans.Kind(span) == "" {
			a.addForeign(origin, span, now)
		}
	}
}

// AddSDK takes one of wirescore's own spans straight from the SDK. Its run never times out.
func (a *Assembler) AddSDK(span sdktrace.ReadOnlySpan) {
	a.addOwn(sdkSpan(span), nil, time.Time{})
}

func alreadyScored(span ptrace.Span) bool {
	_, scored := span.Attributes().Get(spans.AttrScored)
	return scored
}

func (a *Assembler) addOwn(span ownSpan, origin *spans.Origin, now time.Time) {
	isStep := span.kind == string(step.KindLLM) || span.kind == string(step.KindTool)
	if !isStep && span.kind != step.SpanRun {
		return
	}
	p := a.pending(runKey{trace: span.trace}, span.id)
	switch {
	case p == nil:
		return
	case !isStep:
		p.setRoot(span, origin)
	// A huge run stops short of being evicted, so that its root span can still say whose it is.
	case len(p.steps) < a.limits.MaxSteps && p.bytes>>19 < a.limits.MaxMiB:
		p.addStep(span)
	default:
		p.overflow++
		health.SpanOverLimit.Add(1)
	}
	if p.hasRoot && len(p.steps)+p.overflow >= p.expected {
		a.close(p, "")
	} else if p.hasRoot {
		a.touch(p, now, a.timeouts.MissingSteps)
	} else {
		a.touch(p, now, a.timeouts.Abandoned)
	}
}

func (a *Assembler) addForeign(origin spans.Origin, span ptrace.Span, now time.Time) {
	p := a.pending(runKey{span.TraceID(), true}, span.SpanID())
	if p == nil {
		return
	}
	if p.trace == nil {
		p.trace = &foreign.Trace{}
		p.setResource(origin.Resource)
	}
	if p.trace.Calls() < a.limits.MaxSteps {
		p.trace.Add(origin.Resource, origin.Scope, span)
	} else {
		p.overflow++
		health.SpanOverLimit.Add(1)
	}
	p.bytes = p.trace.Bytes()
	if span.ParentSpanID().IsEmpty() {
		p.Root = span.SpanID()
	}
	if p.trace.Ended() {
		a.touch(p, now, a.timeouts.ForeignEnded)
	} else {
		a.touch(p, now, a.timeouts.ForeignIdle)
	}
}

// pending finds or opens the run that a span belongs to. It is nil for a repeat or a straggler.
func (a *Assembler) pending(key runKey, span pcommon.SpanID) *Pending {
	p := a.open[key]
	if p == nil {
		if a.closed.Contains(key) {
			health.SpanLate.Add(1)
			return nil
		}
		a.opened++
		p = &Pending{key: key, order: a.opened}
		p.place = a.byQuiet.PushBack(p)
		a.open[key] = p
	}
	if !key.foreign && !p.firstSight(span) {
		return nil
	}
	return p
}

// touch restarts a run's timer, and makes room for what it has grown by.
func (a *Assembler) touch(p *Pending, now time.Time, timeout time.Duration) {
	if !now.IsZero() {
		p.deadline = now.Add(timeout)
	}
	a.byQuiet.MoveToBack(p.place)
	a.bytes += p.bytes - p.counted
	p.counted = p.bytes
	for len(a.open) > a.limits.MaxRuns || a.bytes>>20 >= a.limits.MaxMiB {
		victim := a.byQuiet.Front().Value.(*Pending)
		if p.bytes>>20 >= a.limits.MaxMiB {
			victim = p // no room would be enough
		}
		if !victim.ended() {
			health.RunEvicted.Add(1)
		}
		a.close(victim, step.ClosedMemory)
	}
}

func (a *Assembler) close(p *Pending, reason step.CloseReason) {
	delete(a.open, p.key)
	a.byQuiet.Remove(p.place)
	a.bytes -= p.counted
	p.reason = reason
	if p.trace != nil && p.trace.Calls() == 0 {
		return // nothing was scored, so calls that come later may still make a run
	}
	a.closed.Add(p.key)
	a.ready = append(a.ready, p)
}

// Expire closes the runs whose time is up.
func (a *Assembler) Expire(now time.Time) {
	for place := a.byQuiet.Front(); place != nil; {
		p := place.Value.(*Pending)
		place = place.Next()
		if !p.deadline.IsZero() && !now.Before(p.deadline) {
			a.close(p, step.ClosedIdle)
		}
	}
}

// CloseAll closes every open run, in the order in which they began.
func (a *Assembler) CloseAll(reason step.CloseReason) {
	from := len(a.ready)
	for _, p := range a.open {
		a.close(p, reason)
	}
	slices.SortFunc(a.ready[from:], func(x, y *Pending) int { return cmp.Compare(x.order, y.order) })
}

// Closed hands over the runs that have closed since the last call.
func (a *Assembler) Closed() []*Pending {
	ready := a.ready
	a.ready = nil
	return ready
}
