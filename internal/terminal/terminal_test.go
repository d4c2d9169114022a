package terminal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func TestClipCountsColumns(t *testing.T) {
	for text, want := range map[string]string{
		"short":                     "short",
		"two\n  lines":              "two lines",
		"exactly 10":                "exactly 10",
		"a little too long":         "a little …",
		"退货率上升排查":                   "退货率上…",
		strings.Repeat("文", 10_000): "文文文文…",
	} {
		assert.Equal(t, want, Clip(text, 10))
	}
}

func TestTableAlignsChinese(t *testing.T) {
	var out strings.Builder
	NewPrinter(&out).Table("", [][]Cell{Cells(Plain, "退货", "a"), Cells(Plain, "abc", "b")})
	assert.Equal(t, "退货  a\nabc   b\n", out.String())
}

func TestAgentTextCannotActOnTheTerminal(t *testing.T) {
	const hostile = "\x1b]0;title\x07\u009b2J\u202e\r"
	doc := &scoring.Document{
		Run: step.Run{ID: hostile, Labels: step.Labels{Agent: hostile, Task: hostile}, Steps: []step.Step{
			{Common: step.Common{Kind: step.KindLLM}, LLM: step.LLM{Model: hostile, Text: hostile, Input: []step.Message{{Role: hostile, Text: hostile}}}},
			{Common: step.Common{Kind: step.KindTool, Status: hostile}, Tool: step.Tool{Name: hostile, Result: hostile}},
		}},
		Scorecard: scoring.Scorecard{
			Findings:  []scoring.Finding{{Message: hostile, Evidence: hostile, Suggestion: hostile}},
			Diagnosis: &scoring.Diagnosis{Cause: hostile, Suggestion: hostile + "."},
		},
	}
	var out strings.Builder
	p := NewPrinter(&out)
	p.Scorecard(doc)
	p.Transcript(doc)
	assert.Contains(t, out.String(), "title")
	assert.False(t, strings.ContainsAny(out.String(), "\x1b\x07\u009b\u202e\r"), "%q", out.String())
}
