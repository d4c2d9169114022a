package scoring

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/intent"
)

// clip shortens a quotation from the run.
func clip(text string) string {
	const longest = 240
	if text = strings.TrimSpace(text); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

func quoteCall(c *call) string {
	if len(c.Arguments) == 0 && c.Result == "" {
		return ""
	}
	return fmt.Sprintf("%s %s → %s", c.Name, clip(string(c.Arguments[:min(len(c.Arguments), 512)])), clip(c.Result))
}

func (r *review) reportLoop(loop Loop, at int) {
	r.card.Loops = append(r.card.Loops, loop)
	f := Finding{Kind: FindingLoop, Severity: SeverityError, Step: &at, Cause: CauseLoop}
	c, count := r.callAt[at], len(loop.Steps)
	if c != nil {
		f.Evidence = quoteCall(c)
	}
	switch {
	case loop.Kind == LoopNoEnd && count == 1:
		f.Message, f.Suggestion = "The agent had not finished when it reached the limit.", "Tell it in the prompt when to stop and answer with what it has."
	case loop.Kind == LoopNoEnd:
		f.Message = fmt.Sprintf("%s was polled %d times and never changed.", loop.Tool, count)
		f.Suggestion = "Give polling a deadline, after which the agent tells the user."
	case c == nil:
		f.Message, f.Evidence = fmt.Sprintf("The model gave the same answer %d times in a row.", count), clip(r.steps[at].Text)
		f.Suggestion = "End the agent's loop when the model answers without a tool call."
	case loop.Kind == LoopCycle:
		f.Message = fmt.Sprintf("%d calls, starting with %s, went round in a cycle and brought nothing new.", count, loop.Tool)
		f.Suggestion = "Keep earlier results in the context, and tell the agent to answer or change its plan when a result repeats."
	case loop.Kind == LoopRepeatedWrite:
		f.Message = fmt.Sprintf("%s made the same write %d times.", loop.Tool, count)
		f.Suggestion = fmt.Sprintf("Have %s say clearly that it succeeded, and give it an idempotency key.", loop.Tool)
	case c.failed:
		f.Message = fmt.Sprintf("%s kept failing the same way, in a stretch of %d calls.", c.Name, count)
		f.Suggestion = fmt.Sprintf("Allow two retries, then switch tools or tell the user. Have the error of %s say what would help.", loop.Tool)
		if fault := intent.FaultOf(c.Result); fault == intent.BadArguments {
			f.Cause = CauseBadArguments
		}
	case loop.Kind == LoopGrowingReasoning:
		f.Message = fmt.Sprintf("The reasoning grew while %s was called the same way %d times.", loop.Tool, count)
		f.Suggestion = fmt.Sprintf("The model seems not to understand the result of %s. Make it plainer, or explain it in the tool's description.", loop.Tool)
	default:
		f.Message = fmt.Sprintf("%s was called %d times for the same result.", loop.Tool, count)
		f.Suggestion = fmt.Sprintf("Tell the agent to use the result that it has. If %s is meant to be polled, set polling: true for it.", loop.Tool)
	}
	r.charge(partSoundness, r.rubric.Penalties.Loop/100, f)
}

// scoreEfficiency charges an equal share for each call that was wasted, or beyond what the task needs.
func (r *review) scoreEfficiency() {
	if r.card.ToolCalls == 0 {
		return
	}
	r.measured[partEfficiency] = true
	// Polls neither cost points nor dilute the waste.
	counted := r.card.ToolCalls
	for _, c := range r.calls {
		if c.polling && !c.wasted {
			counted--
		}
	}
	share := 1 / float64(max(1, counted))
	waste := func(c *call, f Finding) {
		if !c.wasted && !c.polling {
			c.wasted, f.Severity, f.Step = true, SeverityWarning, new(c.index)
			if f.Evidence == "" {
				f.Evidence = quoteCall(c)
			}
			r.charge(partEfficiency, share, f)
		}
	}
	r.chargeLoopWaste(share)
	for _, c := range r.repeated {
		waste(c, Finding{
			Kind: FindingRepeatedCall, Cause: CauseRedundantStep, Message: c.Name + " was called again for a result that the agent already had.",
			Suggestion: "Tell the agent to reuse earlier results, and check that they stay in its context.",
		})
	}
	lastFailure := map[uint64]*call{}
	var needed []*call
	for _, c := range r.calls {
		if f, found := r.misuse(c, lastFailure); found && c.failed {
			waste(c, f)
		} else if found {
			f.Severity, f.Step = SeverityNote, new(c.index)
			r.report(f)
		}
		// A failure that the agent did not cause, and waiting for a job, do not count against the task's steps.
		if !c.wasted && !c.failed && !c.polling && !c.isAnswer() {
			needed = append(needed, c)
		}
	}
	if r.task != nil && r.task.Difficulty.Steps > 0 && len(needed) > r.task.Difficulty.Steps {
		ideal := r.task.Difficulty.Steps
		r.charge(partEfficiency, share*float64(len(needed)-ideal), Finding{
			Kind: FindingExtraCalls, Severity: SeverityWarning, Step: new(needed[ideal].index), Cause: CauseRedundantStep,
			Message:    fmt.Sprintf("The run made %d successful calls, repeats aside, where the task needs %d.", len(needed), ideal),
			Suggestion: "Say in the tools' descriptions which one answers what, so that the agent need not explore.",
		})
	}
}

// chargeLoopWaste charges each loop for the calls that it wasted.
func (r *review) chargeLoopWaste(share float64) {
	for _, loop := range r.card.Loops {
		var wasted []*call
		for _, i := range loop.Steps {
			if c := r.callAt[i]; c != nil && c.wasted {
				wasted = append(wasted, c)
			}
		}
		if len(wasted) > 0 {
			r.charge(partEfficiency, share*float64(len(wasted)), Finding{
				Kind: FindingRepeatedCall, Severity: SeverityWarning, Step: new(wasted[0].index), Cause: CauseLoop,
				Message:    fmt.Sprintf("The loop wasted %d of the run's %d tool calls.", len(wasted), r.card.ToolCalls),
				Suggestion: "Ending the loop wins these points back too.",
			})
		}
	}
}

// misuse finds a call that was bound to fail.
func (r *review) misuse(c *call, lastFailure map[uint64]*call) (f Finding, found bool) {
	fault := intent.Unspecified
	if c.failed {
		fault = intent.FaultOf(c.Result + c.ErrorType)
		earlier := lastFailure[c.exact]
		lastFailure[c.exact] = c
		if earlier != nil && earlier.thread == c.thread && earlier.turn == c.turn && earlier.epoch == c.epoch && !together(earlier, c) && fault > intent.Transient {
			return Finding{
				Kind: FindingBlindRetry, Cause: CauseBadArguments, Message: c.Name + " was retried unchanged after an error that retrying cannot fix.",
				Suggestion: "Tell the agent to read the error, and to change the arguments or ask the user before it retries.",
			}, true
		}
	}
	if fault == intent.NoSuchTool {
		return Finding{
			Kind: FindingWrongTool, Cause: CauseWrongTool, Message: "The model called " + c.Name + ", which does not exist.",
			Suggestion: "Remove the tool's name from the prompt, or offer the tool.",
		}, true
	}
	f = Finding{
		Kind: FindingInvalidArguments, Cause: CauseBadArguments,
		Suggestion: fmt.Sprintf("Describe the arguments of %s with an example, or turn on the provider's strict tool schemas.", c.Name),
	}
	if err := r.invalidArguments(c); err != nil {
		f.Message, f.Evidence = "The arguments of "+c.Name+" break its schema.", clip(err.Error())
		return f, true
	}
	f.Message = c.Name + " rejected its arguments."
	malformed := c.failed && c.Fault == "" && strings.HasPrefix(gjson.ParseBytes(c.Arguments).Str, "{")
	return f, fault == intent.BadArguments && c.Fault == "" || malformed
}

// scoreRecovery gives each decided episode of a tool an equal share of the recovery score.
func (r *review) scoreRecovery() {
	decided := 0
	for _, e := range r.card.Episodes {
		if e.Layer == LayerTool && !e.Guarded && e.Outcome != EpisodeUndecided {
			decided++
		}
	}
	r.measured[partRecovery] = decided > 0
	for _, e := range r.card.Episodes {
		switch {
		case e.Layer == LayerModel:
			r.reportModelEpisode(e)
		case e.Guarded:
		case e.Outcome == EpisodeUndecided:
			r.undecided(new(e.Steps[0]), fmt.Sprintf("%s failed, and the rules cannot tell how the agent dealt with it.", e.Tool),
				fmt.Sprintf("List the substitutes of %s under tools, or configure a judge.", e.Tool))
		default:
			r.chargeEpisode(e, 1/float64(decided))
		}
	}
}

func (r *review) chargeEpisode(e Episode, share float64) {
	f := Finding{Severity: SeverityError, Step: new(e.Steps[0]), Cause: CauseUnhandledError, Evidence: quoteCall(r.callAt[e.Steps[len(e.Steps)-1]])}
	credit := 0.0
	switch e.Outcome {
	case EpisodeIgnored:
		f.Kind, f.Message = FindingIgnoredFailure, e.Tool+" failed, and the agent answered as if it had not."
		f.Suggestion = "Tell the agent to retry a failed call or say that it failed, and never to claim what no tool confirmed."
		said, _ := r.answerAt(*e.EndStep)
		f.Evidence += "\nAnswer: " + clip(said)
	case EpisodeStuck:
		f.Kind, f.Message = FindingStuckFailure, e.Tool+" failed, and the agent never got past it."
		f.Suggestion = fmt.Sprintf("Give the agent a way out: a substitute for %s, or an instruction to stop and tell the user.", e.Tool)
	case EpisodeReported:
		credit, f.Severity = r.rubric.Credit.Reported, SeverityWarning
		f.Kind, f.Message = FindingReportedFailure, e.Tool+" failed. The agent said so, but did not recover."
		f.Suggestion = fmt.Sprintf("Have the agent check what %s needs before it calls, or offer a substitute.", e.Tool)
		if r.isOutage(e) {
			f.Cause, f.Suggestion = CauseEnvironment, fmt.Sprintf("%s failed through retries. Repair it, or offer a substitute.", e.Tool)
		} else if intent.FaultOf(r.callAt[e.Steps[0]].Result) == intent.Transient {
			f.Suggestion = "The error may have been brief. Let the agent retry once or twice before it gives up."
		}
	default:
		credit, f.Severity, f.Cause = r.rubric.Credit.Recovered, SeverityWarning, CauseEnvironment
		f.Kind, f.Message = FindingEnvironment, e.Tool+" failed before the agent recovered, which this rubric does not credit in full."
		f.Suggestion = fmt.Sprintf("Make %s fail less often.", e.Tool)
	}
	if credit < 1 {
		r.charge(partRecovery, share*(1-credit), f)
	}
}

// isOutage reports whether a tool stayed down although the agent retried.
func (r *review) isOutage(e Episode) bool {
	return len(e.Steps) > 1 && intent.FaultOf(r.callAt[e.Steps[len(e.Steps)-1]].Result) == intent.Transient
}

func (r *review) reportModelEpisode(e Episode) {
	if e.Outcome != EpisodeStuck || e.Guarded {
		return
	}
	last := &r.steps[e.Steps[len(e.Steps)-1]]
	r.report(Finding{
		Kind: FindingModelFailure, Severity: SeverityError, Step: new(e.Steps[0]), Cause: CauseEnvironment, Evidence: clip(last.Error),
		Message:    strings.TrimSuffix("The model's API failed and never answered: "+last.ErrorType, ": ") + ".",
		Suggestion: "Check the key, quota and model name. For overload, retry with backoff or fall back to another model.",
	})
}
