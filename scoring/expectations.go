package scoring

import (
	"slices"
)

// checkTask scores the run against its task.
func (r *review) checkTask() {
	t := r.task
	if t == nil {
		return
	}
	r.card.Task = &TaskInfo{ID: t.ID, Name: t.Name, Hash: t.Hash, Category: t.Category, Difficulty: t.Difficulty.Tier()}
	r.checkForbidden()
	r.checkSteps()
	r.checkBudget()
	r.decideSucceeded()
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
