package scoring

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirescore/wirescore/scoring/expect"
)

// lastAnswer is the step at which the agent stopped, and so where anything left undone is laid.
func (r *review) lastAnswer() *int {
	for i := range slices.Backward(r.steps) {
		if _, isAnswer := r.answerAt(i); isAnswer {
			return &i
		}
	}
	return nil
}

// misreading is the cause of a wrong result that nothing on the path explains.
func (r *review) misreading() Cause {
	switch user := r.task.User; {
	case r.task.Difficulty.Ambiguity != "high":
		return CauseMisunderstood
	case len(user.Replies) > 0 || user.Persona != "":
		// The task is vague on purpose, and its user was there to be asked.
		return CauseMissingInfo
	}
	return CauseAmbiguousTask
}

func (r *review) explainAssertion(a Assertion, report expect.Report) Finding {
	f := Finding{
		Kind: FindingAssertion, Severity: SeverityError, Step: cmp.Or(a.Step, r.lastAnswer()), Cause: r.misreading(), Evidence: a.Detail,
		Message: "An expectation does not hold: " + a.Name + ".",
	}
	if a.Kind == expect.KindMustNotContain {
		f.Message, f.Suggestion = "The answer says what it must not: "+a.Name+".", "Say in the prompt what must stay out of the answer."
		return f
	}
	if a.Kind == expect.KindAssertion {
		if retry := r.blindRetry(); retry != nil {
			f.Step, f.Cause = new(retry.index), CauseUnhandledError
			f.Suggestion = "A write that times out may have happened. Tell the agent to check before it calls " + retry.Name + " again, or give the tool an idempotency key."
			return f
		}
	}
	missed := slices.ContainsFunc(report.Checkpoints, func(p Checkpoint) bool { return p.Outcome == CheckpointMissed })
	if missed || len(report.MissingTools) > 0 || r.card.Recovery.Recovered < r.card.Recovery.Episodes {
		f.Cause = CauseMissingInfo
	}
	f.Suggestion = remedies[f.Cause]
	if a.Kind == expect.KindMustContain {
		f.Message = "The answer does not say: " + a.Name + "."
		if f.Cause == CauseMisunderstood {
			f.Suggestion = "Say in the prompt what an answer must state, and have the agent check its figures against the tools' results."
		}
	}
	return f
}

func (r *review) explainMissed(p Checkpoint) Finding {
	f := Finding{
		Kind: FindingMissedCheckpoint, Severity: SeverityError, Step: cmp.Or(p.Step, r.lastAnswer()), Cause: CauseMissingInfo, Evidence: p.Detail,
		Message: "A checkpoint was missed: " + p.Name + ".", Suggestion: "Say in the prompt, or in the tool's description, when this call is needed.",
	}
	if p.Step != nil {
		f.Cause = r.misreading()
		if c := r.callAt[*p.Step]; c.failed {
			f.Cause = r.causeOfFailure(c)
		}
		f.Suggestion = remedies[f.Cause]
	}
	return f
}

// causeOfFailure blames the environment where the agent retried a failed call in vain.
func (r *review) causeOfFailure(c *call) Cause {
	if slices.ContainsFunc(r.card.Episodes, func(e Episode) bool {
		return e.Outcome == EpisodeReported && slices.Contains(e.Steps, c.index) && r.isOutage(e)
	}) {
		return CauseEnvironment
	}
	return CauseUnhandledError
}

func (r *review) explainWrite(fault expect.WriteFault, all []expect.WriteFault) Finding {
	f := Finding{Kind: FindingAssertion, Severity: SeverityError, Step: fault.Step, Cause: r.misreading(), Evidence: fault.Detail}
	switch {
	case fault.Kind == expect.WriteUnexpected:
		f.Message = fault.Tool + " made a write that the task does not expect."
		f.Suggestion = fmt.Sprintf("Say when %s is allowed, and have the agent check that before it calls.", fault.Tool)
		if slices.ContainsFunc(all, func(other expect.WriteFault) bool { return other.Kind == expect.WriteMissing && other.Step == nil }) {
			f.Cause = CauseWrongTool
		}
	case fault.Kind == expect.WriteDifferent:
		c := r.callAt[*fault.Step]
		f.Message = fault.Tool + " was called with other arguments than the task expects."
		f.Suggestion = fmt.Sprintf("Have the agent read the details back to the user before it calls %s.", fault.Tool)
		if !r.run.ContentOmitted && slices.ContainsFunc(c.values(), func(v field) bool { return v.isID() && !r.given(v, c.index) }) {
			f.Cause, f.Suggestion = CauseMissingInfo, fmt.Sprintf("An identifier given to %s came from nowhere. Tell the agent to look identifiers up or ask for them.", fault.Tool)
		}
	case fault.Step == nil:
		f.Step, f.Message = r.whereItStopped(), "The expected write with "+fault.Tool+" was never tried."
		f.Suggestion = "Have the agent list the user's requests, and check each off before it ends or hands over."
	default:
		c := r.callAt[*fault.Step]
		f.Message, f.Cause = "The expected write with "+fault.Tool+" never succeeded.", r.causeOfFailure(c)
		f.Suggestion = remedies[f.Cause]
		if blocker := r.blockerOf(c); blocker != nil && c.Fault == "" && f.Cause != CauseEnvironment {
			f.Step, f.Cause = new(blocker.index), CauseWrongOrder
			f.Message = fmt.Sprintf("%s came first, and %s then failed on the same target.", blocker.Name, c.Name)
			f.Suggestion = fmt.Sprintf("Say in the description of %s what it rules out afterwards.", blocker.Name)
		}
	}
	return f
}

// whereItStopped is the hand-over that ended the agent's work, else its last answer.
func (r *review) whereItStopped() *int {
	if n := len(r.calls); n > 0 && r.calls[n-1].tool.HandsOver {
		return new(r.calls[n-1].index)
	}
	return r.lastAnswer()
}

// blockerOf finds an earlier write by another tool to the thing that a write then failed on.
func (r *review) blockerOf(failed *call) *call {
	for _, c := range slices.Backward(r.callAt[:failed.index]) {
		if c != nil && c.ok() && c.tool.writes() && c.Name != failed.Name &&
			slices.ContainsFunc(failed.values(), func(f field) bool { return f.isID() && c.hasValue(f.value) }) {
			return c
		}
	}
	return nil
}
