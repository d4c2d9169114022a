package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

type judgeOptions struct {
	filter           runFilter
	all, fresh, json bool
}

func (a *app) judgeCommand() *cobra.Command {
	var o judgeOptions
	cmd := &cobra.Command{
		Use:   "judge [ID...]",
		Short: "Ask the embedder and the judge what the rules left open in stored runs",
		Long: `Ask the embedder and the judge what the rules left open in stored runs, and add a second
scorecard. Disagreements go to 'wirescore review'. It exits 1 if any call failed.`,
		Example: `  wirescore judge last
  wirescore judge --outcome undecided --since 24h --tasks tasks/`,
		RunE: func(cmd *cobra.Command, refs []string) error { return a.judgeRuns(cmd, &o, refs) },
	}
	o.filter.addFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "every stored run")
	flags.BoolVar(&o.fresh, "fresh", false, "ask again what the cache holds")
	flags.BoolVar(&o.json, "json", false, "print a run document a line")
	a.addFamilyFlag(cmd)
	a.addTasksFlag(cmd)
	a.addRuleFlags(cmd)
	return cmd
}

func (a *app) judgeRuns(cmd *cobra.Command, o *judgeOptions, refs []string) error {
	if len(refs) == 0 && !o.all && o.filter == (runFilter{}) {
		return errors.New("name the runs, select them with flags such as --outcome undecided, or give --all")
	}
	config, err := a.settings()
	if err != nil {
		return err
	}
	j, err := a.openJudging(cmd, config, judgingOptions{Options: judge.Options{Fresh: o.fresh}})
	if j == nil {
		return cmp.Or(err, errNoJudge)
	}
	defer j.close()
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	var tally judgeTally
	queue := j.inOrder()
	for old, err := range o.filter.selectRuns(ctx, j.db, refs) {
		if err != nil || ctx.Err() != nil {
			queue.flush()
			return cmp.Or(err, ctx.Err())
		}
		queue.add(func() (*scoring.Document, error) { return j.stored(ctx, old) }, func(doc *scoring.Document, err error) {
			if o.json {
				err = errors.Join(err, doc.WriteJSON(cmd.OutOrStdout()))
			}
			tally.add(old, doc, err)
		})
	}
	if queue.flush(); !o.json {
		tally.print(terminal.NewPrinter(cmd.OutOrStdout()))
	}
	return cmp.Or(ctx.Err(), tally.err())
}

// judgeTally sums up judged runs.
type judgeTally struct {
	runs, questions, decided, disputed, failed, skipped int
	changes                                             [][]terminal.Cell
	firstFailure                                        string
	firstError                                          error
}

func (t *judgeTally) add(old, doc *scoring.Document, err error) {
	if err != nil {
		t.skipped, t.firstError = t.skipped+1, cmp.Or(t.firstError, err)
		return
	}
	if t.runs++; differs(old, doc) {
		t.changes = append(t.changes, change(old, doc))
	}
	for _, o := range doc.Scorecard.Opinions {
		switch t.questions++; {
		case o.Answer().Choice != "":
			t.decided++
		case o.Disputed():
			t.disputed++
		case o.Failure() != "":
			t.failed, t.firstFailure = t.failed+1, cmp.Or(t.firstFailure, o.Failure())
		}
	}
}

func (t *judgeTally) print(p *terminal.Printer) {
	p.Table("", t.changes)
	p.Linef("%s judged, %d changed; %d of %s decided.", terminal.Plural(t.runs, "run"), len(t.changes), t.decided, terminal.Plural(t.questions, "question"))
	t.printDisputes(p)
}

// printOpen is for a command that does not fail when the judge does.
func (t *judgeTally) printOpen(p *terminal.Printer) {
	if err := t.err(); err != nil {
		p.Linef("%s", p.Paint(terminal.Yellow, terminal.Safe(err.Error())))
	}
	t.printDisputes(p)
}

func (t *judgeTally) printDisputes(p *terminal.Printer) {
	if t.disputed > 0 {
		p.Linef("The judges disagree on %s. Settle that with: wirescore review", terminal.Plural(t.disputed, "question"))
	}
}

func (t *judgeTally) err() error {
	var problems []error
	if t.failed > 0 {
		problems = append(problems, fmt.Errorf("%s got no verdict; the first: %s", terminal.Plural(t.failed, "question"), t.firstFailure))
	}
	if t.skipped > 0 {
		problems = append(problems, fmt.Errorf("%s could not be judged; the first: %w", terminal.Plural(t.skipped, "run"), t.firstError))
	}
	return errors.Join(problems...)
}
