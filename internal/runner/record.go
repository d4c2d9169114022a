package runner

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// slot names a trial by its labels, which outlast the process.
type slot struct {
	variant, task string
	trial         int
}

func (r *Runner) slotOf(j job) slot {
	return slot{r.options.Variants[j.variant].Name, r.options.Tasks.Tasks[j.task].ID, j.trial}
}

// begin stores the evaluation as running, and gives the trials that it already has.
func (r *Runner) begin(ctx context.Context) (done map[slot]bool, err error) {
	if r.options.Resume {
		done, err = r.resume(ctx)
	} else {
		r.evaluation = r.newEvaluation()
		err = r.claim()
	}
	if err != nil {
		return nil, err
	}
	r.evaluation.Status, r.evaluation.Finished = store.EvaluationRunning, time.Time{}
	return done, r.engine.Store.SaveEvaluation(ctx, r.evaluation)
}

func (r *Runner) logFolder() string {
	return r.engine.Store.EvaluationDir(r.evaluation.ID)
}

func (r *Runner) newEvaluation() store.Evaluation {
	var id [6]byte
	_, _ = rand.Read(id[:]) // never fails
	o := &r.options
	evaluation := store.Evaluation{
		ID: hex.EncodeToString(id[:]), Name: o.Name, Suite: o.Suite, SuiteHash: o.Tasks.Hash, Variants: namesOf(o.Variants),
		Trials: o.Trials, Planned: r.Planned(), Started: time.Now(), Options: o.fingerprint(),
	}
	if len(o.Variants) == 1 {
		evaluation.Command = r.describe(o.Variants[0].Agent)
	}
	return evaluation
}

func (r *Runner) resume(ctx context.Context) (map[slot]bool, error) {
	all, err := r.engine.Store.Evaluations(ctx)
	if err != nil {
		return nil, err
	}
	same := slices.IndexFunc(all, func(e store.Evaluation) bool {
		return e.SuiteHash == r.options.Tasks.Hash && bytes.Equal(e.Options, r.options.fingerprint()) && (r.options.Name == "" || e.Name == r.options.Name)
	})
	if same < 0 {
		return nil, errors.New("nothing to resume: no stored evaluation has these tasks, this agent and these options; repeat the first command exactly, or leave --resume out")
	}
	r.evaluation = all[same]
	if err := r.claim(); err != nil {
		return nil, err
	}
	done := map[slot]bool{}
	for doc, err := range r.engine.Store.Documents(ctx, store.Filter{Evaluation: r.evaluation.ID}) {
		if err != nil {
			return nil, err
		}
		if doc.Spoiled != "" || doc.Trial == nil || doc.CloseReason == step.ClosedShutdown {
			continue
		}
		// The interruption may have come before the judge had answered.
		if doc, err = r.options.judged(ctx, doc); err != nil {
			return nil, err
		}
		done[slot{doc.Variant, doc.Task, *doc.Trial}] = true
		if err := r.report(Result{Document: doc, Log: r.logPath(doc.TraceID, doc.Labels)}); err != nil {
			return nil, err
		}
	}
	return done, nil
}

func (r *Runner) end(ctx context.Context, complete bool) error {
	r.evaluation.Status = store.EvaluationInterrupted
	if complete {
		r.evaluation.Status, r.evaluation.Finished = store.EvaluationFinished, time.Now()
	}
	return r.engine.Store.SaveEvaluation(ctx, r.evaluation)
}
