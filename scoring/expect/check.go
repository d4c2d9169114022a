package expect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Check holds a run to its task. Opinions may be nil.
func Check(run *step.Run, t *task.Task, opinions Opinions) Report {
	c := &checker{run: run, task: t, opinions: opinions}
	for i := range run.Steps {
		if run.Steps[i].Kind == step.KindTool {
			c.calls = append(c.calls, i)
		}
	}
	expected := &t.Expected
	for _, name := range expected.MustCallTools {
		c.add(KindMustCall, name, 0, c.required(name))
	}
	for _, p := range expected.MustContain {
		c.add(KindMustContain, p.String(), p.Share(), c.onAnswers(func(s *subject) Assertion { return c.contains(s, p) }))
	}
	for _, p := range expected.MustNotContain {
		c.add(KindMustNotContain, p.String(), p.Share(), c.onAnswers(func(s *subject) Assertion { return c.omits(s, p) }))
		c.markBan(true)
	}
	if expected.Writes != nil {
		c.add(KindWrites, "exactly the expected writes", float64(max(1, len(*expected.Writes))), c.writes(*expected.Writes))
		c.markBan(!expected.RequiresWrite())
	}
	for i := range expected.Assertions {
		a := &expected.Assertions[i]
		c.add(KindAssertion, a.String(), a.Share(), c.assert(a))
		c.markBan(a.OnlyForbids())
	}
	for _, point := range expected.Rubric {
		c.add(KindRubric, point.Point, point.Share(), c.onAnswers(func(s *subject) Assertion { return c.meets(s, point.Point) }))
	}
	c.discountKeptBans()
	for i := range t.Milestones {
		m := &t.Milestones[i]
		c.report.Milestones = append(c.report.Milestones, named(KindMilestone, m.String(), m.Share(), c.assert(m)))
	}
	c.report.Checkpoints = c.checkpoints()
	return c.report
}

type checker struct {
	run      *step.Run
	task     *task.Task
	opinions Opinions
	// calls indexes the tool steps.
	calls  []int
	said   *subject
	report Report
	// bans indexes the assertions that hold for an agent that does nothing.
	bans []int
}

func (c *checker) add(kind, name string, weight float64, a Assertion) {
	c.report.Assertions = append(c.report.Assertions, named(kind, name, weight, a))
}

// markBan says whether the latest assertion is a ban.
func (c *checker) markBan(isBan bool) {
	if isBan {
		c.bans = append(c.bans, len(c.report.Assertions)-1)
	}
}

// discountKeptBans makes doing nothing earn nothing: beside anything that is asked for, a ban only costs when broken.
func (c *checker) discountKeptBans() {
	assertions, asks := c.report.Assertions, false
	for i := range assertions {
		asks = asks || assertions[i].Weight > 0 && !slices.Contains(c.bans, i)
	}
	for _, i := range c.bans {
		if asks && !assertions[i].Failed() {
			assertions[i].Weight = 0
		}
	}
}

func named(kind, name string, weight float64, a Assertion) Assertion {
	a.Kind, a.Name, a.Weight = kind, name, weight
	return a
}

func held(at *int) Assertion { return Assertion{Held: new(true), Step: at} }

func failed(at *int, format string, args ...any) Assertion {
	return Assertion{Held: new(false), Step: at, Detail: fmt.Sprintf(format, args...)}
}

func undecided(detail, suggestion string) Assertion {
	return Assertion{Detail: detail, Suggestion: suggestion}
}

func withoutContent() Assertion {
	return undecided("the run's content was not kept", "Score the run where its content is kept.")
}

// all holds when every part does. One failure outweighs any doubt.
func all(parts []Assertion) Assertion {
	if i := slices.IndexFunc(parts, Assertion.Failed); i >= 0 {
		return parts[i]
	}
	result := held(nil)
	for _, part := range parts {
		if part.Held == nil {
			return part
		}
		if result.DecidedBy == "" {
			part.Step = cmp.Or(part.Step, result.Step)
			result = part
		}
	}
	return result
}

// some holds when any part does, and fails when all do.
func some(parts []Assertion) Assertion {
	result := parts[0]
	for _, part := range parts {
		if part.Held == nil {
			result = part
		} else if *part.Held {
			return part
		}
	}
	return result
}

func (c *checker) required(name string) Assertion {
	for _, i := range c.calls {
		if (task.Call{Tool: task.Glob(name)}).Names(&c.run.Steps[i]) {
			return held(&i)
		}
	}
	for i := range c.run.Steps {
		if slices.ContainsFunc(c.run.Steps[i].ProviderTools, func(t step.ProviderTool) bool { return task.Glob(name).Match(t.Name) }) {
			return held(&i)
		}
	}
	if c.run.Partial {
		return undecided("steps of the run are missing", "Score a complete run.")
	}
	c.report.MissingTools = append(c.report.MissingTools, name)
	return failed(nil, "%s was never called", name)
}

// fit says how well a step fits a described call.
type fit int

const (
	unfit fit = iota
	// unknown means that the step might fit, but its content or its outcome was not seen.
	unknown
	fits
)

// fit is of successful calls only.
func (c *checker) fit(want task.Call, s *step.Step) fit {
	switch {
	case s.Status == step.StatusError || !want.Names(s):
		return unfit
	case c.run.ContentOmitted && (want.Args != nil || want.Result != nil):
		return unknown
	case !want.Args.Match(s.Arguments):
		return unfit
	case s.Status == step.StatusUnanswered:
		return unknown
	case want.Result.MatchText(s.Result), s.Structured != nil && want.Result.MatchText(string(s.Structured)):
		return fits
	case s.Capture != "":
		return unknown
	}
	return unfit
}

// nearest finds the call that came closest to a wanted one, and says what was wrong with it.
func (c *checker) nearest(want task.Call, among []int) (at *int, why string) {
	least := 0
	for _, i := range among {
		s := &c.run.Steps[i]
		if want.Tool == "" || !want.Names(s) {
			continue
		}
		differences := want.Args.Differences(s.Arguments)
		if at != nil && len(differences) >= least {
			continue
		}
		switch at, least = &i, len(differences); {
		case len(differences) > 0 && !c.run.ContentOmitted:
			why = describe(differences)
		case s.Status == step.StatusError:
			why = "the call failed"
		case !want.Args.Match(s.Arguments):
			why = "its arguments do not fit " + want.Args.String()
		case !want.Result.MatchText(s.Result):
			why = "its result does not fit " + want.Result.String()
		default:
			why = "that call already counts for another entry"
		}
	}
	return at, why
}

func describe(differences []task.Difference) string {
	parts := make([]string, min(3, len(differences)))
	for i := range parts {
		d := differences[i]
		d.Got, d.Want = clip(d.Got), clip(d.Want)
		parts[i] = d.String()
	}
	return strings.Join(parts, "; ")
}

func clip(text string) string {
	const most = 160
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
