package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/coverage"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/store"
)

func (a *app) coverageCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "coverage SUITE",
		Short: "Show where a suite is thin, lopsided or too easy",
		Long: `Counts a suite's tasks by category and difficulty and marks the cells with fewer than
five. It also shows skew in where the tasks came from and how long their inputs are,
and lists the tasks that every stored evaluation has passed.`,
		Example: `  wirescore coverage suite/
  wirescore coverage suite/ --json`,
		Args: cobra.ExactArgs(1),
		RunE: a.withStore(func(cmd *cobra.Command, args []string, db *store.Store) error {
			set, err := task.Load(args[0])
			if err != nil {
				return err
			}
			r := coverage.Of(set.Tasks)
			if r.History, err = coverage.ReadHistory(cmd.Context(), db, set.Tasks); err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
			}
			p := terminal.NewPrinter(cmd.OutOrStdout())
			printCoverageMatrix(p, r)
			printSpread(p, "Source", r.Source, "Add tasks from elsewhere; 'wirescore promote' makes them from real runs.")
			printSpread(p, "Length", r.Length, "Real requests vary more, so add inputs of other lengths.")
			printAlwaysPassed(p, r)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func printCoverageMatrix(p *terminal.Printer, r coverage.Report) {
	rows, thin := [][]terminal.Cell{terminal.Cells(terminal.Dim, append([]string{"category", "all"}, r.Difficulties...)...)}, 0
	for _, row := range r.Matrix {
		cells := terminal.Cells(terminal.Plain, row.Category, strconv.Itoa(row.Tasks))
		for _, c := range row.Cells {
			cell := terminal.Cell{Text: strconv.Itoa(c.Tasks)}
			if c.Thin {
				cell.Text, cell.Style, thin = cell.Text+"*", terminal.Yellow, thin+1
			}
			cells = append(cells, cell)
		}
		rows = append(rows, cells)
	}
	p.Linef("%s", p.Paint(terminal.Bold, terminal.Plural(r.Tasks, "task")))
	p.Table("  ", rows)
	if thin > 0 {
		p.Linef("  * %s, with fewer than %d tasks. Fill those that your users' requests fall in.", terminal.Plural(thin, "thin cell"), coverage.Enough)
	}
}

func printSpread(p *terminal.Printer, title string, s coverage.Spread, advice string) {
	groups := make([]string, len(s.Groups))
	for i, g := range s.Groups {
		groups[i] = fmt.Sprintf("%s %d (%.0f%%)", terminal.Safe(g.Name), g.Tasks, g.Percent)
	}
	p.Linef("\n%s\n  %s", p.Paint(terminal.Bold, title), strings.Join(groups, ", "))
	if s.Skewed {
		p.Linef("  %s %s", p.Paint(terminal.Yellow, "Skewed."), advice)
	}
}

func printAlwaysPassed(p *terminal.Printer, r coverage.Report) {
	p.Linef("\n%s", p.Paint(terminal.Bold, "Always passed"))
	var rows [][]terminal.Cell
	for _, record := range r.AlwaysPassed {
		rows = append(rows, terminal.Cells(terminal.Plain, record.Task, terminal.Plural(record.Trials, "trial"), terminal.Plural(record.Agents, "agent")))
	}
	p.Table("  ", rows)
	if len(rows) > 0 {
		p.Linef("  These can catch a regression, but tell none of those agents from another.")
	} else if len(r.Untried) < r.Tasks {
		p.Linef("  None.")
	}
	if n := len(r.Untried); n > 0 {
		p.Linef("  Not known for %s with fewer than %d stored trials since their last change.", terminal.Plural(n, "task"), coverage.LeastTrials)
	}
}
