package cli

import (
	"cmp"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/store"
)

// app holds what every command shares. Commands are its methods.
type app struct {
	dataDir      string
	settingsFile string
	// rules are the files that flags name in place of those in the settings.
	guard      bool
	rules      processor.Files
	judgeFlags judgeFlags
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.dataDir, "data", os.Getenv("WIRESCORE_DATA"), "`folder` for the store and the CA ($WIRESCORE_DATA)")
	flags.StringVar(&a.settingsFile, "settings", os.Getenv("WIRESCORE_SETTINGS"),
		"settings `file` ($WIRESCORE_SETTINGS, else settings.yaml in the data folder)")
}

// addRuleFlags is for commands that score.
func (a *app) addRuleFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&a.rules.Rubric, "rubric", "", "`file` of weights and thresholds")
	flags.StringVar(&a.rules.Prices, "prices", "", "`file` of model prices")
	flags.StringVar(&a.rules.Tools, "tools", "", "`file` that says what the agent's tools do")
}

// addGuardFlag is for commands that relay traffic.
func (a *app) addGuardFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.guard, "guard", false, "interrupt a third identical tool call, or a third retry, with a hint to change course")
}

// addTasksFlag is for commands that match runs to tasks.
func (a *app) addTasksFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.rules.Tasks, "tasks", "", "task file, or folder of them, at `path`")
}

func (a *app) settings() (*settings.Settings, error) {
	s, err := settings.Load(a.dataDir, a.settingsFile)
	if err != nil {
		return nil, err
	}
	s.Guard.Enabled = s.Guard.Enabled || a.guard
	s.Tasks = cmp.Or(a.rules.Tasks, s.Tasks)
	s.Rubric = cmp.Or(a.rules.Rubric, s.Rubric)
	s.Prices = cmp.Or(a.rules.Prices, s.Prices)
	s.Tools = cmp.Or(a.rules.Tools, s.Tools)
	return s, nil
}

// loadRules reads the tasks, rubric, prices and tools that the flags and settings name.
func (a *app) loadRules() (*processor.Rules, error) {
	s, err := a.settings()
	if err != nil {
		return nil, err
	}
	return s.Files().Load(processor.Rules{})
}

func (a *app) openStore() (*store.Store, error) {
	s, err := a.settings()
	if err != nil {
		return nil, err
	}
	return store.Open(s.DataDir)
}

// withStore makes a command's RunE that has the store open while it runs.
func (a *app) withStore(run func(cmd *cobra.Command, args []string, db *store.Store) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		db, err := a.openStore()
		if err != nil {
			return err
		}
		defer db.Close()
		return run(cmd, args, db)
	}
}

func newLogger(cmd *cobra.Command, level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
}
