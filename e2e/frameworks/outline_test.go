//go:build e2e

package frameworks_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// outline writes a line a step, with all that the tests expect of it. Parallel calls are sorted.
func outline(steps []step.Step) []string {
	var lines []string
	batch := 0
	for _, s := range steps {
		lines = append(lines, describe(&s))
		if s.Kind == step.KindLLM {
			batch = len(lines)
		}
		slices.Sort(lines[batch:])
	}
	return lines
}

func describe(s *step.Step) string {
	words := []string{"model"}
	note := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	if s.Kind == step.KindTool {
		words = []string{s.Name, "via", string(s.Via)}
		if s.MCP != nil {
			words = append(words, s.MCP.Transport)
		}
	}
	note(s.Status != step.StatusOK, string(s.Status))
	note(s.Kind == step.KindLLM && s.ErrorType != "", s.ErrorType)
	note(s.Retry, "retry")
	note(s.NewTurn, "new-turn")
	for _, change := range s.ContextChanges {
		words = append(words, "changed:"+string(change))
	}
	note(s.Thread != 0, fmt.Sprint("thread:", s.Thread))
	note(s.Capture != "", string(s.Capture))
	note(s.Label != "" && s.Label != step.LabelEffective, string(s.Label))
	return strings.Join(words, " ")
}

// verdict sums a scorecard up: its outcome, its episodes, its loops and the kinds of its findings.
func verdict(doc *scoring.Document) string {
	parts := []string{string(doc.Outcome())}
	for _, episode := range doc.Scorecard.Episodes {
		parts = append(parts, fmt.Sprintf("%s %s", episode.Layer, episode.Outcome))
	}
	for _, loop := range doc.Scorecard.Loops {
		parts = append(parts, fmt.Sprintf("%s of %s", loop.Kind, loop.Tool))
	}
	for _, finding := range doc.Scorecard.Findings {
		parts = append(parts, fmt.Sprintf("%s: %s", finding.Severity, finding.Kind))
	}
	return strings.Join(parts, ", ")
}
