package stitch

import "time"

// An outbox past either limit is emitted by whoever fills it, which slows them to the pace of the rest.
const (
	mostGatheredSteps = 512
	mostGatheredBytes = 8 << 20
)

// outbox holds what was finished under the lock. Redacting and emitting it happens after.
type outbox struct {
	steps []*flight
	runs  []*run
	// bytes is the size of the steps' long texts.
	bytes int
}

func (t *Tracer) queue(f *flight) {
	f.run.steps++
	f.run.emitting.Add(1)
	s, out := &f.step, &t.outbox
	out.steps = append(out.steps, new(*f))
	out.bytes += len(s.Result) + len(s.Arguments) + len(s.Text) + len(s.Reasoning)
	for i := range s.Input {
		out.bytes += len(s.Input[i].Text)
	}
}

func (t *Tracer) lock() { t.mu.Lock() }

// unlock emits the outbox, unless it may wait for [Options.Gather]. A run's close never waits.
func (t *Tracer) unlock() {
	out := &t.outbox
	if t.opts.Gather == 0 || len(out.runs) > 0 || len(out.steps) >= mostGatheredSteps || out.bytes >= mostGatheredBytes {
		t.emitAndUnlock()
		return
	}
	if len(out.steps) > 0 && !t.gathering {
		t.gathering = true
		time.AfterFunc(t.opts.Gather, t.emitGathered)
	}
	t.mu.Unlock()
}

func (t *Tracer) emitGathered() {
	t.lock()
	t.emitAndUnlock()
	t.lock()
	defer t.unlock()
	t.gathering = false
}

func (t *Tracer) emitAndUnlock() {
	out := t.outbox
	t.outbox = outbox{}
	t.mu.Unlock()
	for _, f := range out.steps {
		t.guarded(func() { t.emitStep(f) })
		f.run.emitting.Done()
	}
	for _, r := range out.runs {
		t.guarded(func() { t.emitRun(r) })
	}
}
