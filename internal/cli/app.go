package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/settings"
)

// app holds what every command shares. Commands are its methods.
type app struct {
	dataDir      string
	settingsFile string
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.dataDir, "data", os.Getenv("WIRESCORE_DATA"), "`folder` for the store and the CA ($WIRESCORE_DATA)")
	flags.StringVar(&a.settingsFile, "settings", os.Getenv("WIRESCORE_SETTINGS"),
		"settings `file` ($WIRESCORE_SETTINGS, else settings.yaml in the data folder)")
}

func (a *app) settings() (*settings.Settings, error) {
	return settings.Load(a.dataDir, a.settingsFile)
}
