package stitch

import (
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
	if reason == step.ClosedMemory || reason == step.ClosedShutdown && len(r.flights)+len(r.waiting) > 0 {
		r.doc.Partial = true // the agent was cut off by us, not by its own doing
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

// overdue names the limit that a run has passed, if any.
func (t *Tracer) overdue(r *run, now time.Time) step.CloseReason {
	switch {
	case r.held || len(r.flights) > 0:
		return ""
	case r.steps >= t.opts.MaxSteps:
		return step.ClosedMaxSteps
	case now.Sub(r.doc.Start) >= t.opts.MaxAge:
		return step.ClosedMaxAge
	}
	return ""
}

// closeIfOverdue spares a run that awaits a tool, whose result would be lost.
func (t *Tracer) closeIfOverdue(r *run, now time.Time) bool {
	reason := t.overdue(r, now)
	if reason == "" || len(r.waiting) > 0 && now.Sub(r.doc.Start) < 2*t.opts.MaxAge {
		return false
	}
	t.closeRun(r, reason)
	return true
}

// makeRoom closes the runs that have been quiet longest until another one fits.
func (t *Tracer) makeRoom() {
	for t.recent.Len() > 0 && (t.recent.Len() >= t.opts.MaxRuns || t.weight >= t.opts.MaxBytes) {
		victim := t.recent.Front()
		for e, n := victim, 0; e != nil && n < maxCandidates; e, n = e.Next(), n+1 {
			if r, _ := e.Value.(*run); len(r.flights)+len(r.waiting) == 0 {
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
	for e := t.recent.Front(); e != nil; {
		r, _ := e.Value.(*run)
		e = e.Next()
		quiet := now.Sub(r.doc.End)
		switch {
		case quiet < t.opts.Idle:
			return false
		case quiet >= t.opts.MaxAge:
			t.closeRun(r, step.ClosedMaxAge)
		case len(r.flights)+len(r.waiting) == 0, !r.busy() && quiet >= t.opts.ToolIdle:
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
