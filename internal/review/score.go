package review

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Ask is called once for each question that arises, with what has been said on it so far. It may add to that.
type Ask func(scoring.Question, *scoring.Opinion)

// Score scores a run with the opinions that it had before. Ask may be nil.
func (r Rules) Score(run step.Run, earlier []scoring.Opinion, ask Ask) *scoring.Document {
	if len(earlier) == 0 && ask == nil {
		return r.Scorer.Score(run, r.Task)
	}
	h := &hearing{earlier: earlier, ask: ask}
	doc := r.Scorer.ScoreWith(run, r.Task, h)
	card := &doc.Scorecard
	for i := range h.heard {
		explainUndecided(card, &h.heard[i])
	}
	// A person's work is kept even while its question does not arise: a later task may raise it again.
	for _, o := range earlier {
		if o.Ruling != nil && find(h.heard, o.ID) == nil {
			o.Choice = ""
			h.heard = append(h.heard, o)
		}
	}
	card.Opinions = slices.DeleteFunc(h.heard, func(o scoring.Opinion) bool { return len(o.Verdicts) == 0 && o.Ruling == nil })
	for _, o := range card.Opinions {
		if o.Ruling != nil {
			o.Ruling.Apply(card)
		}
	}
	return doc
}

// hearing answers the scorer's questions, and records them.
type hearing struct {
	earlier, heard []scoring.Opinion
	ask            Ask
}

func (h *hearing) Choose(q scoring.Question) scoring.Choice {
	o := scoring.Opinion{ID: idOf(q), Topic: q.Topic, Question: q.Text}
	if again := find(h.heard, o.ID); again != nil {
		return again.Answer()
	}
	if q.Step >= 0 {
		o.Step = new(q.Step)
	}
	if before := find(h.earlier, o.ID); before != nil {
		o.Verdicts, o.Ruling = before.Verdicts, before.Ruling
	}
	if h.ask != nil {
		h.ask(q, &o)
	}
	answer := o.Answer()
	o.Choice = answer.Choice
	h.heard = append(h.heard, o)
	return answer
}

// idOf leaves out the evidence about a call, whose JSON the store may space differently.
func idOf(q scoring.Question) string {
	evidence := ""
	if q.Step < 0 || q.Topic == scoring.TopicCause {
		evidence = q.Evidence
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q", q.Step, q.Key, q.Text, evidence))
	return fmt.Sprintf("%s-%x", q.Topic, sum[:6])
}

func find(opinions []scoring.Opinion, id string) *scoring.Opinion {
	if i := slices.IndexFunc(opinions, func(o scoring.Opinion) bool { return o.ID == id }); i >= 0 {
		return &opinions[i]
	}
	return nil
}

// explainUndecided says why asking brought no answer.
func explainUndecided(card *scoring.Scorecard, o *scoring.Opinion) {
	if o.Choice != "" || len(o.Verdicts) == 0 {
		return
	}
	f := scoring.Finding{
		Kind: scoring.FindingUndecided, Severity: scoring.SeverityNote, Step: o.Step, Evidence: o.Verdicts[0].Reasoning,
		Message: "The " + o.Verdicts[0].By + " could not tell: " + o.Question, Suggestion: "Decide it with 'wirescore review RUN'.",
	}
	switch {
	case o.Failure() != "":
		f.Message, f.Evidence, f.Suggestion = "No verdict on: "+o.Question, o.Failure(), "Remove the cause, then run 'wirescore judge RUN'."
	case o.Disputed():
		f.Message, f.Evidence = "The judges disagree: "+o.Question, ""
	}
	card.Findings = append(card.Findings, f)
}
