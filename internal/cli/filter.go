package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// runFilter holds the flags that select stored runs.
type runFilter struct {
	store.Filter
	within time.Duration
}

func (f *runFilter) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Agent, "agent", "", "only runs of the agent with this `name`")
	flags.StringVar(&f.AgentVersion, "agent-version", "", "only runs of this `version`")
	flags.StringVar(&f.Task, "task", "", "only runs of the task with this `id`")
	flags.StringVar(&f.Evaluation, "evaluation", "", "only runs of the evaluation with this `id` or name")
	flags.StringVar((*string)(&f.Outcome), "outcome", "", "only runs that are passed, failed, undecided or partial")
	flags.StringVar((*string)(&f.Source), "source", "", "only runs from live, run, eval, score or demo")
	flags.StringVar((*string)(&f.Cause), "cause", "", "only runs with this main cause")
	flags.StringVar(&f.Search, "search", "", "only runs that hold all these `words`")
	flags.BoolVar(&f.Loop, "loop", false, "only runs with a loop")
	flags.BoolVar(&f.Violation, "violation", false, "only runs with a violation")
	flags.BoolVar(&f.Pinned, "pinned", false, "only pinned runs")
	flags.DurationVar(&f.within, "since", 0, "only runs that began within this time, such as 24h")
	flags.IntVar(&f.Limit, "limit", 0, "only the newest `n` runs")
}

// resolve checks the flags, so that a misspelt value is not taken for "no such runs".
func (f *runFilter) resolve(ctx context.Context, db *store.Store) (store.Filter, error) {
	filter := f.Filter
	err := errors.Join(
		oneOf("--outcome", f.Outcome, scoring.OutcomePassed, scoring.OutcomeFailed, scoring.OutcomeUndecided, scoring.OutcomePartial),
		oneOf("--source", f.Source, step.SourceLive, step.SourceRun, step.SourceEval, step.SourceScore, step.SourceDemo),
		oneOf("--cause", f.Cause, scoring.Causes...))
	if f.within > 0 {
		filter.Since = time.Now().Add(-f.within)
	}
	if err != nil || f.Evaluation == "" {
		return filter, err
	}
	evaluation, err := db.Evaluation(ctx, f.Evaluation)
	filter.Evaluation = evaluation.ID
	return filter, err
}

func oneOf[S ~string](flag string, value S, allowed ...S) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; use one of %v", flag, value, allowed)
}

// selectRuns yields the runs that refs name, or with none those that the filter selects.
func (f *runFilter) selectRuns(ctx context.Context, db *store.Store, refs []string) iter.Seq2[*scoring.Document, error] {
	return func(yield func(*scoring.Document, error) bool) {
		for _, ref := range refs {
			if !yield(db.Get(ctx, ref)) {
				return
			}
		}
		if len(refs) > 0 {
			return
		}
		if filter, err := f.resolve(ctx, db); err != nil {
			yield(nil, err)
		} else {
			db.Documents(ctx, filter)(yield)
		}
	}
}
