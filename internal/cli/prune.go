package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

func (a *app) pruneCommand() *cobra.Command {
	var retention store.Retention
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Delete old runs and shrink the store",
		Long: `Delete the oldest runs until the store is within its limits. With no flag, the
limits are those under 'retention' in the settings. Pinned runs and reviewed
runs always stay, and so do evaluations unless you say otherwise.`,
		Example: `  wirescore prune --max-age-days 30
  wirescore prune --max-size-mb 500 --evaluations`,
		Args: cobra.NoArgs,
		RunE: a.withStore(func(cmd *cobra.Command, _ []string, db *store.Store) error {
			config, err := a.settings()
			if err != nil {
				return err
			}
			switch flags := cmd.Flags(); {
			case !flags.Changed("max-age-days") && !flags.Changed("max-size-mb"):
				retention.MaxAgeDays, retention.MaxSizeMB = config.Retention.MaxAgeDays, config.Retention.MaxSizeMB
				retention.Evaluations = retention.Evaluations || config.Retention.Evaluations
			case flags.Changed("max-age-days") && retention.MaxAgeDays <= 0, flags.Changed("max-size-mb") && retention.MaxSizeMB <= 0:
				return errors.New("a limit must be above zero; fractions such as 0.5 are fine")
			case !flags.Changed("max-size-mb"):
				retention.MaxSizeMB = -1 // Only what was asked for is deleted.
			}
			pruned, err := db.Prune(cmd.Context(), retention)
			if err == nil {
				printPruned(terminal.NewPrinter(cmd.OutOrStdout()), pruned)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.Float64Var(&retention.MaxAgeDays, "max-age-days", 0, "delete runs that were stored more than `n` days ago")
	flags.Float64Var(&retention.MaxSizeMB, "max-size-mb", 0, "delete the oldest runs until the store fits in `n` MB")
	flags.BoolVar(&retention.Evaluations, "evaluations", false, "delete evaluations too, each as a whole")
	return cmd
}

func printPruned(p *terminal.Printer, pruned store.Pruned) {
	p.Linef("Deleted %s and %s. The store went from %.1f MB to %.1f MB.",
		terminal.Plural(pruned.Runs, "run"), terminal.Plural(pruned.Evaluations, "evaluation"),
		float64(pruned.BytesBefore)/1e6, float64(pruned.BytesAfter)/1e6)
	if pruned.OverSize {
		p.Linef("That is still over the limit: what is left is pinned, reviewed or part of an evaluation.")
	}
}
