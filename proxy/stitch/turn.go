package stitch

import (
	"slices"
	"time"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// maxContextBytes bounds the history that a run keeps from before it was first seen.
const maxContextBytes = 1 << 20

// turn is one model call, from its request to its reply.
type turn struct {
	flight
	request *request
	// thread is nil for a call that is no part of a conversation.
	thread *thread
	// firstEvent is when the reply began, on a WebSocket.
	firstEvent time.Time
}

// beginTurn places a model request in its run, and emits the tool steps that it completes.
func (t *Tracer) beginTurn(req *traffic.Request, c *turn) {
	t.lock()
	defer t.unlock()
	q := c.request
	m := t.find(q)
	if m.thread != nil && m.relation != branches {
		t.hearRequest(m, c, req)
		if !t.closeIfOverdue(m.thread.run, req.Start) {
			t.ask(m, c)
			return
		}
		// The results are in the run that just closed. The conversation goes on in a new one.
		c.step.Input, c.step.NewTurn = nil, false
		conversation := m.thread.run.doc.ConversationID
		m = t.openThread(t.start(req), c)
		m.thread.run.doc.ConversationID = conversation
	} else if m.thread != nil {
		m = t.openThread(m.thread.run, c)
	} else {
		m = t.openThread(t.namedOrNew(req), c)
		t.resume(m.thread.run, q)
	}
	t.ask(m, c)
}

// resume gives a new run the id of the conversation that it belongs to.
func (t *Tracer) resume(r *run, q *request) {
	if r.name != "" && !r.held || len(r.threads) > 1 {
		return
	}
	if q.conversation != "" {
		r.doc.ConversationID = q.conversation
	} else if id, ok := t.closedTurns.Get(q.turnKey()); ok {
		r.doc.ConversationID = id
	}
}

// openThread starts a thread. Only the user's latest words are new: the rest is context.
func (t *Tracer) openThread(r *run, c *turn) match {
	q := c.request
	th := t.newThread(r, q.scope)
	earlier := q.echoEnd
	for i := q.echoEnd; i < len(q.raw); i++ {
		m := q.message(i)
		if _, observation := asObservation(m.Text); len(m.ToolResults) > 0 || observation && q.echoEnd > 0 {
			earlier = i + 1
		}
	}
	for i := earlier; i < len(q.raw); i++ {
		if m := q.message(i); m.Role != "" {
			c.hear(*m)
		}
	}
	if th.number == 0 {
		t.keepContext(r, q, earlier)
	}
	return match{thread: th}
}

// keepContext keeps the latest of the request's first n messages.
func (t *Tracer) keepContext(r *run, q *request, n int) {
	size := 0
	for i := n - 1; i >= 0 && size < maxContextBytes; i-- {
		m := q.message(i)
		size += len(m.Text) + len(m.Reasoning) + turnWeight
		for _, call := range m.ToolCalls {
			size += len(call.Arguments)
		}
		for _, result := range m.ToolResults {
			size += len(result.Content)
		}
		r.doc.Context = append(r.doc.Context, *m)
	}
	slices.Reverse(r.doc.Context)
	t.weigh(r, size)
}

// hear adds a user or system message to what is new in a model call.
func (f *flight) hear(m step.Message) {
	f.step.Input = append(f.step.Input, step.Message{Role: m.Role, Text: m.Text})
	f.step.NewTurn = f.step.NewTurn || m.Role == step.RoleUser
}

// hearRequest goes through what a request adds to its thread.
func (t *Tracer) hearRequest(m match, c *turn, req *traffic.Request) {
	th, q := m.thread, c.request
	heard := hearing{flight: &c.flight, at: req.Start}
	if added := t.dropScratchpad(th, q); m.relation == grows {
		t.hearMessage(th, step.Message{Role: step.RoleUser, Text: observationIn(added)}, &heard)
	}
	if m.relation == summarises {
		c.hear(step.Message{Role: step.RoleSystem, Text: q.message(0).Text})
	}
	if len(req.Results) > 0 {
		heard.marks = req.Results
		for i := range m.from {
			heard.results += len(q.message(i).ToolResults)
		}
	}
	for i := m.from; i < len(q.raw); {
		if echo, end := q.assistantAt(i); end > i {
			t.hearEcho(th, echo, i == m.from && th.reply.known, &heard)
			i = end
			continue
		}
		if q.message(i).Role == step.RoleSystem && !slices.Contains(c.step.ContextChanges, step.ChangeMemory) {
			c.step.ContextChanges = append(c.step.ContextChanges, step.ChangeMemory)
		}
		t.hearMessage(th, *q.message(i), &heard)
		i++
	}
}

// ask makes the request the thread's latest.
func (t *Tracer) ask(m match, c *turn) {
	th, q := m.thread, c.request
	before := len(th.marks)
	if change := th.remember(q, m); change != "" {
		c.step.ContextChanges = withOnce(c.step.ContextChanges, change)
	}
	t.weigh(th.run, 32*(len(th.marks)-before))
	t.adopt(th, q, &c.flight)
	th.history, th.request, th.call, th.reply = q.history(), q.whole(), &c.flight, gist{}
	th.forced, th.answered = q.forcesTool, false
	t.refile(th, th.history)
	c.thread, c.step.Thread, c.step.Retry = th, th.number, m.relation == retries
	t.takeOff(th.run, &c.flight)
	// The end of a request that was cut holds the results of the last calls.
	th.run.doc.Partial = th.run.doc.Partial || c.step.Capture != ""
}

// endTurn emits a model call, and awaits the tools that it asks for.
func (t *Tracer) endTurn(c *turn, outcome *step.Step, at time.Time) {
	t.lock()
	defer t.unlock()
	if !t.land(&c.flight, outcome, at) {
		return
	}
	// The client may have been quicker than we were, and have sent its next request already.
	if th := c.thread; th != nil && th.call == &c.flight {
		th.call = nil
		if c.step.Status == step.StatusOK {
			t.takeReply(th, &c.step)
			t.fileReply(th, c.request, &c.step)
		} else {
			t.refile(th, th.history, th.request)
		}
	}
	t.queue(&c.flight)
}

func (t *Tracer) takeReply(th *thread, reply *step.Step) {
	t.abandonCalls(th)
	// What could not be read here is taken from its echo in the next request.
	if reply.Capture == "" {
		th.reply = gistOf(reply.Text, reply.ToolCalls).detached()
		t.await(th, reply.Text, reply.ToolCalls, reply.End)
	}
}
