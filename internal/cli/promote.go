package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/promote"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

func (a *app) promoteCommand() *cobra.Command {
	var options promote.Options
	var out string
	cmd := &cobra.Command{
		Use:   "promote ID",
		Short: "Turn a stored run into a task that eval can run",
		Long: `Turn a stored run into a draft task: what the user said, mock tools that answer as the real
ones did, and checkpoints for the calls made before it went wrong. Personal details are replaced
by placeholders. Rules find them, so read the task before you share it.`,
		Example: `  wirescore promote last
  wirescore promote 3f2a91 --id refund_twice --out suite/ --replace 'Acme Ltd'`,
		Args: cobra.ExactArgs(1),
		RunE: a.withStore(func(cmd *cobra.Command, args []string, db *store.Store) error {
			doc, err := db.Get(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			rules, err := a.loadRules()
			if err != nil {
				return err
			}
			options.Tools = rules.Scorer.Tools
			if scored := doc.Scorecard.Task; scored != nil {
				options.Original = rules.Tasks.Get(scored.ID)
			}
			draft, err := promote.Run(doc, options)
			if err != nil {
				return err
			}
			return writeDraft(cmd, draft, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP(&out, "out", "o", "", "write to this file, or into this folder, at `path`; the default is standard output")
	flags.StringVar(&options.ID, "id", "", "the task's `id`")
	flags.StringArrayVar(&options.Replace, "replace", nil, "also replace this `text`; may be repeated")
	a.addTasksFlag(cmd)
	return cmd
}

func writeDraft(cmd *cobra.Command, draft *promote.Draft, path string) error {
	p := terminal.NewPrinter(cmd.ErrOrStderr())
	p.Linef("Personal details replaced: %s. Read the task for others before you share it.", draft.Replaced)
	if path == "" {
		_, err := cmd.OutOrStdout().Write(draft.YAML)
		return err
	}
	if extension := filepath.Ext(path); extension != ".yaml" && extension != ".yml" {
		path = filepath.Join(path, draft.FileName)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and may have been edited; remove it, or choose another --id or --out", path)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(draft.YAML)
	if err = errors.Join(err, file.Close()); err == nil {
		p.Linef("Wrote %s. Run it with: wirescore eval %[1]s -- CMD", terminal.Safe(path))
	}
	return err
}
