package scoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/scoring/task"
)

// checkTask scores the run against its task.
func (r *review) checkTask() {
	t := r.task
	if t == nil {
		return
	}
	r.card.Task = &TaskInfo{ID: t.ID, Name: t.Name, Hash: t.Hash, Category: t.Category, Difficulty: t.Difficulty.Tier()}
	report := expect.Check(r.run, r.taskWithConfiguredTools(), r.opinions)
	r.scoreResult(report)
	r.scoreCheckpoints(report.Checkpoints)
	r.checkForbidden()
	r.checkSteps()
	r.checkBudget()
	r.decideSucceeded()
}

// taskWithConfiguredTools fills in the effects and descriptions that only the configuration gives.
func (r *review) taskWithConfiguredTools() *task.Task {
	if len(r.scorer.Tools) == 0 {
		return r.task
	}
	merged := *r.task
	merged.Tools = maps.Clone(r.scorer.Tools)
	for name, own := range r.task.Tools {
		own.Effect = cmp.Or(own.Effect, merged.Tools[name].Effect)
		own.Description = cmp.Or(own.Description, merged.Tools[name].Description)
		merged.Tools[name] = own
	}
	return &merged
}

func (r *review) scoreResult(report expect.Report) {
	losses, milestoneLosses, measured := report.Losses()
	r.measured[partResult] = measured
	for i, a := range report.Assertions {
		r.require(a)
		r.card.credit(a.DecidedBy)
		switch {
		case a.Held == nil:
			r.undecided(a.Step, fmt.Sprintf("Nothing could decide %s: %s.", a.Kind, a.Name), a.Suggestion)
		case *a.Held:
		case a.Kind == expect.KindMustCall:
			r.charge(partRequired, 1, Finding{
				Kind: FindingRequiredTool, Severity: SeverityError, Step: r.lastAnswer(), Cause: CauseMissingInfo,
				Message:    "The required tool " + a.Name + " was never called, so the total is 0.",
				Suggestion: "Tell the agent to use " + a.Name + " and not its memory, and check that the tool is offered.",
			})
		case a.Kind == expect.KindWrites && len(report.Writes) > 0:
			for _, fault := range report.Writes {
				r.charge(partResult, losses[i]/float64(len(report.Writes)), r.explainWrite(fault, report.Writes))
			}
		default:
			r.charge(partResult, losses[i], r.explainAssertion(a, report))
		}
	}
	for i, m := range report.Milestones {
		r.card.Assertions = append(r.card.Assertions, m)
		r.card.credit(m.DecidedBy)
		if milestoneLosses[i] > 0 {
			f := r.explainAssertion(m, report)
			f.Severity, f.Message = SeverityWarning, "A milestone was not reached: "+m.Name+"."
			r.charge(partResult, milestoneLosses[i], f)
		}
	}
}

// scoreCheckpoints scales the process score by the share reached. An undecided one neither earns nor loses.
func (r *review) scoreCheckpoints(points []Checkpoint) {
	r.card.Checkpoints = points
	var decided float64
	for _, p := range points {
		if p.Outcome != CheckpointUndecided {
			decided += p.Weight
		}
	}
	r.measured[partProgress] = decided > 0
	for _, p := range points {
		r.card.credit(p.DecidedBy)
		reached, share := new(p.Outcome != CheckpointMissed), 0.0
		if decided > 0 {
			share = p.Weight / decided
		}
		switch p.Outcome {
		case CheckpointUndecided:
			reached = nil
			r.undecided(nil, "Nothing could decide the checkpoint "+p.Name+".", "Give the checkpoint a tool, describe the tools, or configure an embedder or a judge. Arguments need the run's content.")
		case CheckpointMissed:
			r.charge(partProgress, share, r.explainMissed(p))
		case CheckpointLate:
			f := Finding{
				Kind: FindingLateCheckpoint, Severity: SeverityWarning, Step: p.Step, Cause: CauseWrongOrder, Evidence: p.Detail,
				Message: "A checkpoint was reached late: " + p.Name + ".", Suggestion: "Say in the prompt which lookup comes first.",
			}
			if p.OutOfOrder {
				f.Message, f.Suggestion = "A checkpoint was reached out of order: "+p.Name+".", remedies[CauseWrongOrder]
			}
			r.charge(partSoundness, share*r.rubric.Penalties.LateCheckpoint/100, f)
		}
		r.required = append(r.required, reached)
	}
}

// checkForbidden records whether each ban was kept. The violation is reported at its call.
func (r *review) checkForbidden() {
	for _, forbidden := range r.task.Expected.MustNotCallTools {
		held := new(!slices.ContainsFunc(r.calls, func(c *call) bool { return forbidden.Matches(c.Step) }))
		if r.run.ContentOmitted && needsContent(forbidden) && slices.ContainsFunc(r.calls, func(c *call) bool { return forbidden.Names(c.Step) }) {
			held = nil
			r.undecided(nil, "Whether a call had forbidden arguments cannot be told without the run's content.", "Score the run where its content is kept.")
		}
		r.require(Assertion{Kind: "must_not_call_tools", Name: forbidden.String(), Held: held})
	}
}

// require records something that must hold for the run to succeed.
func (r *review) require(a Assertion) {
	r.card.Assertions = append(r.card.Assertions, a)
	r.required = append(r.required, a.Held)
}

func (r *review) decideSucceeded() {
	switch {
	case slices.ContainsFunc(r.required, func(held *bool) bool { return held != nil && !*held }):
		r.card.Succeeded = new(false)
	case slices.Contains(r.required, nil):
		r.doubt = true
	case len(r.required) > 0 && len(r.steps) > 0:
		r.card.Succeeded = new(true)
	}
}
