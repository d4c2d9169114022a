package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/scoring/task"
)

// The defaults of an evaluation.
const (
	DefaultTrials   = 3
	DefaultParallel = 8
	DefaultTimeout  = 5 * time.Minute
	DefaultReruns   = 2
)

// Experiment is everything that bears on an evaluation's results. Only the
// same experiment on the same tasks can be resumed.
type Experiment struct {
	Variants []Variant
	Trials   int
	// Timeout applies to tasks that name none.
	Timeout time.Duration
	// Seed drives faults and input variants, and with Pin the model.
	Seed int64
	// Pin sets temperature 0 and the seed on model calls.
	Pin bool
	// AllowHosts and InputVariants add to those of every task, and Hooks run around a task's own.
	AllowHosts    []string
	InputVariants []task.InputVariant
	Hooks         task.Hooks
	// Guarded says that the engine has the guard on.
	Guarded bool `json:",omitempty"`
	// Replay answers in the place of every real host.
	Replay *Recording `json:",omitempty"`
}

// Options describe an evaluation.
type Options struct {
	Experiment
	// Suite is the path that Tasks were read from.
	Suite string
	Tasks *task.Set
	// Name is a name by which other commands can find the evaluation.
	Name string
	// Agent and AgentVersion label every run.
	Agent, AgentVersion string
	Parallel            int
	// Reruns is how often a spoiled trial is tried again, after a Pause that grows each time.
	Reruns int
	Pause  time.Duration
	// Resume carries on the latest evaluation of the same experiment.
	Resume bool
	// KeepFolders leaves the trials' working folders in place.
	KeepFolders bool
	// NoTraffic keeps no raw traffic beside the logs. Record is a folder to get that of each trial that counts.
	NoTraffic bool
	Record    string
	// Bridge is the command that serves the mocked tools over stdio, given their URL as one more argument.
	Bridge     []string
	Extensions []Extension
	// Judge, if set, gives a stored trial its second scorecard.
	Judge func(context.Context, *scoring.Document) (*scoring.Document, error)
}

func (o *Options) judged(ctx context.Context, doc *scoring.Document) (*scoring.Document, error) {
	if o.Judge == nil {
		return doc, nil
	}
	return o.Judge(ctx, doc)
}

func (o *Options) check() error {
	switch {
	case o.Trials < 1:
		return errors.New("--trials must be at least 1")
	case o.Parallel < 1:
		return errors.New("--parallel must be at least 1")
	case o.Timeout <= 0:
		return errors.New("--timeout must be longer than 0, such as 90s")
	case o.Reruns < 0:
		return errors.New("--reruns cannot be negative")
	}
	if o.Record != "" {
		if err := os.MkdirAll(o.Record, 0o700); err != nil {
			return fmt.Errorf("cannot record: %w", err)
		}
	}
	for _, host := range o.AllowHosts {
		if strings.ContainsAny(host, "/ ") {
			return fmt.Errorf("--allow %q is not a host: write host, host:port or *.domain", host)
		}
	}
	return nil
}

// fingerprint stands for the experiment in the store, which thus holds none of the agent's variables.
func (e *Experiment) fingerprint() json.RawMessage {
	described, _ := json.Marshal(e) // plain data
	sum := sha256.Sum256(described)
	return json.RawMessage(`{"experiment":"` + hex.EncodeToString(sum[:8]) + `"}`)
}

// Filter selects tasks. Each list that is not empty must have an entry that fits; * stands for any text.
type Filter struct {
	Tasks, Tags, Categories, Difficulties []string
	// Skip leaves out tasks by id.
	Skip []string
}

// Apply returns the selected tasks. An entry that fits no task at all is taken for a typing error.
func (f Filter) Apply(set *task.Set) (*task.Set, error) {
	id := func(t *task.Task) []string { return []string{t.ID} }
	kept := slices.Clone(set.Tasks)
	for _, by := range []struct {
		what     string
		patterns []string
		values   func(*task.Task) []string
		wanted   bool
	}{
		{"id", f.Tasks, id, true},
		{"tag", f.Tags, func(t *task.Task) []string { return t.Tags }, true},
		{"category", f.Categories, func(t *task.Task) []string { return []string{t.Category} }, true},
		{"difficulty", f.Difficulties, func(t *task.Task) []string { return []string{t.Difficulty.Tier()} }, true},
		{"id", f.Skip, id, false},
	} {
		var known []string
		for _, t := range set.Tasks {
			known = append(known, by.values(t)...)
		}
		for _, pattern := range by.patterns {
			if !anyFits([]string{pattern}, known) {
				return nil, fmt.Errorf("no task has the %s %q; %s", by.what, pattern, cmp.Or(strictyaml.Suggest(pattern, known), "check the suite's files"))
			}
		}
		kept = slices.DeleteFunc(kept, func(t *task.Task) bool {
			return len(by.patterns) > 0 && anyFits(by.patterns, by.values(t)) != by.wanted
		})
	}
	if len(kept) == 0 {
		return nil, errors.New("no task fits all the filters together")
	}
	return task.NewSet(kept...), nil
}

func anyFits(patterns, values []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return slices.ContainsFunc(values, task.Glob(pattern).Match) })
}
