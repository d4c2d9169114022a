package scoring

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/step"
)

// longRun is how many tool calls a run must have made for a timeout to be blamed on its not ending.
const longRun = 10

// cutShort reports whether something other than the agent ended the watching.
func (r *review) cutShort() bool {
	return r.run.Partial || slices.Contains([]step.CloseReason{step.ClosedInterrupted, step.ClosedShutdown, step.ClosedMemory, step.ClosedMaxAge}, r.run.CloseReason) ||
		r.run.CloseReason == step.ClosedMaxSteps && r.run.Source == step.SourceLive
}

// answered reports whether the agent's last word came after its last tool call.
func (r *review) answered() bool {
	for i := range slices.Backward(r.steps) {
		if _, isAnswer := r.answerAt(i); isAnswer || r.callAt[i] != nil {
			return isAnswer
		}
	}
	return false
}

// checkEnding finds crashes, limits and spoiled trials.
func (r *review) checkEnding() {
	run := r.run
	var last *int
	if len(r.steps) > 0 {
		last = new(len(r.steps) - 1)
	}
	crash := func(cause Cause, message, suggestion string) {
		r.crashed = true
		r.charge(partSoundness, r.rubric.Penalties.Crash/100, Finding{
			Kind: FindingCrash, Severity: SeverityError, Step: last, Cause: cause, Message: message, Suggestion: suggestion,
		})
	}
	switch {
	case run.Spoiled != "":
		r.report(Finding{
			Kind: FindingEnvironment, Severity: SeverityNote, Cause: CauseEnvironment, Evidence: clip(run.Spoiled),
			Message:    "The environment spoiled this trial, so it has no scores.",
			Suggestion: "Repair the mock, recording or service, and run the trial again.",
		})
	case r.cutShort():
	case run.CloseReason == step.ClosedMaxSteps, run.CloseReason == step.ClosedTimeout && len(r.calls) >= longRun && !r.answered():
		r.crashed = true
		if len(r.card.Loops) == 0 && last != nil {
			r.reportLoop(Loop{Kind: LoopNoEnd, Steps: []int{*last}}, *last)
		}
	case run.CloseReason == step.ClosedTimeout:
		crash(r.causeOfCrash(), "The agent ran out of time.", "Put a timeout on the last step's call, or allow the task more time.")
	case valueOf(run.ExitCode) != 0:
		crash(r.causeOfCrash(), fmt.Sprintf("The agent exited with code %d.", *run.ExitCode), "Read its stderr. If a tool raised, catch the error and give it to the model as the tool's result.")
	case run.ExitCode == nil:
		if c := r.abandonedCall(); c != nil {
			last = new(c.index)
			crash(CauseUnhandledError, fmt.Sprintf("The run ended while %s had no result.", c.Name), "Catch the tool's errors, give it a timeout, and return the failure to the model.")
		}
	}
}

// abandonedCall finds the call that the run died in. A call that only carries structured output needs no result.
func (r *review) abandonedCall() *call {
	if len(r.steps) == 0 {
		return nil
	}
	c := r.callAt[len(r.steps)-1]
	if c == nil || c.Status != step.StatusUnanswered || c.tool.Kind == intent.Answers {
		return nil
	}
	isSchema := c.Name != "" && unicode.IsUpper(rune(c.Name[0])) || c.tool.Kind == intent.Unknown || c.tool.Verb == "extract" || c.tool.Verb == "classify"
	if c.Observed || !isSchema || slices.ContainsFunc(r.calls, func(other *call) bool { return other.Name == c.Name && other.Status != step.StatusUnanswered }) {
		return c
	}
	r.undecided(new(c.index), fmt.Sprintf("The run ended while %s had no result, which is a crash unless the call only carries structured output.", c.Name),
		"Start the agent with wirescore run, which sees its exit code.")
	return nil
}

func (r *review) causeOfCrash() Cause {
	if len(r.steps) > 0 {
		if s := &r.steps[len(r.steps)-1]; s.Kind == step.KindTool || len(s.ToolCalls) > 0 {
			return CauseUnhandledError
		}
	}
	return CauseEnvironment
}

// undecided notes something on which passing hangs, with how to make it decidable.
func (r *review) undecided(at *int, message, suggestion string) {
	r.doubt = true
	r.report(Finding{Kind: FindingUndecided, Severity: SeverityNote, Step: at, Message: message, Suggestion: suggestion})
}
