package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

type rescoreOptions struct {
	filter       runFilter
	all, dryRun  bool
	asTask, file string
}

func (a *app) rescoreCommand() *cobra.Command {
	var o rescoreOptions
	cmd := &cobra.Command{
		Use:   "rescore [ID...]",
		Short: "Score stored runs again, under a new rubric or tasks",
		Long: `Score stored runs again, under a new rubric or tasks. Their old scorecards are kept,
and 'wirescore show' lists them. A run that had a task is scored again only with that task.
What a judge or a person decided still holds, wherever the same question arises.`,
		Example: `  wirescore rescore --all --rubric strict.yaml --tasks suite/
  wirescore rescore last --tasks refund.yaml --as-task refund_001`,
		RunE: a.withStore(func(cmd *cobra.Command, refs []string, db *store.Store) error {
			if selected := len(refs) > 0 || o.all || o.filter != (runFilter{}); selected == (o.file != "") {
				return errors.New("name the runs, select them with flags such as --agent, or give --all; or else give --file")
			}
			rules, err := a.loadRules()
			if err != nil {
				return err
			}
			if o.file != "" {
				return rescoreFile(cmd, rules, &o)
			}
			return rescore(cmd, rules, &o, withDecisions(cmd.Context(), db, o.filter.selectRuns(cmd.Context(), db, refs)),
				func(doc *scoring.Document) error {
					return review.Save(cmd.Context(), db, doc, review.RulesFor(rules, &doc.Run))
				})
		}),
	}
	o.filter.addFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "every stored run")
	flags.BoolVar(&o.dryRun, "dry-run", false, "show what would change, and store nothing")
	flags.StringVar(&o.asTask, "as-task", "", "score against the task with this `id`, whatever the run's label")
	flags.StringVar(&o.file, "file", "", "rewrite this `file` of run documents instead, and keep the old one as FILE.bak")
	a.addTasksFlag(cmd)
	a.addRuleFlags(cmd)
	return cmd
}

// withDecisions gives each run the opinions that the review queue holds on it.
func withDecisions(ctx context.Context, db *store.Store, runs iter.Seq2[*scoring.Document, error]) iter.Seq2[*scoring.Document, error] {
	return func(yield func(*scoring.Document, error) bool) {
		for doc, err := range runs {
			if err == nil {
				doc.Scorecard.Opinions, err = review.Opinions(ctx, db, doc)
			}
			if !yield(doc, err) {
				return
			}
		}
	}
}

// rescoreFile replaces the file only once every run has its new scorecard.
func rescoreFile(cmd *cobra.Command, rules *processor.Rules, o *rescoreOptions) error {
	if !o.dryRun && o.file == "-" {
		return errors.New("standard input cannot be rewritten; save the runs to a file first")
	}
	fresh, err := os.CreateTemp(filepath.Dir(o.file), ".rescore-*")
	if err != nil {
		return err
	}
	defer os.Remove(fresh.Name())
	err = rescore(cmd, rules, o, report.ReadFile(o.file), func(doc *scoring.Document) error { return doc.WriteJSON(fresh) })
	if err = errors.Join(err, fresh.Close()); err != nil {
		return fmt.Errorf("%w; %s is unchanged", err, o.file)
	}
	if o.dryRun {
		return nil
	}
	if err := os.Rename(o.file, o.file+".bak"); err != nil {
		return err
	}
	return os.Rename(fresh.Name(), o.file)
}

func rescore(cmd *cobra.Command, rules *processor.Rules, o *rescoreOptions, runs iter.Seq2[*scoring.Document, error], save func(*scoring.Document) error) error {
	if o.asTask != "" && (rules.Tasks == nil || rules.Tasks.Get(o.asTask) == nil) {
		return fmt.Errorf("there is no task %q; name its file with --tasks", o.asTask)
	}
	var changes [][]terminal.Cell
	var scored, taskless int
	for old, err := range runs {
		if err != nil {
			return err
		}
		run := old.Run
		run.Task = cmp.Or(o.asTask, run.Task)
		doc := review.RulesFor(rules, &run).Score(run, old.Scorecard.Opinions, nil)
		// Without its task, a run that failed it would come out as passed.
		if (old.Scorecard.Task != nil || old.Scorecard.Succeeded != nil) && doc.Scorecard.Task == nil {
			taskless++
			continue
		}
		if scored++; differs(old, doc) {
			changes = append(changes, change(old, doc))
		}
		if !o.dryRun {
			if err := save(doc); err != nil {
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

func differs(old, doc *scoring.Document) bool {
	return doc.Outcome() != old.Outcome() || !reflect.DeepEqual(doc.Scorecard.Total, old.Scorecard.Total)
}

func change(old, doc *scoring.Document) []terminal.Cell {
	return []terminal.Cell{
		{Text: terminal.ShortID(doc.ID)},
		{Text: doc.Task},
		{Text: terminal.Score(old.Scorecard.Total) + " → " + terminal.Score(doc.Scorecard.Total)},
		{Text: string(old.Outcome() + " → " + doc.Outcome()), Style: terminal.OutcomeStyle(doc.Outcome())},
	}
}
