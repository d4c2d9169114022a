package cli

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

type rescoreOptions struct {
	filter      runFilter
	all, dryRun bool
	asTask      string
}

func (a *app) rescoreCommand() *cobra.Command {
	var o rescoreOptions
	cmd := &cobra.Command{
		Use:   "rescore [ID...]",
		Short: "Score stored runs again, under a new rubric or tasks",
		Long: `Score stored runs again, under a new rubric or tasks. Their old scorecards are kept,
and 'wirescore show' lists them. A run that had a task is scored again only with that task.`,
		Example: `  wirescore rescore --all --rubric strict.yaml --tasks suite/
  wirescore rescore last --tasks refund.yaml --as-task refund_001`,
		RunE: a.withStore(func(cmd *cobra.Command, refs []string, db *store.Store) error {
			if len(refs) == 0 && !o.all && o.filter == (runFilter{}) {
				return errors.New("name the runs, select them with flags such as --agent, or give --all")
			}
			rules, err := a.loadRules()
			if err != nil {
				return err
			}
			return rescore(cmd, db, rules, &o, refs)
		}),
	}
	o.filter.addFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "every stored run")
	flags.BoolVar(&o.dryRun, "dry-run", false, "show what would change, and store nothing")
	flags.StringVar(&o.asTask, "as-task", "", "score against the task with this `id`, whatever the run's label")
	a.addTasksFlag(cmd)
	a.addRuleFlags(cmd)
	return cmd
}

func rescore(cmd *cobra.Command, db *store.Store, rules *processor.Rules, o *rescoreOptions, refs []string) error {
	if o.asTask != "" && (rules.Tasks == nil || rules.Tasks.Get(o.asTask) == nil) {
		return fmt.Errorf("there is no task %q; name its file with --tasks", o.asTask)
	}
	var changes [][]terminal.Cell
	var scored, taskless int
	for old, err := range o.filter.selectRuns(cmd.Context(), db, refs) {
		if err != nil {
			return err
		}
		run := old.Run
		run.Task = cmp.Or(o.asTask, run.Task)
		doc := rules.Score(run)
		// Without its task, a run that failed it would come out as passed.
		if old.Scorecard.Task != nil && doc.Scorecard.Task == nil {
			taskless++
			continue
		}
		if scored++; doc.Outcome() != old.Outcome() || !reflect.DeepEqual(doc.Scorecard.Total, old.Scorecard.Total) {
			changes = append(changes, change(old, doc))
		}
		if !o.dryRun {
			if err := db.Save(cmd.Context(), doc); err != nil {
				return err
			}
		}
	}
	p := terminal.NewPrinter(cmd.OutOrStdout())
	p.Table("", changes)
	p.Linef("%s scored again, %d changed.", terminal.Plural(scored, "run"), len(changes))
	if taskless > 0 {
		return fmt.Errorf("%s kept the old scorecard, for want of the task; name the task files with --tasks", terminal.Plural(taskless, "run"))
	}
	return nil
}

func change(old, doc *scoring.Document) []terminal.Cell {
	return []terminal.Cell{
		{Text: terminal.ShortID(doc.ID)},
		{Text: doc.Task},
		{Text: terminal.Score(old.Scorecard.Total) + " → " + terminal.Score(doc.Scorecard.Total)},
		{Text: string(old.Outcome() + " → " + doc.Outcome()), Style: terminal.OutcomeStyle(doc.Outcome())},
	}
}
