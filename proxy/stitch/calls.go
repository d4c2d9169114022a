package stitch

import (
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/step"
)

// awaited is a tool call that a model asked for and that has no result yet.
type awaited struct {
	step.ToolCall
	// alias is the id that the client gave the call, if it is not the model's.
	alias    string
	via      step.Via
	start    time.Time
	sequence int
	// arguments hashes the canonical arguments.
	arguments uint64
	// observed means that the call was seen on the wire too.
	observed bool
	// doubtful marks text that looks like an action although no prompt asked
	// for actions. It is a step only if an observation follows.
	doubtful bool
	// final marks a call that delivers the answer, so that no result need come back.
	final     bool
	httpCalls []step.HTTPCall
}

// optional means that no result need come back.
func (a *awaited) optional() bool { return a.doubtful || a.final }

// handsOver means that the next agent may be told of the call in a user message, as in AutoGen.
func (a *awaited) handsOver() bool { return strings.HasPrefix(a.Name, "transfer_to_") }

// await opens the calls of a reply.
func (t *Tracer) await(th *thread, text string, calls []step.ToolCall, at time.Time) {
	via := step.ViaModel
	if len(calls) == 0 {
		action, found := th.lesson.textAction(text)
		if !found {
			return
		}
		via, calls = step.ViaText, []step.ToolCall{action}
	}
	for _, call := range calls {
		th.pending = append(th.pending, &awaited{
			ToolCall: call, via: via, start: at, sequence: th.run.nextSequence(),
			final:    th.forced || isFinalAnswer(call.Name),
			doubtful: via == step.ViaText && !th.lesson.taught(),
		})
		t.weigh(th.run, len(call.Arguments))
	}
	if !th.run.offWire {
		t.fileWaiting(th)
	}
}

// fileWaiting lets the traffic that the calls cause find its way to the thread.
func (t *Tracer) fileWaiting(th *thread) {
	keys := append(make([]key, 0, 8), byWaiting, byWaiting.withText(th.run.client))
	for _, a := range th.pending {
		a.arguments = hashArguments(a.Arguments)
		keys = append(keys, byArguments.with(a.arguments))
		if th.run.name != "" {
			continue
		}
		for _, value := range gjson.ParseBytes(a.Arguments).ForEach {
			if len(value.Str) >= shortestBrief {
				keys = append(keys, byBrief.with(th.scope).withText(value.Str))
			}
		}
	}
	t.index.remove(th.awaiting)
	th.awaiting = t.index.file(th, keys...)
	th.run.waiting = withOnce(th.run.waiting, th)
}

// shortestBrief is the length from which an argument is taken for a possible sub-agent prompt.
const shortestBrief = 16

func hashArguments(arguments []byte) uint64 {
	return xxhash.Sum64(step.CanonicalArguments(arguments))
}

// hearing is the state of going through one request's new messages.
type hearing struct {
	*flight
	at time.Time
	// results counts the tool results so far, by which marks are found.
	results int
	marks   map[int]step.Marks
}

// hearEcho takes an assistant message in a request. If it is not a reply that
// was seen, its calls are news.
func (t *Tracer) hearEcho(th *thread, echo step.Message, seen bool, h *hearing) {
	if !seen {
		t.await(th, echo.Text, echo.ToolCalls, h.at)
	} else if len(echo.ToolCalls) == len(th.pending) {
		for i, call := range echo.ToolCalls {
			// Clients invent ids where the model gave none, and some rewrite them.
			if a := th.pending[i]; a.Name == call.Name && !th.awaits(call.ID) {
				a.alias = call.ID
			}
		}
	}
	if len(th.pending) > 0 && th.pending[0].via == step.ViaText {
		if text := observationIn(echo.Text); text != "" {
			t.hearMessage(th, step.Message{Role: step.RoleUser, Text: text}, h)
		}
	}
}

func (th *thread) awaits(id string) bool {
	return slices.ContainsFunc(th.pending, func(a *awaited) bool { return a.ID == id })
}

