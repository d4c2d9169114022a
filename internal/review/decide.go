package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/store"
)

// deciding keeps two decisions on one run from each saving a scorecard without the other.
var deciding sync.Mutex

// Decide records a person's decision and scores the run again with it. It needs no task file.
func Decide(ctx context.Context, db *store.Store, id int64, decision store.Decision) (store.Review, error) {
	deciding.Lock()
	defer deciding.Unlock()
	found, err := db.Reviews(ctx, store.ReviewFilter{ID: id, Limit: 1})
	if err != nil || len(found) == 0 || found[0].ID != id {
		return store.Review{}, cmp.Or(err, fmt.Errorf("review %d: %w", id, store.ErrNotFound))
	}
	item := found[0]
	if choice := ChoiceOf(&decision); choice != "" && item.Choices != nil && !slices.Contains(item.Choices, choice) {
		return item, fmt.Errorf("%w answer %q: use one of %s", store.ErrInvalid, choice, strings.Join(item.Choices, ", "))
	}
	if slices.Contains(scoring.Causes, scoring.Cause(decision.Choice)) && strings.HasPrefix(item.Key, string(scoring.TopicCause)) {
		decision.Cause, decision.Choice = cmp.Or(decision.Cause, scoring.Cause(decision.Choice)), ""
	}
	if decision.Choice == expect.Yes || decision.Choice == expect.No {
		decision.Held, decision.Choice = new(decision.Choice == expect.Yes), ""
	}
	if item, err = db.Decide(ctx, id, decision); err != nil {
		return item, err
	}
	return item, applyDecisions(ctx, db, item.Run)
}

func applyDecisions(ctx context.Context, db *store.Store, run string) error {
	doc, err := db.Get(ctx, run)
	if err != nil {
		return err
	}
	rules, err := RulesOf(ctx, db, nil, doc)
	if errors.Is(err, ErrNoRules) {
		// The run was stored anew, under other rules, after it was queued. Its next scoring applies the decisions.
		return nil
	}
	opinions, readErr := Opinions(ctx, db, doc)
	if err = errors.Join(err, readErr); err != nil {
		return err
	}
	return Save(ctx, db, rules.Score(doc.Run, opinions, nil), rules)
}

// Opinions are those on a stored run's scorecard, with every decision in the review queue laid over them.
func Opinions(ctx context.Context, db *store.Store, doc *scoring.Document) ([]scoring.Opinion, error) {
	items, err := db.Reviews(ctx, store.ReviewFilter{Run: doc.ID, Decided: true})
	opinions := slices.Clone(doc.Scorecard.Opinions)
	for _, item := range slices.Backward(items) {
		if find(opinions, item.Key) == nil {
			topic, _, _ := strings.Cut(item.Key, "-")
			opinions = append(opinions, scoring.Opinion{ID: item.Key, Topic: scoring.Topic(topic), Question: item.Question})
		}
		d := item.Decision
		find(opinions, item.Key).Ruling = &scoring.Ruling{Choice: ChoiceOf(d), Cause: d.Cause, Ambiguous: d.Ambiguous, Note: d.Note}
	}
	return opinions, err
}

// ChoiceOf is the answer in a decision, or "" if it leaves the verdict as it was.
func ChoiceOf(d *store.Decision) string {
	switch {
	case d.Held == nil:
		return d.Choice
	case *d.Held:
		return expect.Yes
	default:
		return expect.No
	}
}
