package review

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// Item is a question as the review queue holds it.
func Item(q scoring.Question, o *scoring.Opinion, reason store.ReviewReason) store.Review {
	brief, _ := json.Marshal(BriefOf(q)) // Strings and numbers always encode.
	item := store.Review{Run: q.Run.ID, Key: o.ID, Question: q.Text, Reason: reason, Choices: q.Choices, Brief: brief}
	for _, v := range o.Verdicts {
		shown := store.Verdict{Judge: v.Name(), Choice: v.Choice, Reasoning: v.Reasoning + v.Error}
		if q.Topic == scoring.TopicCause {
			shown.Cause = scoring.Cause(v.Choice)
		} else if v.Choice == expect.Yes || v.Choice == expect.No {
			shown.Held = new(v.Choice == expect.Yes)
		}
		item.Verdicts = append(item.Verdicts, shown)
	}
	return item
}

// BriefIn reads what was shown for an item. One that has no brief gives its question alone.
func BriefIn(item *store.Review) Brief {
	brief := Brief{Question: item.Question, Choices: item.Choices}
	_ = json.Unmarshal(item.Brief, &brief)
	return brief
}

// Submit saves a judged run and queues items for it. It returns the run with any decision that was made meanwhile.
func Submit(ctx context.Context, db *store.Store, doc *scoring.Document, rules Rules, items []store.Review) (*scoring.Document, error) {
	deciding.Lock()
	defer deciding.Unlock()
	opinions, err := Opinions(ctx, db, doc)
	if err != nil {
		return doc, err
	}
	if slices.ContainsFunc(opinions, func(o scoring.Opinion) bool { return o.Ruling != nil }) {
		doc = rules.Score(doc.Run, opinions, nil)
	}
	if err := Save(ctx, db, doc, rules); err != nil {
		return doc, err
	}
	return doc, db.Enqueue(ctx, items...)
}

// Request queues what a person could decide about a stored run: what was
// judged, what is undecided, and the cause if it failed. It returns the run's items.
func Request(ctx context.Context, db *store.Store, atHand *processor.Rules, doc *scoring.Document) ([]store.Review, error) {
	rules, err := RulesOf(ctx, db, atHand, doc)
	if err != nil {
		return nil, err
	}
	var items []store.Review
	add := func(q scoring.Question, o *scoring.Opinion) {
		reason := store.ReviewRequested
		if o.Disputed() {
			reason = store.ReviewDisagreement
		}
		items = append(items, Item(q, o, reason))
	}
	hasCause := false
	again := rules.Score(doc.Run, doc.Scorecard.Opinions, func(q scoring.Question, o *scoring.Opinion) {
		// Nothing hangs on these two until a judge has raised them.
		optional := q.Topic == scoring.TopicReasoning || q.Topic == scoring.TopicCause
		if len(o.Verdicts) > 0 || !optional {
			hasCause = hasCause || q.Topic == scoring.TopicCause
			add(q, o)
		}
	})
	if d := again.Scorecard.Diagnosis; d != nil && !hasCause {
		add(causeQuestion(&again.Run, d))
	}
	if len(items) == 0 {
		return nil, nil
	}
	if err := errors.Join(keepRules(ctx, db, doc.ID, rules), db.Enqueue(ctx, items...)); err != nil {
		return nil, err
	}
	return db.Reviews(ctx, store.ReviewFilter{Run: doc.ID})
}

// causeQuestion lets a person correct a cause that the rules found.
func causeQuestion(run *step.Run, d *scoring.Diagnosis) (scoring.Question, *scoring.Opinion) {
	q := scoring.Question{Topic: scoring.TopicCause, Step: -1, Run: run, Text: "What was the main cause of the failure?", Evidence: d.Summary}
	for _, cause := range scoring.Causes {
		q.Choices = append(q.Choices, string(cause))
	}
	return q, &scoring.Opinion{ID: idOf(q), Verdicts: []scoring.Verdict{{Model: "rules", Choice: string(d.Cause)}}}
}

// Example is a failure whose cause a person gave.
type Example struct {
	Failure string        `json:"failure"`
	Cause   scoring.Cause `json:"cause"`
	Note    string        `json:"note,omitempty"`
}

// Examples are the latest causes that people gave, for runs other than this one.
// Calibration asks no question about a cause, so it never tests a judge on them.
func Examples(ctx context.Context, db *store.Store, exceptRun string) ([]Example, error) {
	const most, longest = 6, 600
	items, err := db.Reviews(ctx, store.ReviewFilter{Corrected: true, Limit: most})
	var examples []Example
	for i := range items {
		item := &items[i]
		if item.Run == exceptRun {
			continue
		}
		brief := BriefIn(item)
		if brief.Topic != scoring.TopicCause {
			brief.Evidence = brief.Question + "\n" + brief.Evidence
		}
		examples = append(examples, Example{Failure: Shorten(brief.Evidence, longest), Cause: item.Decision.Cause, Note: Shorten(item.Decision.Note, longest)})
	}
	return examples, err
}
