package processor

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Files say where the rules of scoring are. Each is optional.
type Files struct {
	// Tasks is a task file, or a folder of them.
	Tasks  string `mapstructure:"tasks"`
	Rubric string `mapstructure:"rubric"`
	Prices string `mapstructure:"prices"`
	// Tools is a file that maps tool names to what a task's "tools" key may say of them.
	Tools string `mapstructure:"tools"`
}

// Rules are everything that a run is scored by.
type Rules struct {
	Scorer scoring.Scorer
	// Tasks may be nil.
	Tasks *task.Set
}

// Score scores a run against the task that it matches, if any.
func (r *Rules) Score(run step.Run) *scoring.Document {
	matched := r.Tasks.Match(&run)
	doc := r.Scorer.Score(run, matched)
	if matched == nil && r.Tasks != nil && run.Task != "" {
		doc.Scorecard.Findings = append(doc.Scorecard.Findings, scoring.Finding{
			Kind: scoring.FindingUndecided, Severity: scoring.SeverityNote,
			Message:    fmt.Sprintf("No task has the id %q, so only the path was scored.", run.Task),
			Suggestion: "Add the task, or make the run's label and the task_id the same.",
		})
	}
	return doc
}

// Load returns base, with each part that a file gives read from that file.
func (f Files) Load(base Rules) (*Rules, error) {
	var errs [4]error
	if f.Tasks != "" {
		base.Tasks, errs[0] = task.Load(f.Tasks)
	}
	if f.Rubric != "" {
		base.Scorer.Rubric, errs[1] = scoring.LoadRubric(f.Rubric)
	}
	if f.Prices != "" {
		base.Scorer.Prices, errs[2] = scoring.LoadPrices(f.Prices)
	}
	if f.Tools != "" {
		var tools map[string]task.Tool
		errs[3] = strictyaml.ReadFile(f.Tools, &tools)
		merged := map[string]task.Tool{}
		maps.Copy(merged, base.Scorer.Tools)
		maps.Copy(merged, tools)
		base.Scorer.Tools = merged
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return &base, nil
}

// version changes when any of the files does. Polling, unlike change
// notification, also sees a Kubernetes ConfigMap or a network drive change.
func (f Files) version() uint64 {
	digest := xxhash.New()
	note := func(name string, info fs.FileInfo, err error) {
		if err == nil {
			_, _ = fmt.Fprintln(digest, name, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	for _, path := range []string{f.Tasks, f.Rubric, f.Prices, f.Tools} {
		info, err := os.Stat(path)
		note(path, info, err)
		if err != nil || !info.IsDir() {
			continue
		}
		folder := os.DirFS(path)
		_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() && name != "." && entry.Name()[0] == '.' {
				return fs.SkipDir
			}
			info, err := fs.Stat(folder, name)
			note(name, info, err)
			return nil
		})
	}
	return digest.Sum64()
}
