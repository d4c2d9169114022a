package stitch

import (
	"cmp"
	"time"

	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// Transcript is a whole conversation that was written down and not observed.
type Transcript struct {
	// ID is the trace id if it is empty.
	ID     string
	Labels step.Labels
	// Messages are the JSON of each message, in the format of Endpoint.
	Messages [][]byte
	Endpoint wire.Endpoint
}

// Transcribe emits a transcript as one run, with a model step for each assistant message.
func (t *Tracer) Transcribe(transcript *Transcript) {
	system, raw := t.promptOf(transcript.Endpoint, nil, transcript.Messages)
	messages := make([]step.Message, len(raw))
	for i, m := range raw {
		messages[i] = transcript.Endpoint.Message(m)
	}
	r := t.newRun(transcript.Labels, time.Time{})
	r.offWire, r.doc.ID = true, cmp.Or(transcript.ID, r.doc.ID)

	t.lock()
	defer t.unlock()
	th := t.newThread(r, 0)
	th.lesson = system.lesson
	next := flight{run: r, system: system.text}
	for i, m := range messages {
		if m.Role == step.RoleAssistant {
			t.transcribeReply(th, &next, m)
			next = flight{run: r}
			continue
		}
		if i == 0 && !th.lesson.taught() {
			th.lesson = lessonIn(m.Text)
		}
		t.hearMessage(th, m, &hearing{flight: &next})
	}
	t.closeRun(r, step.ClosedEndOfInput)
}

func (t *Tracer) transcribeReply(th *thread, f *flight, m step.Message) {
	s := &f.step
	s.Kind, s.Status, s.Sequence, s.Operation = step.KindLLM, step.StatusOK, th.run.nextSequence(), "chat"
	s.Text, s.Reasoning, s.ToolCalls = m.Text, m.Reasoning, m.ToolCalls
	// Some writers give each parallel call a message of its own, and the results after them all.
	if s.NewTurn || th.answered {
		t.abandonCalls(th)
	}
	t.queue(f)
	th.answered = false
	t.hearEcho(th, m, false, &hearing{flight: &flight{}})
}
