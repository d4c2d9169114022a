package scoring

import (
	"cmp"
	"slices"
)

// Who can decide a question that the rules could not.
const (
	ByEmbedder = "embedder"
	ByJudge    = "judge"
	ByPerson   = "person"
)

// Opinion is what was said on one question. It may quote the run, so it counts as content.
type Opinion struct {
	// ID is the same whenever the same question arises about the same run.
	ID       string `json:"id"`
	Topic    Topic  `json:"topic"`
	Step     *int   `json:"step,omitempty"`
	Question string `json:"question"`
	// Choice is the answer that counted. It is empty if the question stayed undecided.
	Choice   string    `json:"choice,omitempty"`
	Verdicts []Verdict `json:"verdicts,omitempty"`
	Ruling   *Ruling   `json:"ruling,omitempty"`
}

// Verdict is one model's answer. It has a Choice or an Error, or neither if the model could not tell.
type Verdict struct {
	// By is [ByEmbedder] or [ByJudge].
	By    string `json:"by"`
	Model string `json:"model"`
	// Guide is the version of the prompt that a judge followed.
	Guide     string `json:"guide,omitempty"`
	Choice    string `json:"choice,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
	Error     string `json:"error,omitempty"`
}

// Name tells apart the judges of a panel.
func (v Verdict) Name() string {
	if v.Guide == "" {
		return v.Model
	}
	return v.Model + " (guide " + v.Guide + ")"
}

// Ruling is what a person decided. What it leaves empty stays as it was judged.
type Ruling struct {
	Choice    string `json:"choice,omitempty"`
	Cause     Cause  `json:"cause,omitempty"`
	Ambiguous bool   `json:"ambiguous,omitempty"`
	Note      string `json:"note,omitempty"`
}

// Answer is the person's choice if there is one, else that on which every verdict agrees.
func (o *Opinion) Answer() Choice {
	if o.Ruling != nil && o.Ruling.Choice != "" {
		return Choice{Choice: o.Ruling.Choice, By: ByPerson, Reasoning: o.Ruling.Note}
	}
	if len(o.Verdicts) == 0 || o.Disputed() || o.Failure() != "" {
		return Choice{}
	}
	first := o.Verdicts[0]
	return Choice{Choice: first.Choice, By: first.By, Reasoning: first.Reasoning}
}

// Disputed reports whether every model answered, and not all alike.
func (o *Opinion) Disputed() bool {
	return o.Failure() == "" && slices.ContainsFunc(o.Verdicts, func(v Verdict) bool { return v.Choice != o.Verdicts[0].Choice })
}

// Failure is the error of the first call that failed, or "".
func (o *Opinion) Failure() string {
	for _, v := range o.Verdicts {
		if v.Error != "" {
			return v.Error
		}
	}
	return ""
}

// Apply records in a scorecard what a person said of the run as a whole: its cause, or that its task is ambiguous.
func (r *Ruling) Apply(card *Scorecard) {
	cause := r.Cause
	if r.Ambiguous {
		cause = cmp.Or(cause, CauseAmbiguousTask)
		if !slices.ContainsFunc(card.Findings, func(f Finding) bool { return f.Kind == FindingAmbiguousTask }) {
			card.Findings = append(card.Findings, Finding{
				Kind: FindingAmbiguousTask, Severity: SeverityNote, Cause: CauseAmbiguousTask, Evidence: r.Note,
				Message: "A reviewer marked the task itself as ambiguous.", Suggestion: remedies[CauseAmbiguousTask],
			})
		}
	}
	if d := card.Diagnosis; d != nil && cause != "" && cause != d.Cause {
		d.Cause, d.Suggestion = cause, remedies[cause]
		card.credit(ByPerson)
	}
}
