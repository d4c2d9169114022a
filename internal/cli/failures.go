package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

func (a *app) failuresCommand() *cobra.Command {
	var filter runFilter
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "failures [WORD...]",
		Short: "Search the failed runs, and count their causes",
		Long: `List the failed runs that hold all the words, in their messages, tool calls, results
or findings. 'wirescore pin' keeps one for good; 'wirescore promote' makes it a task.`,
		Example: `  wirescore failures
  wirescore failures refund timeout --since 24h
  wirescore failures 退货 --cause loop`,
		RunE: a.withStore(func(cmd *cobra.Command, words []string, db *store.Store) error {
			filter.Outcome, filter.Search = scoring.OutcomeFailed, strings.Join(append(words, filter.Search), " ")
			if !asJSON {
				if err := printCauses(cmd, db, &filter); err != nil {
					return err
				}
			}
			return listRuns(cmd, db, &filter, asJSON)
		}),
	}
	filter.addFlags(cmd)
	cmd.Flags().Lookup("outcome").Hidden = true
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every matching run as a document a line, oldest first")
	return cmd
}

func printCauses(cmd *cobra.Command, db *store.Store, flags *runFilter) error {
	filter, err := flags.resolve(cmd.Context(), db)
	if err != nil {
		return err
	}
	facets, err := db.Facets(cmd.Context(), filter)
	if err != nil || facets.Total == 0 {
		return err
	}
	var rows [][]terminal.Cell
	for _, cause := range facets.Values["cause"] {
		rows = append(rows, []terminal.Cell{{Text: strconv.Itoa(cause.Runs), Right: true}, {Text: cause.Value}})
	}
	p := terminal.NewPrinter(cmd.OutOrStdout())
	p.Linef("%s", p.Paint(terminal.Bold, terminal.Plural(facets.Total, "failed run")))
	if len(rows) > 0 {
		p.Table("  ", rows)
	}
	p.Linef("")
	return nil
}