// hearMessage takes any message but the assistant's.
func (t *Tracer) hearMessage(th *thread, m step.Message, h *hearing) {
	for _, result := range m.ToolResults {
		if a := th.callFor(result); a != nil {
			t.answer(th, a, result, h.marks[h.results], h.at)
		}
		h.results++
	}
	switch {
	case len(m.ToolResults) > 0 && strings.TrimSpace(m.Text) == "", m.Role == step.RoleTool:
	case len(m.ToolResults) == 0 && m.Role == step.RoleUser && t.hearObservation(th, m.Text, h.at):
	case m.Role == "":
	default:
		if m.Role == step.RoleUser && (th.answered && th.isAside(m.Text) || isFeedback(m.Text)) {
			m.Role = step.RoleSystem
		}
		h.hear(m)
	}
}

// isAside tells a framework's words after a tool result from the user's. Taking
// them for a new turn each time would hide every loop.
func (th *thread) isAside(text string) bool {
	last := th.aside
	th.aside = key(0).withText(text)
	return th.aside == last || isBoilerplate(text)
}

// hearObservation takes a user message as the result of the awaited calls, if that is what it is.
func (t *Tracer) hearObservation(th *thread, text string, at time.Time) bool {
	if len(th.pending) == 0 {
		return false
	}
	result, labelled := asObservation(text)
	if first := th.pending[0]; !labelled && !first.handsOver() && (first.via != step.ViaText || first.optional()) {
		return false
	}
	// One report covers all the calls of a turn.
	for len(th.pending) > 0 {
		t.answer(th, th.pending[0], result, step.Marks{}, at)
	}
	return true
}

// callFor pairs by id, else by name, else by order.
func (th *thread) callFor(result step.ToolResult) *awaited {
	for _, fits := range [...]func(*awaited) bool{
		func(a *awaited) bool {
			return result.CallID != "" && (a.ID == result.CallID || a.alias == result.CallID)
		},
		func(a *awaited) bool { return a.Name == result.Name && (a.ID == "" || result.CallID == "") },
		func(a *awaited) bool { return a.ID == "" || result.CallID == "" || len(th.pending) == 1 },
	} {
		if i := slices.IndexFunc(th.pending, fits); i >= 0 {
			return th.pending[i]
		}
	}
	return nil
}

func (t *Tracer) answer(th *thread, a *awaited, result step.ToolResult, marks step.Marks, at time.Time) {
	f := t.settle(th, a, at)
	if marks.Guarded {
		result.Content = step.WithoutHint(result.Content)
	}
	f.step.Result, f.step.Marks, th.answered = result.Content, marks, true
	if result.Failed {
		f.step.Status, f.step.FailedBy, f.step.ErrorType = step.StatusError, step.FailedByFlag, toolError
	}
	t.queue(f)
}

// abandonCalls gives up on results that can no longer come.
func (t *Tracer) abandonCalls(th *thread) {
	for len(th.pending) > 0 {
		a := th.pending[0]
		f := t.settle(th, a, a.start)
		switch {
		case a.doubtful:
			continue
		case a.observed: // its own step says how it ended
			th.run.doc.HTTPCalls = append(th.run.doc.HTTPCalls, a.httpCalls...)
			continue
		case !a.final:
			f.step.Status = step.StatusUnanswered
		}
		t.queue(f)
	}
}

// settle stops awaiting a call, and returns its step.
func (t *Tracer) settle(th *thread, a *awaited, at time.Time) *flight {
	r := th.run
	if th.pending = without(th.pending, a); len(th.pending) == 0 {
		t.index.remove(th.awaiting)
		th.awaiting, r.waiting = nil, without(r.waiting, th)
	}
	t.weigh(r, -len(a.Arguments))
	return &flight{run: r, step: step.Step{
		Common: step.Common{Kind: step.KindTool, Status: step.StatusOK, Start: a.start, End: at, Sequence: a.sequence, Thread: th.number},
		Tool:   step.Tool{Name: a.Name, CallID: a.ID, Arguments: a.Arguments, Via: a.via, HTTPCalls: a.httpCalls},
	}}
}
