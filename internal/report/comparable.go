package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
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
	return fmt.Sprintf("cannot compare: %s. Score both again by today's rules:\n  %s", e.Reason, strings.Join(e.Commands, "\n  "))
}

// checkComparable refuses scores that different rules gave. A scorecard that names no rubric or task hash contradicts none.
func checkComparable(a, b *Tally) error {
	rubrics := maps.Clone(a.rubrics)
	maps.Copy(rubrics, b.rubrics)
	reason, verb := "", "rescore"
	if changed := changedTasks(a, b); len(rubrics) > 1 {
		reason = "the runs were scored under different rubrics (" + someOf(slices.Sorted(maps.Keys(rubrics))) + ")"
	} else if len(changed) > 0 {
		reason = "tasks have changed (" + someOf(changed) + ")"
	} else if judges := changedJudges(a, b); judges != "" {
		reason, verb = "the runs had different judges ("+judges+")", "judge"
	} else {
		return nil
	}
	if verb == "judge" && (a.source.File != "" || b.source.File != "") {
		return &IncomparableError{Reason: reason + "; make both files with the same one"}
	}
	suite := ""
	for _, t := range []*Tally{a, b} {
		if e := t.source.Evaluation; e != nil {
			suite = e.Suite
		} else if suite == "" && len(t.versions) > 0 {
			suite = "SUITE"
		}
	}
	return &IncomparableError{reason, slices.Compact([]string{a.source.command(verb, suite), b.source.command(verb, suite)})}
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

func (t *Tally) addJudges(opinions []scoring.Opinion) {
	for i := range opinions {
		for _, v := range opinions[i].Verdicts {
			if at, known := slices.BinarySearch(t.judges[v.By], v.Name()); !known && v.Choice != "" {
				t.judges[v.By] = slices.Insert(t.judges[v.By], at, v.Name())
			}
		}
	}
}

// changedJudges names the models of a role that differ. A side that left a role nothing to decide contradicts none.
func changedJudges(a, b *Tally) string {
	for _, role := range []string{scoring.ByJudge, scoring.ByEmbedder} {
		if own, other := a.judges[role], b.judges[role]; len(own) > 0 && len(other) > 0 && !slices.Equal(own, other) {
			return someOf(own) + " against " + someOf(other)
		}
	}
	return ""
}

// command is the one that scores the source's runs again.
func (s *Source) command(verb, suite string) string {
	words := []string{"wirescore", verb}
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
