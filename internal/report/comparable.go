package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/terminal"
)

// IncomparableError says why two sets of runs cannot be compared.
type IncomparableError struct {
	Reason string `json:"reason"`
	// Commands make them comparable, if anything can.
	Commands []string `json:"commands,omitempty"`
}

func (e *IncomparableError) Error() string {
	if len(e.Commands) == 0 {
		return "cannot compare: " + e.Reason
	}
	return fmt.Sprintf("cannot compare: %s. Score both again under today's rubric and tasks:\n  %s", e.Reason, strings.Join(e.Commands, "\n  "))
}

// checkComparable refuses scores that different rules gave. A scorecard that names no rubric or task hash contradicts none.
func checkComparable(a, b *Tally) error {
	rubrics := maps.Clone(a.rubrics)
	maps.Copy(rubrics, b.rubrics)
	var reason string
	if changed := changedTasks(a, b); len(rubrics) > 1 {
		reason = "the runs were scored under different rubrics (" + someOf(slices.Sorted(maps.Keys(rubrics))) + ")"
	} else if len(changed) > 0 {
		reason = "tasks have changed (" + someOf(changed) + ")"
	} else {
		return nil
	}
	suite := ""
	for _, t := range []*Tally{a, b} {
		if e := t.source.Evaluation; e != nil {
			suite = e.Suite
		} else if suite == "" && len(t.versions) > 0 {
			suite = "SUITE"
		}
	}
	return &IncomparableError{reason, slices.Compact([]string{a.source.rescoreCommand(suite), b.source.rescoreCommand(suite)})}
}

// changedTasks lists the tasks that both have, in more than one version.
func changedTasks(a, b *Tally) (changed []string) {
	for task, own := range a.versions {
		if other := b.versions[task]; len(other) > 0 && (len(own) > 1 || !slices.Equal(own, other)) {
			changed = append(changed, task)
		}
	}
	slices.Sort(changed)
	return changed
}

func (s *Source) rescoreCommand(suite string) string {
	words := []string{"wirescore", "rescore"}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, terminal.ShellWord(value))
		}
	}
	flag("--file", s.File)
	if s.File == "" {
		flag("--evaluation", s.Filter.Evaluation)
		flag("--source", string(s.Filter.Source))
		flag("--agent", s.Filter.Agent)
		flag("--agent-version", s.Filter.AgentVersion)
	}
	if len(words) == 2 {
		words = append(words, "--all")
	}
	flag("--tasks", suite)
	return strings.Join(words, " ")
}
