package cli

import (
	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON, full bool
	cmd := &cobra.Command{
		Use:   "show [ID|last]",
		Short: "Print a stored run's scorecard",
		Example: `  wirescore show last
  wirescore show 3fa2 --full`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withStore(func(cmd *cobra.Command, args []string, db *store.Store) error {
			doc, err := db.Get(cmd.Context(), append(args, store.Last)[0])
			if err != nil {
				return err
			}
			if asJSON {
				return doc.WriteJSON(cmd.OutOrStdout())
			}
			history, err := db.History(cmd.Context(), doc.ID)
			if err != nil {
				return err
			}
			p := terminal.NewPrinter(cmd.OutOrStdout())
			p.Scorecard(doc)
			printHistory(p, history)
			if full {
				p.Transcript(doc)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run document")
	cmd.Flags().BoolVar(&full, "full", false, "print every prompt, argument and result too")
	return cmd
}

func printHistory(p *terminal.Printer, history []store.EarlierScorecard) {
	if len(history) == 0 {
		return
	}
	rows := [][]terminal.Cell{terminal.Cells(terminal.Dim, "REPLACED", "TOTAL", "RUBRIC", "SCORED BY")}
	for _, earlier := range history {
		card := &earlier.Scorecard
		rows = append(rows, terminal.Cells(terminal.Plain,
			earlier.Replaced.Local().Format("2006-01-02 15:04"), terminal.Score(card.Total), card.Rubric, card.ScoredBy))
	}
	p.Linef("\n  Earlier scorecards:")
	p.Table("  ", rows)
}
