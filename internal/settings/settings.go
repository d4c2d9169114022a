// Package settings finds the data folder and reads the settings file.
package settings

// Settings is the content of settings.yaml. Every key is optional.
type Settings struct {
	// DataDir holds the store and the CA.
	DataDir string `yaml:"-"`
}

// Load reads the settings. Empty arguments select the defaults.
func Load(dataDir, file string) (*Settings, error) {
	dataDir, err := resolveDataDir(dataDir)
	if err != nil {
		return nil, err
	}
	return &Settings{DataDir: dataDir}, nil
}
