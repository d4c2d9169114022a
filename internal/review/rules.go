// Package review keeps what models and people have said about a run, and scores the run with it. It calls no model.
package review

import (
	"context"
	"errors"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// ErrNoRules means that a run's task or rubric is neither at hand nor in the store.
var ErrNoRules = errors.New("the task or rubric that it was scored by is not at hand; name them with --tasks and --rubric, or run 'wirescore rescore' first")

// Rules are what one run is scored by. Task may be nil.
type Rules struct {
	Scorer scoring.Scorer
	Task   *task.Task
}

// RulesFor picks a run's task.
func RulesFor(all *processor.Rules, run *step.Run) Rules {
	return Rules{Scorer: all.Scorer, Task: all.Tasks.Match(run)}
}

// RulesOf finds the rules that gave a run its scorecard: among those at hand,
// which may be nil, else in the store, else in the suite of its evaluation.
func RulesOf(ctx context.Context, db *store.Store, atHand *processor.Rules, doc *scoring.Document) (Rules, error) {
	var rules Rules
	info := doc.Scorecard.Task
	if atHand != nil {
		if rules.Scorer = atHand.Scorer; info != nil {
			rules.Task = atHand.Tasks.Get(info.ID)
		}
		if rules.gave(doc) {
			return rules, nil
		}
	}
	if kept, err := keptRules(ctx, db, doc.ID); err != nil && !errors.Is(err, store.ErrNotFound) || err == nil && kept.gave(doc) {
		return kept, err
	}
	if evaluation, err := db.Evaluation(ctx, doc.Evaluation); err == nil && info != nil {
		suite, _ := task.Load(evaluation.Suite) // It may have moved or broken since; the check below tells.
		rules.Task = suite.Get(info.ID)
	}
	if !rules.gave(doc) {
		return rules, fmt.Errorf("run %s: %w", doc.ID, ErrNoRules)
	}
	return rules, nil
}

func (r Rules) gave(doc *scoring.Document) bool {
	info := doc.Scorecard.Task
	return r.Scorer.RubricHash() == doc.Scorecard.Rubric && (info == nil) == (r.Task == nil) && (info == nil || info.Hash == r.Task.Hash)
}

// snapshot is how the store keeps rules.
type snapshot struct {
	Scorer         scoring.Scorer
	Task, ID, Hash string
}

// Save stores a run. With one that has opinions or is under review it keeps the rules too, for [Decide].
func Save(ctx context.Context, db *store.Store, doc *scoring.Document, rules Rules) error {
	if err := db.Save(ctx, doc); err != nil {
		return err
	}
	if len(doc.Scorecard.Opinions) == 0 {
		if queued, err := db.Reviews(ctx, store.ReviewFilter{Run: doc.ID, Limit: 1}); len(queued) == 0 {
			return err
		}
	}
	return keepRules(ctx, db, doc.ID, rules)
}

func keepRules(ctx context.Context, db *store.Store, run string, rules Rules) error {
	kept := snapshot{Scorer: rules.Scorer}
	if t := rules.Task; t != nil {
		text, err := t.Snapshot()
		if err != nil {
			return err
		}
		kept.Task, kept.ID, kept.Hash = string(text), t.ID, t.Hash
	}
	text, err := yaml.Marshal(kept)
	if err != nil {
		return err
	}
	return db.KeepRules(ctx, run, string(text))
}

func keptRules(ctx context.Context, db *store.Store, run string) (rules Rules, err error) {
	var kept snapshot
	text, err := db.KeptRules(ctx, run)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &kept)
	}
	if rules.Scorer = kept.Scorer; err == nil && kept.Task != "" {
		rules.Task, err = task.Restore([]byte(kept.Task), kept.ID, kept.Hash)
	}
	return rules, err
}
