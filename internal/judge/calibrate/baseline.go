package calibrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

// BaselineFile is the baseline's name in the data folder.
const BaselineFile = "calibration.json"

// Baseline is what the judges answered when they were last accepted.
type Baseline struct {
	// Setup names the judges and guides that last passed against it.
	Setup   string            `json:"setup" yaml:"setup"`
	Answers map[string]string `json:"answers" yaml:"answers"`
}

// Drift compares a calibration with the baseline.
type Drift struct {
	Setup    string   `json:"baseline_setup"`
	Compared int      `json:"compared"`
	Changed  []Change `json:"changed"`
}

// Change is a case whose answer is no longer the baseline's.
type Change struct {
	Case string `json:"case"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

// ReadBaseline returns nil if there is no such file.
func ReadBaseline(path string) (*Baseline, error) {
	b := &Baseline{}
	if err := strictyaml.ReadFile(path, b); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if len(b.Answers) == 0 {
		return nil, fmt.Errorf("%s holds no answers; write a new baseline with 'wirescore calibrate --accept'", path)
	}
	return b, nil
}

func (b *Baseline) compare(answers map[string]string) *Drift {
	d := &Drift{Setup: b.Setup, Changed: []Change{}}
	for _, id := range slices.Sorted(maps.Keys(answers)) {
		if was, known := b.Answers[id]; known {
			if d.Compared++; was != answers[id] {
				d.Changed = append(d.Changed, Change{Case: id, Was: was, Now: answers[id]})
			}
		}
	}
	return d
}

// WriteBaseline adds a report's new cases to the old baseline, which may be nil.
// The old answers stay, so that many small drifts add up.
func (r *Report) WriteBaseline(path string, old *Baseline) error {
	b := Baseline{Setup: r.Setup, Answers: maps.Clone(r.answers)}
	if old != nil {
		maps.Copy(b.Answers, old.Answers)
	}
	text, err := json.MarshalIndent(b, "", "  ")
	if err == nil {
		err = os.WriteFile(path+".new", append(text, '\n'), 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
