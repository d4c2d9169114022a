package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/step"
)

// countOnce marks the spans that repeat a call. A framework and the client
// library under it each put a span around the same call, nested or side by side.
func (t *Trace) countOnce() {
	inner := map[*node][]*node{}
	for _, n := range t.calls {
		outer := t.enclosing(n, kindModel, kindTool, kindAgent)
		switch {
		case outer == nil || outer == n || n.kind == kindAgent && outer.kind != kindModel:
		case outer.kind == n.kind:
			inner[outer] = append(inner[outer], n)
		case outer.kind == kindModel && n.call.Start.After(outer.call.Start) && n.call.Start.Before(outer.call.End):
			outer.call.End = n.call.Start // ADK keeps a model's span open while the tools run
		}
	}
	// Outermost first, so that what only a framework knows reaches the innermost span.
	for _, outer := range t.calls {
		if outer.kind == kindModel {
			foldModelCall(outer, inner[outer])
		}
	}
	for _, outer := range slices.Backward(t.calls) {
		if outer.kind == kindTool {
			foldToolCall(outer, inner[outer])
		}
	}
	t.foldNeighbours()
}

// foldModelCall keeps the inner spans, which are the real attempts.
func foldModelCall(outer *node, inner []*node) {
	if len(inner) == 0 {
		return
	}
	same := slices.IndexFunc(inner, func(n *node) bool { return sameUsage(outer.call, n.call) })
	switch last := inner[len(inner)-1]; {
	case same >= 0:
		absorb(inner[same], outer)
	case len(inner) > 1 && last.call.InputTokens != nil: // the outer span sums them
		outer.repeated = true
	case !differ(outer.call.InputTokens, last.call.InputTokens) || !differ(outer.call.OutputTokens, last.call.OutputTokens):
		absorb(last, outer)
	}
}

// foldToolCall keeps the outer span, which is the call as the agent saw it.
func foldToolCall(outer *node, inner []*node) {
	for _, n := range inner {
		sameID := outer.call.CallID == n.call.CallID
		if !sameID && outer.call.CallID != "" && n.call.CallID != "" {
			continue
		}
		if sameID && n.call.CallID != "" || strings.HasSuffix(outer.call.Name, n.call.Name) {
			absorb(outer, n)
		}
	}
}

// foldNeighbours folds calls that overlap in time and that two libraries both reported.
func (t *Trace) foldNeighbours() {
	var running []*node
	for _, n := range t.calls {
		if n.repeated || n.kind == kindAgent {
			continue
		}
		running = stillRunning(running, n)
		if i := slices.IndexFunc(running, func(earlier *node) bool { return sameCall(earlier, n) }); i >= 0 {
			absorb(running[i], n)
		} else {
			running = append(running, n)
		}
	}
}

// stillRunning drops the calls that ended before n began. It keeps only the latest, so that the cost stays linear.
func stillRunning(running []*node, n *node) []*node {
	const maxRunning = 256
	running = running[max(0, len(running)-maxRunning):]
	return slices.DeleteFunc(running, func(earlier *node) bool { return !earlier.call.End.After(n.call.Start) })
}

func sameCall(a, b *node) bool {
	if a.kind != b.kind {
		return false
	}
	if a.kind == kindTool {
		if a.call.CallID != "" && b.call.CallID != "" {
			return a.call.CallID == b.call.CallID && a.call.Name == b.call.Name
		}
		return a.scope != b.scope && a.call.Name == b.call.Name && string(a.call.Arguments) == string(b.call.Arguments)
	}
	if a.call.ResponseID != "" && a.call.ResponseID == b.call.ResponseID {
		return !differ(a.call.InputTokens, b.call.InputTokens)
	}
	return a.scope != b.scope && sameUsage(a.call, b.call)
}

func sameUsage(a, b *step.Step) bool {
	return a.InputTokens != nil && b.InputTokens != nil && *a.InputTokens == *b.InputTokens && !differ(a.OutputTokens, b.OutputTokens)
}

func differ(a, b *int64) bool { return a != nil && b != nil && *a != 0 && *b != 0 && *a != *b }

// absorb fills the gaps in one span's account of a call from another's.
func absorb(keep, drop *node) {
	drop.repeated = true
	to, from := keep.call, drop.call
	if len(drop.input) > len(keep.input) {
		keep.input = drop.input
	}
	to.Model, to.Provider = cmp.Or(to.Model, from.Model), cmp.Or(to.Provider, from.Provider)
	to.ResponseID, to.FinishReason = cmp.Or(to.ResponseID, from.ResponseID), cmp.Or(to.FinishReason, from.FinishReason)
	to.Text, to.Reasoning = cmp.Or(to.Text, from.Text), cmp.Or(to.Reasoning, from.Reasoning)
	to.CallID, to.Result = cmp.Or(to.CallID, from.CallID), cmp.Or(to.Result, from.Result)
	if to.InputTokens == nil || *to.InputTokens == 0 && from.InputTokens != nil {
		to.Usage = from.Usage
	}
	if to.ToolCalls == nil {
		to.ToolCalls = from.ToolCalls
	}
	if to.Arguments == nil {
		to.Arguments = from.Arguments
	}
	if keep.kind == kindTool && to.Status == step.StatusOK && to.Result == from.Result {
		to.Status, to.FailedBy, to.ErrorType, to.Error = from.Status, from.FailedBy, from.ErrorType, from.Error
	}
}
