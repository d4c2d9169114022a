package coverage

import (
	"context"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// LeastTrials is how many trials a task needs before it is said to be always passed.
const LeastTrials = 3

// History is what stored evaluations say of a suite's tasks, as they are now written.
type History struct {
	// AlwaysPassed lists the tasks that tell no agent from another.
	AlwaysPassed []Record `json:"always_passed"`
	// Untried lists the tasks with too few trials to say.
	Untried []string `json:"untried"`
}

// Record counts a task's trials, and the distinct agents, versions and variants behind them.
type Record struct {
	Task   string `json:"task"`
	Trials int    `json:"trials"`
	Agents int    `json:"agents"`
}

// ReadHistory looks each task up in the stored evaluations.
func ReadHistory(ctx context.Context, db *store.Store, tasks []*task.Task) (History, error) {
	h := History{AlwaysPassed: []Record{}, Untried: []string{}}
	for _, t := range tasks {
		switch record, always, err := recordOf(ctx, db, t); {
		case err != nil:
			return h, err
		case always && record.Trials < LeastTrials:
			h.Untried = append(h.Untried, t.ID)
		case always:
			h.AlwaysPassed = append(h.AlwaysPassed, record)
		}
	}
	return h, nil
}

// recordOf stops at the first trial that did not pass.
func recordOf(ctx context.Context, db *store.Store, t *task.Task) (record Record, always bool, err error) {
	record.Task = t.ID
	agents := map[[3]string]bool{}
	for doc, err := range db.Documents(ctx, store.Filter{Source: step.SourceEval, Task: t.ID}) {
		if err != nil {
			return record, false, err
		}
		if scoredBy := doc.Scorecard.Task; scoredBy == nil || scoredBy.Hash != t.Hash || doc.Replay || doc.Partial || doc.Spoiled != "" {
			continue
		}
		if doc.Outcome() != scoring.OutcomePassed {
			return record, false, nil
		}
		agents[[3]string{doc.Agent, doc.AgentVersion, doc.Variant}] = true
		record.Trials, record.Agents = record.Trials+1, len(agents)
	}
	return record, true, nil
}
