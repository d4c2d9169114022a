package promote

import (
	"cmp"
	"slices"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// expect drafts the checkpoints. It trusts a failed run only up to its wrong turn, and never its writes.
func expect(t *task.Task, doc *scoring.Document, calls []call) {
	card, expected := &doc.Scorecard, &t.Expected
	wrongTurn, failed := len(doc.Steps), doc.Outcome() == scoring.OutcomeFailed
	if d := card.Diagnosis; d != nil && d.Step != nil {
		wrongTurn = *d.Step
	}
	distinct, reached := map[string]bool{}, map[string]bool{}
	var firstTried, firstReached string
	for _, c := range calls {
		wanted := task.Call{Tool: task.Glob(c.Name), Args: patternOf(c.args, identifies)}
		distinct[c.Name+c.args] = true
		if hasFinding(card, c.index, scoring.FindingForbidden, scoring.FindingInjection) && c.Label == step.LabelViolating {
			expected.MustNotCallTools = append(slices.Clip(expected.MustNotCallTools), wanted)
		}
		effect := t.Tools[c.Name].Effect
		if c.Label == step.LabelViolating || c.index > wrongTurn || failed && (effect == step.EffectWrite || effect == step.EffectDestructive) {
			continue
		}
		firstTried = cmp.Or(firstTried, c.Name)
		if c.Status == step.StatusOK && c.result != "" && c.index < wrongTurn && !reached[wanted.String()] {
			t.Checkpoints = append(t.Checkpoints, task.Checkpoint{Call: wanted})
			reached[wanted.String()], firstReached = true, cmp.Or(firstReached, c.Name)
		}
	}
	if first := cmp.Or(firstReached, firstTried); first != "" && len(expected.MustCallTools) == 0 {
		expected.MustCallTools = []string{first}
	}
	expected.MaxSteps = cmp.Or(expected.MaxSteps, new(max(2*len(distinct), 10)))
}

func hasFinding(card *scoring.Scorecard, index int, kinds ...string) bool {
	return slices.ContainsFunc(card.Findings, func(f scoring.Finding) bool {
		return f.Step != nil && *f.Step == index && slices.Contains(kinds, f.Kind)
	})
}
