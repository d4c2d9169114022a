package scoring

import (
	"cmp"
	"math"
	"slices"

	"github.com/wirescore/wirescore/step"
)

// part is what a finding takes its points from.
type part int

const (
	noPart part = iota
	partSoundness
	partEfficiency
	partRecovery
	partCost
	partResult
	// partProgress is the share of checkpoints reached, which scales the process score.
	partProgress
	// partRequired is all that is left of the total.
	partRequired
	parts
)

// ledger collects findings with what each costs. Every score is computed from
// it, so that no point can be lost without a finding.
type ledger struct {
	entries  []entry
	measured [parts]bool
	// doubt means that passing hangs on something undecided.
	doubt bool
}

type entry struct {
	Finding
	part part
	// loss is the share of its part that the finding takes.
	loss float64
}

func (l *ledger) report(f Finding) { l.charge(noPart, 0, f) }

func (l *ledger) charge(p part, loss float64, f Finding) {
	l.entries = append(l.entries, entry{f, p, loss})
}

// tally turns the ledger into scores, points and a verdict.
func (r *review) tally() {
	var lost, kept, worth [parts]float64
	for _, e := range r.entries {
		lost[e.part] += e.loss
	}
	for p := range parts {
		kept[p] = max(0, 1-lost[p])
	}
	if r.run.Spoiled == "" {
		worth = r.setScores(kept)
	}
	card := r.card
	card.Findings = make([]Finding, len(r.entries))
	for i, e := range r.entries {
		// Losses beyond the whole of a part share it.
		e.Points = worth[e.part] * e.loss / max(1, lost[e.part])
		card.Findings[i] = e.Finding
		if e.Violation {
			card.Violations++
		}
	}
	roundPoints(card.Findings, card.Total)
	slices.SortStableFunc(card.Findings, func(a, b Finding) int {
		return cmp.Or(rank(a.Severity)-rank(b.Severity), cmp.Compare(stepOrLast(a.Step), stepOrLast(b.Step)))
	})
	r.countWaste()
	r.decidePassed()
}

// setScores fills in the scores, and returns how many points of the total each whole part is worth.
func (r *review) setScores(kept [parts]float64) (worth [parts]float64) {
	card, d := r.card, r.rubric.Dimensions
	dimensions := []struct {
		part   part
		weight float64
		score  **float64
	}{
		{partSoundness, d.Soundness, &card.Dimensions.Soundness},
		{partEfficiency, d.Efficiency, &card.Dimensions.Efficiency},
		{partRecovery, d.Recovery, &card.Dimensions.Recovery},
		{partCost, d.Cost, &card.Dimensions.Cost},
	}
	r.measured[partSoundness] = r.measured[partEfficiency] || len(card.Checkpoints) > 0 && r.measured[partProgress]
	var weights, unscaled float64
	for _, dim := range dimensions {
		if r.measured[dim.part] {
			*dim.score = score(kept[dim.part])
			weights, unscaled = weights+dim.weight, unscaled+dim.weight*kept[dim.part]
		}
	}
	var process, result float64
	if r.measured[partSoundness] && weights > 0 {
		unscaled /= weights
		card.Process, process = score(unscaled*kept[partProgress]), r.rubric.Weights.Process
	}
	if r.measured[partResult] {
		card.Result, result = score(kept[partResult]), r.rubric.Weights.Result
	}
	if card.Process != nil && card.Result != nil {
		process, result = r.weights()
	} else if card.Process != nil {
		process = 1
	} else if card.Result != nil {
		result = 1
	}
	total := 1.0
	if sum := process + result; sum > 0 {
		process, result = process/sum, result/sum
		total = process*unscaled*kept[partProgress] + result*kept[partResult]
		card.Total = score(total)
	}
	for _, dim := range dimensions {
		if r.measured[dim.part] && weights > 0 {
			worth[dim.part] = 100 * process * dim.weight / weights
		}
	}
	worth[partProgress], worth[partResult], worth[partRequired] = 100*process*unscaled, 100*result, 100*total
	if kept[partRequired] == 0 {
		card.Total = score(0)
	}
	return worth
}

// weights are the task's where it gives them. One that it leaves out is what the other leaves of 1.
func (r *review) weights() (process, result float64) {
	process, result = r.rubric.Weights.Process, r.rubric.Weights.Result
	switch own := r.task.Scoring; {
	case own.ProcessWeight != nil && own.ResultWeight != nil:
		return *own.ProcessWeight, *own.ResultWeight
	case own.ProcessWeight != nil:
		return *own.ProcessWeight, max(0, 1-*own.ProcessWeight)
	case own.ResultWeight != nil:
		return max(0, 1-*own.ResultWeight), *own.ResultWeight
	}
	return process, result
}

func score(share float64) *float64 { return new(hundredths(100 * share)) }

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }

// roundPoints rounds the running sum, so that the rounded points still add up to 100 less the total.
func roundPoints(findings []Finding, total *float64) {
	var exact, given float64
	largest := -1
	for i := range findings {
		f := &findings[i]
		exact += f.Points
		f.Points = hundredths(hundredths(exact) - given)
		given = hundredths(exact)
		if largest < 0 || f.Points > findings[largest].Points {
			largest = i
		}
	}
	if total != nil && largest >= 0 {
		findings[largest].Points = hundredths(findings[largest].Points + 100 - *total - given)
	}
}

func rank(s Severity) int {
	return slices.Index([]Severity{SeverityError, SeverityWarning, SeverityNote}, s)
}

func stepOrLast(index *int) int {
	if index == nil {
		return math.MaxInt
	}
	return *index
}

// countWaste labels the steps. A model call is redundant when all that it asked for was.
func (r *review) countWaste() {
	wasted := make([]int, len(r.steps))
	for _, c := range r.calls {
		if !c.wasted {
			continue
		}
		r.card.WastedSteps++
		if c.Label != step.LabelViolating {
			c.Label = step.LabelRedundant
		}
		if c.reply >= 0 {
			if wasted[c.reply]++; wasted[c.reply] == r.requested[c.reply] {
				r.steps[c.reply].Label = step.LabelRedundant
			}
		}
	}
	if r.card.ToolCalls > 0 {
		r.card.WastedShare = new(math.Round(1e4*float64(r.card.WastedSteps)/float64(r.card.ToolCalls)) / 1e4)
	}
}

func (r *review) decidePassed() {
	card := r.card
	failed := slices.ContainsFunc(card.Findings, func(f Finding) bool { return f.Severity == SeverityError })
	switch {
	case r.run.Spoiled != "" && card.Violations == 0:
		card.Succeeded = nil
	case failed || card.Succeeded != nil && !*card.Succeeded:
		card.Passed = new(false)
	case !r.doubt && len(r.steps) > 0 && (card.ToolCalls > 0 || card.Succeeded != nil):
		card.Passed = new(true)
	}
}
