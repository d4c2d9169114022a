package expect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// target is a checkpoint with the steps that could reach it.
type target struct {
	*Checkpoint
	calls        []task.Call
	sure, unsure []int
	// order is its place among the ordered checkpoints, or 0. Equals may come in any order.
	order int
	// open means that nothing could say which tool its prose means.
	open bool
}

func (c *checker) checkpoints() []Checkpoint {
	if len(c.task.Checkpoints) == 0 {
		return nil
	}
	results := make([]Checkpoint, len(c.task.Checkpoints))
	targets := make([]*target, len(results))
	for i, point := range c.task.Checkpoints {
		results[i] = Checkpoint{Name: point.String(), Weight: point.Share(), Due: point.Step}
		t := &target{Checkpoint: &results[i], calls: point.Calls(), order: point.Step}
		if ordered := c.task.Scoring.Ordered; ordered != nil {
			t.order = (i + 1) * rank(*ordered)
		}
		if point.Tool == "" && len(point.AnyOf) == 0 && point.Expect != "" {
			c.resolveProse(t, point)
		}
		t.sure, t.unsure = c.fitting(t.calls, c.calls)
		targets[i] = t
	}
	slices.SortStableFunc(targets, func(a, b *target) int {
		return cmp.Or(rank(a.order == 0)-rank(b.order == 0), a.order-b.order)
	})
	assigned := assign(targets)
	for i, t := range targets {
		if assigned[i] == task.Unassigned {
			c.explainUnreached(t, assigned)
		} else {
			t.Step = &assigned[i]
			c.judgeTiming(t, targets[:i])
		}
	}
	return results
}

// assign gives each target a step of its own, preferring steps that keep the order.
func assign(targets []*target) []int {
	choices := make([][]int, len(targets))
	floor, latest := -1, -1
	for i, t := range targets {
		if i > 0 && t.order != targets[i-1].order {
			floor = latest
		}
		split := 0
		if t.order > 0 {
			split, _ = slices.BinarySearch(t.sure, floor+1)
		}
		if choices[i] = slices.Concat(t.sure[split:], t.sure[:split]); len(t.sure) > 0 {
			latest = max(latest, choices[i][0])
		}
	}
	return task.Assign(choices)
}

func (c *checker) judgeTiming(t *target, earlier []*target) {
	t.Outcome = CheckpointReached
	if position, _ := slices.BinarySearch(c.calls, *t.Step); t.Due > 0 && position >= t.Due {
		t.Outcome, t.Detail = CheckpointLate, fmt.Sprintf("it was due by tool call %d, and came at call %d", t.Due, position+1)
	}
	// The one that was overtaken is the late one, so that one swap is charged once.
	for _, before := range earlier {
		reached := before.Outcome == CheckpointReached || before.Outcome == CheckpointLate
		if reached && before.order > 0 && before.order < t.order && *before.Step > *t.Step && !c.together(*t.Step, *before.Step) {
			before.Outcome, before.OutOfOrder, before.Detail = CheckpointLate, true, fmt.Sprintf("it should have come before %q", t.Name)
		}
	}
}

// together reports whether one model call asked for both tool calls, which then have no order.
func (c *checker) together(first, second int) bool {
	a, _ := slices.BinarySearch(c.calls, first)
	b, _ := slices.BinarySearch(c.calls, second)
	if b-a != second-first {
		return false
	}
	for i := first - 1; i >= 0; i-- {
		if s := &c.run.Steps[i]; s.Kind == step.KindLLM {
			return len(s.ToolCalls) >= second-i
		}
	}
	return false
}

func (c *checker) explainUnreached(t *target, assigned []int) {
	switch {
	case t.open:
		t.Outcome, t.Detail = CheckpointUndecided, "no rule can tell which tool it means; name the tool, describe the tools, or configure an embedder or a judge"
	case c.run.Partial || slices.ContainsFunc(t.unsure, func(i int) bool { return !slices.Contains(assigned, i) }):
		t.Outcome, t.Detail = CheckpointUndecided, unseenCall
	default:
		t.Outcome, t.Detail = CheckpointMissed, "there was no such call"
		for _, want := range t.calls {
			if at, why := c.nearest(want, c.calls); at != nil {
				t.Step, t.Detail = at, why
				return
			}
		}
	}
}
