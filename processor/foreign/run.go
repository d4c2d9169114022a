package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/step"
)

// Run builds the run, once all spans are in. A tool call that has both a span
// and messages comes as an observed and an inferred step, for the caller to merge.
func (t *Trace) Run() step.Run {
	slices.SortStableFunc(t.calls, func(a, b *node) int {
		return cmp.Or(a.call.Start.Compare(b.call.Start), b.call.End.Compare(a.call.End))
	})
	t.countOnce()
	t.assignThreads()
	t.run.Tools = t.tools
	t.run.Agent = cmp.Or(t.run.Agent, t.agentName())

	b := builder{run: t.run, threads: map[int]*thread{}}
	for _, n := range t.calls {
		switch {
		case n.repeated:
		case n.kind == kindModel:
			b.addModelCall(n)
		case n.kind == kindTool:
			b.run.Steps = append(b.run.Steps, *n.call)
		}
	}
	if agent := slices.IndexFunc(t.calls, tellsExchange); len(b.threads) == 0 && agent >= 0 {
		b.addExchange(t.calls[agent])
	}
	if len(t.calls) > 0 {
		b.run.Start = t.calls[0].call.Start
	}
	return b.finish()
}

func tellsExchange(n *node) bool { return n.kind == kindAgent && (n.call.Text != "" || n.input != nil) }

// agentName is that of the first agent, else of the service.
func (t *Trace) agentName() string {
	if i := slices.IndexFunc(t.calls, func(n *node) bool { return n.agent != "" && t.enclosing(n, kindTool) == nil }); i >= 0 {
		return t.calls[i].agent
	}
	if strings.HasPrefix(t.service, "unknown_service") {
		return ""
	}
	return t.service
}

// assignThreads gives a thread of its own to what runs inside a tool, and to an
// agent that runs beside another. An agent that takes over keeps the thread.
func (t *Trace) assignThreads() {
	inside := map[*node]int{}
	var agents []*node
	for _, n := range t.calls {
		owner := t.enclosing(n, kindTool, kindAgent)
		switch {
		case n.repeated && n.kind == kindTool && owner != nil:
			n.call.Thread = owner.call.Thread
		case owner != nil && owner.kind == kindTool:
			inside[owner] = cmp.Or(inside[owner], len(inside)+1)
			n.call.Thread = inside[owner]
		case owner != nil:
			n.call.Thread = owner.call.Thread
		}
		if n.kind != kindAgent {
			continue
		}
		agents = stillRunning(agents, n)
		if slices.ContainsFunc(agents, func(other *node) bool { return t.runsBeside(n, other, owner) }) {
			inside[n] = len(inside) + 1
			n.call.Thread = inside[n]
		}
		agents = append(agents, n)
	}
}

func (t *Trace) runsBeside(n, other, owner *node) bool {
	overlap := other.call.End.Sub(n.call.Start)
	return other.call.Thread == n.call.Thread && other.agent != "" && n.agent != "" && !sameAgent(other.agent, n.agent) &&
		t.enclosing(other, kindTool, kindAgent) == owner && 2*overlap > n.call.End.Sub(n.call.Start)
}

// sameAgent allows for a gateway and a framework that spell one name differently.
func sameAgent(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "-", "_"), strings.ReplaceAll(b, "-", "_"))
}

// builder turns calls, in time order, into steps.
type builder struct {
	run     step.Run
	threads map[int]*thread
}

// thread remembers what one conversation has sent so far.
type thread struct {
	sent map[*step.Message]int
	// awaited indexes the inferred tool steps that have no result yet.
	awaited []int
	failed  bool
}

