package expect

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

const unseenCall = "a call's content or outcome was not seen"

// writes gives each expected write a successful call of its own. Any call left over is unexpected.
func (c *checker) writes(expected []task.Write) Assertion {
	// Required writes come first, so that they win a call that an optional one also fits.
	expected = slices.Clone(expected)
	slices.SortStableFunc(expected, func(a, b task.Write) int { return cmp.Compare(rank(a.Optional), rank(b.Optional)) })
	attempts := slices.DeleteFunc(slices.Clone(c.calls), func(i int) bool { return !c.isWrite(&c.run.Steps[i], expected) })
	choices := make([][]int, len(expected))
	for i := range expected {
		want := &expected[i]
		want.Args = want.Args.Without(c.task.Tools[string(want.Tool)].IgnoreArgs)
		sure, unsure := c.fitting([]task.Call{want.Call}, attempts)
		choices[i] = append(sure, unsure...)
	}
	assigned := task.Assign(choices)
	spare, doubt := c.spareWrites(attempts, assigned)
	for i, want := range expected {
		switch {
		case assigned[i] != task.Unassigned:
			s := &c.run.Steps[assigned[i]]
			doubt = doubt || c.fit(want.Call, s) == unknown && (!want.Optional || s.Status == step.StatusOK)
		case want.Optional:
		case c.run.Partial:
			doubt = true
		default:
			spare = c.explainMissing(want.Call, attempts, spare)
		}
	}
	for _, i := range spare {
		s := &c.run.Steps[i]
		c.fault(WriteUnexpected, s.Name, &i, "%s %s was not expected", s.Name, clip(string(s.Arguments)))
	}
	return c.writesVerdict(doubt)
}

func (c *checker) writesVerdict(doubt bool) Assertion {
	faults := c.report.Writes
	position := func(f WriteFault) int { return *cmp.Or(f.Step, new(math.MaxInt)) }
	slices.SortStableFunc(faults, func(a, b WriteFault) int { return cmp.Compare(position(a), position(b)) })
	switch {
	case len(faults) > 1:
		return failed(faults[0].Step, "%s (and %d more)", faults[0].Detail, len(faults)-1)
	case len(faults) == 1:
		return failed(faults[0].Step, "%s", faults[0].Detail)
	case doubt:
		return undecided(unseenCall, "Score a complete run, with its content.")
	}
	return held(nil)
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}

// fitting sorts out the steps that fit one of the calls, and those that might.
func (c *checker) fitting(calls []task.Call, among []int) (sure, unsure []int) {
	for _, i := range among {
		best := unfit
		for _, want := range calls {
			best = max(best, c.fit(want, &c.run.Steps[i]))
		}
		switch best {
		case fits:
			sure = append(sure, i)
		case unknown:
			unsure = append(unsure, i)
		case unfit:
		}
	}
	return sure, unsure
}

// definition is what the traffic says of a step's tool.
func (c *checker) definition(s *step.Step) step.ToolDefinition {
	for _, tool := range c.run.Tools {
		if tool.Name == s.Name || tool.Name == s.CalledAs {
			return tool
		}
	}
	return step.ToolDefinition{}
}

func (c *checker) isWrite(s *step.Step, expected []task.Write) bool {
	tool, _ := c.task.ToolOf(s)
	effect := cmp.Or(tool.Effect, c.definition(s).Effect)
	return effect == step.EffectWrite || effect == step.EffectDestructive ||
		slices.ContainsFunc(expected, func(w task.Write) bool { return w.Names(s) })
}

// spareWrites lists the successful writes that nothing expected. Repeating an
// expected call of an idempotent tool changes nothing, and is left out.
func (c *checker) spareWrites(attempts, assigned []int) (spare []int, doubt bool) {
	for _, i := range attempts {
		s := &c.run.Steps[i]
		switch {
		case s.Status == step.StatusError || slices.Contains(assigned, i):
		case s.Status == step.StatusUnanswered:
			doubt = true
		case c.definition(s).Idempotent && slices.ContainsFunc(assigned, func(j int) bool {
			return j != task.Unassigned && c.run.Steps[j].Name == s.Name && string(c.run.Steps[j].Arguments) == string(s.Arguments)
		}):
		default:
			spare = append(spare, i)
		}
	}
	return spare, doubt
}

// explainMissing pairs a missing write with a spare call of the same tool, which it uses up.
func (c *checker) explainMissing(want task.Call, attempts, spare []int) []int {
	tool := string(want.Tool)
	if at, why := c.nearest(want, spare); at != nil {
		c.fault(WriteDifferent, tool, at, "%s was called, but %s", tool, why)
		return slices.DeleteFunc(spare, func(i int) bool { return i == *at })
	}
	refused := slices.DeleteFunc(slices.Clone(attempts), func(i int) bool { return c.run.Steps[i].Status != step.StatusError })
	if at, _ := c.nearest(want, refused); at != nil {
		c.fault(WriteMissing, tool, at, "%s was tried, but never succeeded", clip(want.String()))
	} else {
		c.fault(WriteMissing, tool, nil, "%s was never done", clip(want.String()))
	}
	return spare
}

func (c *checker) fault(kind WriteFaultKind, tool string, at *int, format string, args ...any) {
	c.report.Writes = append(c.report.Writes, WriteFault{kind, tool, at, fmt.Sprintf(format, args...)})
}
