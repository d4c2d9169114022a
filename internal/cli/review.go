package cli

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/store"
)

type reviewOptions struct {
	filter runFilter
	sample int
	json   bool
}

func (a *app) reviewCommand() *cobra.Command {
	var o reviewOptions
	cmd := &cobra.Command{
		Use:   "review [ID...]",
		Short: "Settle the judges' disagreements, and check a sample of their verdicts",
		Long: `Work through the review queue: disagreements first, then a sample of full and zero scores.
Overrule a verdict, correct a cause, or mark the task as ambiguous; the run is scored again at once.
With runs named or selected, it asks all that is open or judged in those, and needs no judge.`,
		Example: `  wirescore review
  wirescore review --sample 20 --since 168h
  wirescore review last --tasks tasks/`,
		RunE: a.withStore(func(cmd *cobra.Command, refs []string, db *store.Store) error {
			rules, err := a.loadRules()
			if err != nil {
				return err
			}
			items, err := o.items(cmd.Context(), db, rules, refs)
			if err != nil {
				return err
			}
			if o.json {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]store.Review{}, items...))
			}
			return review.Converse(cmd.Context(), db, items, cmd.InOrStdin(), terminal.NewPrinter(cmd.OutOrStdout()))
		}),
	}
	o.filter.addFlags(cmd)
	cmd.Flags().IntVar(&o.sample, "sample", 0, "first queue `n` more verdicts of the selected runs, half full scores and half zeros")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the items, and ask nothing")
	a.addTasksFlag(cmd)
	a.addRuleFlags(cmd)
	return cmd
}

func (o *reviewOptions) items(ctx context.Context, db *store.Store, rules *processor.Rules, refs []string) (items []store.Review, err error) {
	runs := o.filter.selectRuns(ctx, db, refs)
	if o.sample > 0 {
		if err := review.Sample(ctx, db, rules, runs, o.sample); err != nil {
			return nil, err
		}
	}
	if o.sample > 0 || len(refs) == 0 && o.filter == (runFilter{}) {
		return db.Reviews(ctx, store.ReviewFilter{Waiting: true})
	}
	for doc, err := range runs {
		if err != nil {
			return nil, err
		}
		queued, err := review.Request(ctx, db, rules, doc)
		if err != nil {
			return nil, err
		}
		// Naming a run is the way to change an earlier decision.
		items = append(items, slices.DeleteFunc(queued, func(item store.Review) bool { return item.Decision != nil && len(refs) == 0 })...)
	}
	return items, nil
}
