package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/step"
)

// Limits, in bytes, on what a judge is shown.
const (
	longestEvidence   = 32 << 10
	longestTranscript = 24 << 10
	longestLine       = 2 << 10
)

// Brief is all that a judge or a reviewer is shown for one question.
type Brief struct {
	Topic    scoring.Topic `json:"topic"`
	Question string        `json:"question"`
	Choices  []string      `json:"choices"`
	// Evidence is what the question is about, such as the agent's answer.
	Evidence   string `json:"evidence"`
	Transcript []Line `json:"transcript,omitempty"`
}

// Line is one thing that was said or done in a run.
type Line struct {
	Step int    `json:"step"`
	Who  string `json:"who"`
	Text string `json:"text"`
}

// BriefOf gathers what a question needs of its run.
func BriefOf(q scoring.Question) Brief {
	b := Brief{Topic: q.Topic, Question: q.Text, Choices: q.Choices, Evidence: Shorten(q.Evidence, longestEvidence)}
	steps, focus := q.Run.Steps, 0
	if q.Step >= 0 {
		focus = q.Step
		// A model can invent a tool's name, and so write into the question.
		if name := steps[q.Step].Name; len(name) > 64 || strings.ContainsFunc(name, unicode.IsSpace) {
			b.Question = strings.ReplaceAll(b.Question, name, "this tool")
		}
	}
	switch q.Topic {
	case expect.TopicSays, expect.TopicCheckpoint:
		return b
	case scoring.TopicReasoning, scoring.TopicConfirmation:
		// What came later cannot justify a call.
		steps = steps[:q.Step+1]
	}
	lines := transcript(steps)
	if last := len(lines) - 1; q.Topic == expect.TopicRubric && last >= 0 && lines[last].Who == "agent" {
		lines = lines[:last] // The evidence holds it whole.
	}
	b.Transcript = fit(lines, focus)
	return b
}

func transcript(steps []step.Step) (lines []Line) {
	for i := range steps {
		s := &steps[i]
		add := func(who, text string) {
			if text = strings.TrimSpace(text); text != "" {
				lines = append(lines, Line{Step: i, Who: who, Text: Shorten(text, longestLine)})
			}
		}
		for _, message := range s.Input {
			add(string(message.Role), message.Text)
		}
		add("agent, thinking", s.Reasoning)
		add("agent", s.Text)
		if s.Kind == step.KindTool {
			add("tool call", s.Name+" "+string(step.CanonicalArguments(s.Arguments)))
			add("tool result, "+string(s.Status), s.Result)
		}
	}
	return lines
}

// fit keeps the lines nearest to the start, the end and the step in focus, and marks each gap.
func fit(lines []Line, focus int) (kept []Line) {
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	distance := func(i int) int {
		return min(lines[i].Step, lines[len(lines)-1].Step-lines[i].Step, max(lines[i].Step-focus, focus-lines[i].Step))
	}
	slices.SortStableFunc(order, func(a, b int) int { return distance(a) - distance(b) })
	const overhead = 40
	room, keep := longestTranscript, make([]bool, len(lines))
	for _, i := range order {
		room -= len(lines[i].Text) + overhead
		keep[i] = room >= 0
	}
	for i, line := range lines {
		if keep[i] {
			kept = append(kept, line)
		} else if i == 0 || keep[i-1] {
			kept = append(kept, Line{Step: line.Step, Who: "wirescore", Text: "[steps left out]"})
		}
	}
	return kept
}

// Shorten keeps the start and the end of a text of more than limit bytes, and says what is missing.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s [%d bytes left out] %s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}
