package stitch

import (
	"slices"
	"time"

	"github.com/wirescore/wirescore/step"
)

// closeRun ends what the run still waits for, forgets it and queues its root span.
func (t *Tracer) closeRun(r *run, reason step.CloseReason) {
	r.closed, r.doc.CloseReason = true, reason
	for _, f := range r.flights {
		cut := *f // its exchange may be reading it
		cut.step.Status, cut.step.End = step.StatusUnanswered, r.doc.End
		t.queue(&cut)
	}
	if r.cutOff(reason) {
		r.doc.Partial = true
		t.counts.closedEarly.Add(1)
	}
	for _, th := range r.threads {
		t.abandonCalls(th)
		t.unfile(th)
	}
	if t.named[r.name] == r {
		delete(t.named, r.name)
	}
	if r.recency != nil {
		t.recent.Remove(r.recency)
		t.weight -= r.weight
	} else if r.held {
		t.held--
	}
	r.doc.Tools = r.definitions()
	t.outbox.runs = append(t.outbox.runs, r)
}

// closeIfOverdue closes a run that has passed a limit. One that waits for a
// reply or a tool is spared until twice the limit, so that no result is lost.
func (t *Tracer) closeIfOverdue(r *run, now time.Time) bool {
	slack := 1
	if r.expectant() {
		slack = 2
	}
	switch {
	case r.held:
	case r.steps >= slack*t.opts.MaxSteps:
		t.closeRun(r, step.ClosedMaxSteps)
	case now.Sub(r.doc.Start) >= time.Duration(slack)*t.opts.MaxAge:
		t.closeRun(r, step.ClosedMaxAge)
	}
	return r.closed
}

// heldStepsFactor times MaxSteps bounds a run that cannot go on in a new one.
const heldStepsFactor = 20

// full reports whether the named run is one that only its owner may close, and has reached its limit.
func (t *Tracer) full(name string) bool {
	t.lock()
	defer t.unlock()
	r := t.named[name]
	if r == nil || !r.held || r.steps/heldStepsFactor < t.opts.MaxSteps && r.weight < t.opts.MaxBytes {
		return false
	}
	if !r.overflowed {
		t.opts.Logger.Warn("the run is too long, so the rest is relayed but not recorded; raise runs.max_steps or runs.max_bytes in the settings", "steps", r.steps)
	}
	r.overflowed, r.doc.Partial = true, true
	t.counts.dropped.Add(1)
	return true
}

// expectant reports whether the run waits for a reply or for a tool's result.
func (r *run) expectant() bool {
	return len(r.flights) > 0 || slices.ContainsFunc(r.waiting, func(th *thread) bool {
		return slices.ContainsFunc(th.pending, func(a *awaited) bool { return !a.optional() })
	})
}

// cutOff reports whether closing the run now would blame the agent for what we did not wait for.
func (r *run) cutOff(reason step.CloseReason) bool {
	switch reason {
	case step.ClosedMemory:
		return true
	case step.ClosedShutdown, step.ClosedMaxAge, step.ClosedMaxSteps:
		return r.expectant()
	default:
		return false
	}
}

// makeRoom closes the runs that have been quiet longest until the rest fit, with some more.
func (t *Tracer) makeRoom(more int) {
	for t.recent.Len() > 0 && (t.recent.Len()+more > t.opts.MaxRuns || t.weight > t.opts.MaxBytes) {
		victim := t.recent.Front()
		for e, n := victim, 0; e != nil && n < maxCandidates; e, n = e.Next(), n+1 {
			if r, _ := e.Value.(*run); !r.expectant() {
				victim = e
				break
			}
		}
		r, _ := victim.Value.(*run)
		t.closeRun(r, step.ClosedMemory)
	}
}

// Advance closes the runs that are idle at the given time. Live traffic needs
// no such call; a reader of recorded traffic makes it as its clock moves.
func (t *Tracer) Advance(now time.Time) {
	for t.closeIdle(now) {
	}
}

// closeIdle works in batches, so that traffic never waits long for the lock.
func (t *Tracer) closeIdle(now time.Time) (more bool) {
	const batch = 128
	t.lock()
	defer t.unlock()
	t.makeRoom(0)
	for e := t.recent.Front(); e != nil; {
		r, _ := e.Value.(*run)
		e = e.Next()
		quiet := now.Sub(r.doc.End)
		switch {
		case quiet < t.opts.Idle:
			return false
		case quiet >= t.opts.MaxAge:
			t.closeRun(r, step.ClosedMaxAge)
		case !r.expectant(), !r.busy() && quiet >= t.opts.ToolIdle:
			t.closeRun(r, step.ClosedIdle)
		}
		if len(t.outbox.runs) >= batch {
			return true
		}
	}
	return false
}

func (t *Tracer) sweep(stop <-chan struct{}) {
	ticker := time.NewTicker(min(max(t.opts.Idle/8, time.Millisecond), time.Second))
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			t.guarded(func() { t.Advance(now) })
		case <-stop:
			return
		}
	}
}

// CloseAll closes every open run. The tracer can still be used.
func (t *Tracer) CloseAll(reason step.CloseReason) {
	for t.closeOne(reason) {
	}
}

// CloseSome closes up to n open runs, and reports whether any may be left.
func (t *Tracer) CloseSome(reason step.CloseReason, n int) bool {
	for n > 0 && t.closeOne(reason) {
		n--
	}
	return n == 0
}

func (t *Tracer) closeOne(reason step.CloseReason) bool {
	t.lock()
	defer t.unlock()
	if e := t.recent.Front(); e != nil {
		r, _ := e.Value.(*run)
		t.closeRun(r, reason)
		return true
	}
	for _, r := range t.named {
		t.closeRun(r, reason)
		return true
	}
	return false
}
