package cli

import (
	"bufio"
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

func (a *app) runsCommand() *cobra.Command {
	var filter runFilter
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the stored runs",
		Example: `  wirescore runs
  wirescore runs --outcome failed --since 24h --search refund
  wirescore runs --json > runs.jsonl`,
		Args: cobra.NoArgs,
		RunE: a.withStore(func(cmd *cobra.Command, _ []string, db *store.Store) error {
			return listRuns(cmd, db, &filter, asJSON)
		}),
	}
	filter.addFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every matching run as a document a line, oldest first")
	return cmd
}

func listRuns(cmd *cobra.Command, db *store.Store, flags *runFilter, asJSON bool) error {
	if asJSON {
		out := bufio.NewWriter(cmd.OutOrStdout())
		defer out.Flush()
		for doc, err := range flags.selectRuns(cmd.Context(), db, nil) {
			if err != nil {
				return err
			}
			if err := doc.WriteJSON(out); err != nil {
				return err
			}
		}
		return out.Flush()
	}
	filter, err := flags.resolve(cmd.Context(), db)
	if err != nil {
		return err
	}
	page, err := db.List(cmd.Context(), filter)
	if err != nil {
		return err
	}
	printPage(terminal.NewPrinter(cmd.OutOrStdout()), page)
	return nil
}

func printPage(p *terminal.Printer, page store.Page) {
	if len(page.Runs) == 0 {
		p.Linef("No stored run matches. Make some with 'wirescore demo' or 'wirescore run'.")
		return
	}
	rows := [][]terminal.Cell{terminal.Cells(terminal.Dim, "RUN", "STARTED", "AGENT", "TASK", "OUTCOME", "TOTAL", "STEPS", "ABOUT")}
	for _, run := range page.Runs {
		rows = append(rows, []terminal.Cell{
			{Text: terminal.ShortID(run.ID)},
			{Text: run.Started.Local().Format("2006-01-02 15:04")},
			{Text: run.Agent},
			{Text: run.Task},
			{Text: string(run.Outcome), Style: terminal.OutcomeStyle(run.Outcome)},
			{Text: terminal.Score(run.Total), Right: true},
			{Text: strconv.Itoa(run.Steps), Right: true},
			{Text: cmp.Or(run.Problem, run.Title)},
		})
	}
	p.Table("", rows)
	if page.Next != 0 {
		p.Linef("%s", p.Paint(terminal.Dim, "There are older runs; raise --limit to see them."))
	}
}
