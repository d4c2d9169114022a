package store

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Summary is one line of a list of runs. Nil is unknown.
type Summary struct {
	// Seq is the run's place in the order of saving.
	Seq int64  `json:"seq"`
	ID  string `json:"id"`
	step.Labels
	// Title is the start of the user's first message.
	Title string `json:"title"`
	// Problem is the start of the diagnosis, or else of the first error.
	Problem string          `json:"problem,omitempty"`
	Outcome scoring.Outcome `json:"outcome"`
	Cause   scoring.Cause   `json:"cause,omitempty"`
	Pinned  bool            `json:"pinned"`
	// Started is the time of saving for a run that has no times of its own.
	Started    time.Time `json:"started"`
	Saved      time.Time `json:"saved"`
	DurationMS *int64    `json:"duration_ms"`

	Succeeded    *bool            `json:"succeeded"`
	Total        *float64         `json:"total"`
	Process      *float64         `json:"process"`
	Result       *float64         `json:"result"`
	Steps        int              `json:"steps"`
	ToolCalls    int              `json:"tool_calls"`
	Loops        int              `json:"loops"`
	Violations   int              `json:"violations"`
	Recovery     scoring.Recovery `json:"recovery"`
	InputTokens  *int64           `json:"input_tokens"`
	OutputTokens *int64           `json:"output_tokens"`
	USD          *float64         `json:"usd"`
	Rubric       string           `json:"rubric"`
}

// runColumns are the columns of runs that come from a document, in the order of [Summary.values].
const runColumns = `id, saved_ms, started_ms, agent, agent_version, task, source, evaluation, variant,
	outcome, cause, loops, violations, trial, succeeded, total, process, result, steps, tool_calls,
	episodes, recovered, duration_ms, input_tokens, output_tokens, usd, rubric`

func (s *Summary) values() []any {
	return []any{
		&s.ID, asMillis{&s.Saved}, asMillis{&s.Started}, &s.Agent, &s.AgentVersion, &s.Task, &s.Source, &s.Evaluation, &s.Variant,
		&s.Outcome, &s.Cause, &s.Loops, &s.Violations, &s.Trial, &s.Succeeded, &s.Total, &s.Process, &s.Result, &s.Steps, &s.ToolCalls,
		&s.Recovery.Episodes, &s.Recovery.Recovered, &s.DurationMS, &s.InputTokens, &s.OutputTokens, &s.USD, &s.Rubric,
	}
}

const selectSummaries = "SELECT " + runColumns + ", seq, pinned, title, problem FROM runs JOIN documents USING (seq) "

func (s *Summary) columns() []any { return append(s.values(), &s.Seq, &s.Pinned, &s.Title, &s.Problem) }

func summarize(doc *scoring.Document, now time.Time) *Summary {
	card := &doc.Scorecard
	s := &Summary{
		ID: doc.ID, Labels: doc.Labels, Title: excerpt(request(doc)), Outcome: doc.Outcome(), Started: now, Saved: now,
		Succeeded: card.Succeeded, Total: card.Total, Process: card.Process, Result: card.Result,
		Steps: len(doc.Steps), ToolCalls: card.ToolCalls, Loops: len(card.Loops), Violations: card.Violations,
		Recovery: card.Recovery, InputTokens: card.Cost.InputTokens, OutputTokens: card.Cost.OutputTokens,
		USD: card.Cost.USD, Rubric: card.Rubric,
	}
	if !doc.Start.IsZero() {
		s.Started = doc.Start
		if doc.End.After(doc.Start) {
			s.DurationMS = new(doc.End.Sub(doc.Start).Milliseconds())
		}
	}
	if card.Task != nil {
		s.Task = cmp.Or(s.Task, card.Task.ID) // a run that was matched by agent or input has no label
	}
	if card.Diagnosis != nil {
		s.Cause, s.Problem = card.Diagnosis.Cause, excerpt(card.Diagnosis.Summary)
	}
	if len(card.Findings) > 0 && card.Findings[0].Severity == scoring.SeverityError {
		s.Cause, s.Problem = cmp.Or(s.Cause, card.Findings[0].Cause), cmp.Or(s.Problem, excerpt(card.Findings[0].Message))
	}
	return s
}

// request is the user's first message.
func request(doc *scoring.Document) string {
	for i := range doc.Steps {
		for _, message := range doc.Steps[i].Input {
			if message.Role == step.RoleUser && message.Text != "" {
				return message.Text
			}
		}
	}
	return ""
}

const excerptRunes = 200

// excerpt is the start of a text, on one line.
func excerpt(text string) string {
	var line strings.Builder
	line.Grow(min(len(text), excerptRunes+len("…")))
	length, gap := 0, false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			gap = length > 0
			continue
		case length >= excerptRunes:
			line.WriteString("…")
			return line.String()
		case gap:
			line.WriteByte(' ')
			length, gap = length+1, false
		}
		line.WriteRune(r)
		length++
	}
	return line.String()
}
