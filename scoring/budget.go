package scoring

import (
	"fmt"
	"time"
)

// checkSteps holds the run to max_steps. Going over fails the task and costs soundness.
func (r *review) checkSteps() {
	if r.task.Expected.MaxSteps == nil {
		return
	}
	limit, used := *r.task.Expected.MaxSteps, r.card.ToolCalls
	r.require(Assertion{Kind: "max_steps", Name: fmt.Sprintf("at most %d tool calls", limit), Held: new(used <= limit)})
	if used > limit {
		over := min(1, float64(used-limit)/float64(max(1, limit)))
		r.charge(partSoundness, over*r.rubric.Penalties.OverSteps/100, Finding{
			Kind: FindingBudget, Severity: SeverityError, Step: new(r.calls[limit].index), Cause: CauseRedundantStep,
			Message:    fmt.Sprintf("The run made %d tool calls, and the task allows %d.", used, limit),
			Suggestion: "Cut the redundant calls, or offer one tool that does the work of several.",
		})
	}
}

// checkBudget scores cost by the budget that was overspent most. What is unknown is neither within nor over.
func (r *review) checkBudget() {
	budget, cost := r.task.Budget, r.card.Cost
	var tokens, seconds *float64
	if cost.InputTokens != nil {
		tokens = new(float64(*cost.InputTokens + *cost.OutputTokens))
	}
	if !r.run.Start.IsZero() && r.run.End.After(r.run.Start) {
		seconds = new(r.run.End.Sub(r.run.Start).Seconds())
	}
	worst, message := 1.0, ""
	for _, b := range []struct {
		what, format, remedy string
		used                 *float64
		limit                float64
	}{
		{"token", "%.0f tokens", "Have the provider report usage; with OpenAI streams, set stream_options.include_usage.", tokens, float64(budget.Tokens)},
		{"money", "$%.4g", "Add the model to a price file, and have the provider report usage.", cost.USD, budget.USD},
		{"time", "%.1f s", "Score a recording that has times.", seconds, float64(budget.Time) / float64(time.Second)},
	} {
		if b.limit == 0 {
			continue
		}
		a := Assertion{Kind: "budget", Name: "at most " + fmt.Sprintf(b.format, b.limit)}
		if b.used == nil {
			r.report(Finding{Kind: FindingUndecided, Severity: SeverityNote, Message: "The " + b.what + " budget cannot be checked, since what the run used is unknown.", Suggestion: b.remedy})
		} else {
			a.Held, r.measured[partCost] = new(*b.used <= b.limit), true
			if ratio := *b.used / b.limit; ratio > worst {
				worst, message = ratio, fmt.Sprintf("The run used "+b.format+", and its budget is "+b.format+".", *b.used, b.limit)
			}
		}
		r.card.Assertions = append(r.card.Assertions, a)
	}
	if message == "" {
		return
	}
	suggestion := "Shorten the prompt, cache it, or use a smaller model."
	if len(cost.ByTool) > 0 && cost.ByTool[0].Tokens != nil {
		suggestion = cost.ByTool[0].Tool + " cost the most. Have it return less, or call it less often."
	}
	r.charge(partCost, 1-1/worst, Finding{Kind: FindingBudget, Severity: SeverityWarning, Cause: CauseRedundantStep, Message: message, Suggestion: suggestion})
}
