package scoring

import (
	"cmp"
	"slices"
	"strings"
)

// diagnose names the first step at which a failed run went wrong, and one cause.
func (r *review) diagnose() {
	if passed := r.card.Passed; r.run.Spoiled == "" && (passed == nil || *passed) {
		return
	}
	suspects := slices.DeleteFunc(slices.Clone(r.card.Findings), func(f Finding) bool { return !r.explainsFailure(f) })
	if len(suspects) == 0 {
		return
	}
	first := slices.MinFunc(suspects, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(r.onset(a), r.onset(b)), isSymptom(a)-isSymptom(b), cmp.Compare(b.Points, a.Points))
	})
	d := &Diagnosis{Step: first.Step, Cause: first.Cause, Summary: first.Message, Suggestion: first.Suggestion}
	r.card.Diagnosis = d
	// A wrong result on a sound path is all that the rules cannot explain.
	if first.Kind != FindingAssertion {
		return
	}
	choices := make([]string, len(Causes))
	for i, cause := range Causes {
		choices[i] = string(cause)
	}
	at := -1
	if first.Step != nil {
		at = *first.Step
	}
	if cause := Cause(r.choose(TopicCause, at, "The run did not meet its task. What was the main cause?", strings.TrimSpace(first.Message+"\n"+first.Evidence), choices...)); cause != "" && cause != d.Cause {
		d.Cause, d.Suggestion = cause, remedies[cause]
	}
}

// explainsFailure picks the findings that failed the run, and the failures that left its task undone.
func (r *review) explainsFailure(f Finding) bool {
	if r.run.Spoiled != "" {
		return f.Kind == FindingEnvironment
	}
	undone := r.card.Succeeded != nil && !*r.card.Succeeded
	return f.Severity == SeverityError || undone && f.Kind == FindingReportedFailure
}

// onset orders findings by when their mistake was made. A loop explains the failure that it is stuck on.
func (r *review) onset(f Finding) int {
	if f.Cause == CauseUnhandledError && f.Step != nil {
		if c := r.callAt[*f.Step]; c != nil && c.looped {
			return len(r.steps)
		}
	}
	return stepOrLast(f.Step)
}

// isSymptom ranks a wrong result after any other finding at its step, which may be the reason for it.
func isSymptom(f Finding) int {
	if f.Kind == FindingAssertion {
		return 1
	}
	return 0
}

// remedies are the general suggestions for each cause.
var remedies = map[Cause]string{
	CauseMisunderstood:  "Have the agent restate the request before it acts, and add an example of this kind of request to the prompt.",
	CauseMissingInfo:    "Tell the agent to look facts up or ask for them, and check that a tool provides them.",
	CauseUnhandledError: "Tell the agent to retry a failed call, use a substitute, or say that it failed.",
	CauseRedundantStep:  "Tell the agent to reuse earlier results.",
	CauseWrongOrder:     "State in the tools' descriptions what must come before each.",
	CauseLoop:           "Tell the agent to change its plan or stop when a result repeats.",
	CauseBadArguments:   "Describe the tool's arguments with an example, and make its errors say what is wrong.",
	CauseWrongTool:      "Make each tool's description say when it applies and when it does not.",
	CauseUnsafeAction:   "Require the user's confirmation for the action.",
	CauseEnvironment:    "Repair the tool or service, and run the task again.",
	CauseAmbiguousTask:  "Reword the task's input so that only one outcome is right, or accept the other readings.",
}
