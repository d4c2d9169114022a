// Package settings finds the data folder and reads the settings file.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/guard"
	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/replay"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/store"
)

// Settings is the content of settings.yaml. Every key is optional.
type Settings struct {
	// DataDir holds the store and the CA.
	DataDir string `yaml:"-"`

	// Tasks, Rubric, Prices and Tools are paths, relative to the settings file.
	Tasks  string `yaml:"tasks"`
	Rubric string `yaml:"rubric"`
	Prices string `yaml:"prices"`
	Tools  string `yaml:"tools"`

	Proxy     proxy.Config    `yaml:"proxy"`
	Runs      stitch.Config   `yaml:"runs"`
	Redact    redact.Config   `yaml:"redact"`
	Guard     guard.Config    `yaml:"guard"`
	Replay    replay.Config   `yaml:"replay"`
	Judge     judge.Config    `yaml:"judge"`
	Retention store.Retention `yaml:"retention"`
}

// Load reads the settings. Empty arguments select the defaults.
func Load(dataDir, file string) (*Settings, error) {
	dataDir, err := resolveDataDir(dataDir)
	if err != nil {
		return nil, err
	}
	s := &Settings{DataDir: dataDir}
	path := cmp.Or(file, filepath.Join(dataDir, "settings.yaml"))
	if err := strictyaml.ReadFile(path, s); err != nil {
		if file == "" && errors.Is(err, fs.ErrNotExist) {
			return s, nil
		}
		return nil, err
	}
	for _, named := range []*string{&s.Tasks, &s.Rubric, &s.Prices, &s.Tools} {
		if *named != "" && !filepath.IsAbs(*named) {
			*named = filepath.Join(filepath.Dir(path), *named)
		}
	}
	if err := s.Guard.Validate(); err != nil {
		return nil, fmt.Errorf("%s: guard: %w", path, err)
	}
	if err := s.Runs.Validate(); err != nil {
		return nil, fmt.Errorf("%s: runs: %w", path, err)
	}
	return s, nil
}

// Files says where the rules of scoring are.
func (s *Settings) Files() processor.Files {
	return processor.Files{Tasks: s.Tasks, Rubric: s.Rubric, Prices: s.Prices, Tools: s.Tools}
}
