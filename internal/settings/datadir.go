package settings

import (
	"fmt"
	"os"
	"path/filepath"
)

// resolveDataDir gives an absolute path, since children that change folder are told where the CA is.
func resolveDataDir(dir string) (string, error) {
	if dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no data folder: %w; set WIRESCORE_DATA", err)
	}
	return filepath.Join(home, ".wirescore"), nil
}
