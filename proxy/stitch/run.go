package stitch

import (
	"container/list"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// What a run's parts are reckoned to weigh, in bytes.
const (
	runWeight    = 1536
	threadWeight = 640
	turnWeight   = 192
)

// maxHTTPCalls bounds the plain requests kept for one tool step, or for a run outside any.
const maxHTTPCalls = 100

// run is an open run. Its steps leave as they end, so it holds only what stitching needs.
type run struct {
	// doc is what the root span will say.
	doc  step.Run
	root trace.SpanContext
	// name is the explicit run id, if there is one.
	name string
	// held means that only Close or Shutdown ends the run.
	held bool
	// overflowed means that a held run has reached its limit, and takes no more calls.
	overflowed bool
	// offWire means that the run comes from a transcript, so no traffic can join it.
	offWire bool
	closed  bool
	client  string

	threads  []*thread
	waiting  []*thread // those that await a tool
	flights  []*flight
	toolsets []*toolset
	servers  []*server

	sequence, steps, weight int
	recency                 *list.Element
	// settled is closed when the last call in flight ends, if Close is waiting for that.
	settled chan struct{}
	// emitting counts the step spans still on their way out, which the root span follows.
	emitting sync.WaitGroup
}

// flight is a call that has begun and not ended. Its step is emitted as
// unanswered if the run has to close first.
type flight struct {
	run  *run
	step step.Step
	// system is the redacted system prompt, where it is new.
	system string
	link   trace.SpanContext
	// parked means that the client may still fetch the reply, or never ask for it.
	parked bool
}

func (t *Tracer) newRun(labels step.Labels, at time.Time) *run {
	r := &run{root: newRootContext()}
	if labels.Source == "" {
		labels.Source = t.opts.Source
	}
	id := r.root.TraceID().String()
	r.doc = step.Run{ID: id, TraceID: id, ConversationID: id, Labels: labels, Start: at, End: at}
	return r
}

// start opens a run that the tracer closes by itself.
func (t *Tracer) start(req *traffic.Request) *run {
	t.makeRoom(1)
	who := req.Identity
	r := t.newRun(step.Labels{Agent: who.Agent, AgentVersion: who.AgentVersion, Task: who.Task}, req.Start)
	r.client = req.Client
	if who.Run != "" {
		r.name, r.doc.ConversationID = who.Run, who.Run
		t.named[who.Run] = r
	}
	r.recency = t.recent.PushBack(r)
	t.weigh(r, runWeight)
	return r
}

// namedOrNew returns the open run that the request names, or else starts one.
func (t *Tracer) namedOrNew(req *traffic.Request) *run {
	r := t.named[req.Identity.Run]
	if r == nil || t.closeIfOverdue(r, req.Start) {
		return t.start(req)
	}
	r.label(req.Identity)
	return r
}

// label fills in what the run's opener left unsaid.
func (r *run) label(who traffic.Identity) {
	if r.doc.Agent == "" {
		r.doc.Agent = who.Agent
	}
	if r.doc.AgentVersion == "" {
		r.doc.AgentVersion = who.AgentVersion
	}
	if r.doc.Task == "" {
		r.doc.Task = who.Task
	}
}

func (t *Tracer) weigh(r *run, bytes int) {
	r.weight += bytes
	if r.recency != nil {
		t.weight += bytes
	}
}

func (t *Tracer) touch(r *run, at time.Time) {
	if at.After(r.doc.End) {
		r.doc.End = at
	}
	if r.recency != nil {
		t.recent.MoveToBack(r.recency)
	}
}

func (r *run) nextSequence() int {
	r.sequence++
	return r.sequence
}

func (t *Tracer) takeOff(r *run, f *flight) {
	f.run, f.step.Sequence = r, r.nextSequence()
	r.flights = append(r.flights, f)
	t.touch(r, f.step.Start)
}

// leave notes that a call outlives the exchange that began it.
func (t *Tracer) leave(f *flight, marks step.Marks, parked bool) {
	t.lock()
	defer t.unlock()
	f.step.Marks, f.parked = marks, parked
	f.run.wakeIfSettled()
}

func (r *run) wakeIfSettled() {
	if r.settled != nil && !r.busy() {
		close(r.settled)
		r.settled = nil
	}
}

// busy reports whether the agent is waiting for a reply.
func (r *run) busy() bool {
	return slices.ContainsFunc(r.flights, func(f *flight) bool { return !f.parked })
}

// land ends a call. It reports false if the run closed without waiting for that.
func (t *Tracer) land(f *flight, outcome *step.Step, at time.Time) bool {
	r := f.run
	if r.closed {
		t.counts.dropped.Add(1)
		return false
	}
	r.flights = without(r.flights, f)
	r.wakeIfSettled()
	f.step = *outcome
	f.step.End = at
	t.touch(r, at)
	return true
}

func without[T comparable](items []T, item T) []T {
	if i := slices.Index(items, item); i >= 0 {
		return slices.Delete(items, i, i+1)
	}
	return items
}

func withOnce[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// keepHTTP adds a plain request to a bounded list.
func (t *Tracer) keepHTTP(calls []step.HTTPCall, call step.HTTPCall) []step.HTTPCall {
	if len(calls) >= maxHTTPCalls {
		t.counts.dropped.Add(1)
		return calls
	}
	return append(calls, call)
}
