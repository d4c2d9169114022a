package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

func (a *app) pinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pin ID...",
		Short: "Keep runs from ever being pruned",
		Example: `  wirescore pin last
  wirescore pin 4bf92f35 0af76519
  wirescore runs --pinned`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.setPinned(true, "Pinned"),
	}
}

func (a *app) unpinCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unpin ID...",
		Short:   "Let pinned runs be pruned again",
		Example: "  wirescore unpin 4bf92f35",
		Args:    cobra.MinimumNArgs(1),
		RunE:    a.setPinned(false, "Unpinned"),
	}
}

func (a *app) setPinned(pinned bool, done string) func(*cobra.Command, []string) error {
	return a.withStore(func(cmd *cobra.Command, refs []string, db *store.Store) error {
		p := terminal.NewPrinter(cmd.OutOrStdout())
		var problems []error
		for _, ref := range refs {
			if id, err := db.SetPinned(cmd.Context(), ref, pinned); err != nil {
				problems = append(problems, err)
			} else {
				p.Linef("%s %s", done, terminal.Safe(id))
			}
		}
		return errors.Join(problems...)
	})
}