func (b *builder) addModelCall(n *node) {
	call, input := *n.call, n.input
	th := b.threads[call.Thread]
	if th == nil {
		th = &thread{sent: map[*step.Message]int{}}
		b.threads[call.Thread] = th
		input = b.withoutHistory(th.unsent(input), call.Thread == 0)
	} else {
		input = th.unsent(input)
	}
	call.Retry = th.failed && len(input) == 0
	th.failed = call.Status == step.StatusError
	for _, m := range input {
		for _, result := range m.ToolResults {
			b.answer(th, result, &call)
		}
		if m.Text != "" && (m.Role == step.RoleUser || m.Role == step.RoleSystem) {
			call.Input = append(call.Input, step.Message{Role: m.Role, Text: m.Text})
			call.NewTurn = call.NewTurn || m.Role == step.RoleUser
		}
	}
	b.run.Steps = append(b.run.Steps, call)
	for _, request := range call.ToolCalls {
		th.awaited = append(th.awaited, len(b.run.Steps))
		b.run.Steps = append(b.run.Steps, step.Step{
			Common: step.Common{Kind: step.KindTool, Status: step.StatusUnanswered, Start: call.End, Thread: call.Thread},
			Tool:   step.Tool{Name: request.Name, CallID: request.ID, Arguments: request.Arguments, Via: step.ViaModel},
		})
	}
}

// unsent picks the messages that no earlier request of the thread held.
func (th *thread) unsent(input []*step.Message) []*step.Message {
	var fresh []*step.Message
	seen := make(map[*step.Message]int, len(input))
	for _, m := range input {
		if seen[m]++; seen[m] > th.sent[m] {
			th.sent[m] = seen[m]
			fresh = append(fresh, m)
		}
	}
	return fresh
}

// withoutHistory sets aside the earlier turns that a thread's first request brings along.
func (b *builder) withoutHistory(input []*step.Message, keep bool) []*step.Message {
	end := 0
	for i, m := range input {
		if m.Role == step.RoleAssistant || len(m.ToolResults) > 0 {
			end = i + 1
		}
	}
	for _, m := range input[:end] {
		if keep {
			b.run.Context = append(b.run.Context, *m)
		}
	}
	return input[end:]
}

func (b *builder) answer(th *thread, result step.ToolResult, next *step.Step) {
	i := slices.IndexFunc(th.awaited, func(index int) bool {
		call := &b.run.Steps[index]
		if result.CallID != "" && call.CallID != "" {
			return result.CallID == call.CallID
		}
		return result.Name == "" || result.Name == call.Name
	})
	if i < 0 {
		return
	}
	call := &b.run.Steps[th.awaited[i]]
	th.awaited = slices.Delete(th.awaited, i, i+1)
	call.Status, call.Result, call.End = step.StatusOK, result.Content, next.Start
	if result.Failed {
		call.Status, call.FailedBy = step.StatusError, step.FailedByFlag
	}
}

// addExchange rebuilds the request and the answer from an agent's span.
func (b *builder) addExchange(agent *node) {
	request, answer := *agent, *agent.call
	answer.Observed, answer.SpanID = false, ""
	request.call = &answer
	if len(b.run.Steps) == 0 {
		b.addModelCall(&request)
		return
	}
	request.call = &step.Step{Common: answer.Common, LLM: step.LLM{Model: answer.Model}}
	request.call.Status, request.call.Error, request.call.ErrorType, request.call.End = step.StatusOK, "", "", answer.Start
	b.addModelCall(&request)
	answer.Start = answer.End
	b.run.Steps = append(b.run.Steps, answer)
}

func (b *builder) finish() step.Run {
	for i := range b.run.Steps {
		s := &b.run.Steps[i]
		s.Sequence = i
		switch {
		case s.Kind != step.KindTool || s.Status == step.StatusError:
		case carriesAnswer(s.Name):
			s.Status, s.Result = step.StatusOK, "" // any result only echoes the answer
		case step.LooksFailed(s.Result):
			s.Status, s.FailedBy = step.StatusError, step.FailedByWording
		}
	}
	// Most libraries record content only when asked to.
	b.run.ContentOmitted = !slices.ContainsFunc(b.run.Steps, func(s step.Step) bool {
		return s.Text != "" || s.Input != nil || s.Result != "" || s.Arguments != nil && string(s.Arguments) != "{}"
	})
	return b.run
}

func carriesAnswer(tool string) bool {
	return strings.HasPrefix(tool, "final_") && intent.ActionOf(tool).Kind == intent.Answers
}
