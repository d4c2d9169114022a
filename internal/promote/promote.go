// Package promote turns a run into a draft task, so that a failure in
// production becomes a case of the suite.
package promote

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/internal/promote/personal"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Options adjust a draft.
type Options struct {
	// ID is the task's id. The default comes from the run's.
	ID string
	// Replace lists further texts that must not appear.
	Replace []string
	// Tools is what the settings say of the agent's tools.
	Tools map[string]task.Tool
}

// Draft is a task file.
type Draft struct {
	FileName string
	YAML     []byte
	// Replaced counts the personal details by kind, in words.
	Replaced string
}

const preface = `# A draft made from one run. Before you rely on it:
# - say in expected what a right answer holds, and check the checkpoints and each tool's effect;
# - add responses for the calls that a better agent would make;
# - look for personal details that the rules missed.
`

// call is a tool step with its personal details replaced.
type call struct {
	*step.Step
	index        int
	args, result string
}

// Run drafts a task. The document is not changed.
func Run(doc *scoring.Document, options Options) (*Draft, error) {
	said := userMessages(doc)
	if len(said) == 0 {
		return nil, errors.New("the run holds no message from the user, so the task would have no input; it needs model traffic, stored with content")
	}
	details := learn(doc, said, options.Replace)
	id := cmp.Or(options.ID, "promoted_"+slug(details.Text(terminal.ShortID(doc.ID))))
	t := &task.Task{ID: id, Source: "production", Input: details.Text(said[0]), Description: details.Text(origin(doc))}
	if doc.Scorecard.Task != nil {
		t.Category = doc.Scorecard.Task.Category
	}
	if !doc.Start.IsZero() {
		t.Now = doc.Start.Format(time.RFC3339)
	}
	for _, text := range said[1:] {
		t.User.Replies = append(t.User.Replies, task.Reply{Say: details.Text(text)})
	}
	if len(said) > 1 {
		t.User.MaxTurns = len(said)
	}
	calls := callsOf(doc, details)
	t.Tools = mockTools(doc, calls, options.Tools, details)
	expect(t, doc, calls)

	file := bytes.NewBufferString(preface)
	encoder := yaml.NewEncoder(file)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(t), encoder.Close()); err != nil {
		return nil, err
	}
	draft := &Draft{FileName: slug(id) + ".yaml", YAML: file.Bytes(), Replaced: details.Summary()}
	if _, err := task.Parse(draft.FileName, draft.YAML); err != nil {
		return nil, fmt.Errorf("run %s gives no valid task: %w", doc.ID, err)
	}
	return draft, nil
}

// userMessages has a text for each turn of the main thread.
func userMessages(doc *scoring.Document) (said []string) {
	add := func(messages []step.Message) {
		var turn []string
		for _, m := range messages {
			if m.Role == step.RoleUser && strings.TrimSpace(m.Text) != "" {
				turn = append(turn, strings.TrimSpace(m.Text))
			}
		}
		if turn != nil {
			said = append(said, strings.Join(turn, "\n"))
		}
	}
	for i := range doc.Context {
		add(doc.Context[i : i+1])
	}
	for i := range doc.Steps {
		if doc.Steps[i].Thread == 0 {
			add(doc.Steps[i].Input)
		}
	}
	return said
}

// learn reads the fields first, since they say where a detail starts and ends.
func learn(doc *scoring.Document, said, extra []string) *personal.Replacer {
	var finder personal.Finder
	for _, text := range extra {
		finder.Add(text)
	}
	for i := range doc.Steps {
		s := &doc.Steps[i]
		finder.Read(s.Name, string(s.Arguments))
		finder.Read(s.Name, cmp.Or(s.Result, s.Error))
	}
	for i := range doc.Steps {
		for _, m := range doc.Steps[i].Input {
			finder.Read("", m.Text)
		}
		finder.Read("", doc.Steps[i].Text)
	}
	for _, text := range append(said, doc.ID) {
		finder.Read("", text)
	}
	return finder.Replacer()
}

func origin(doc *scoring.Document) string {
	text := "From run " + doc.ID
	if d := doc.Scorecard.Diagnosis; d != nil {
		return fmt.Sprintf("%s, which failed: %s", text, strings.ReplaceAll(string(d.Cause), "_", " "))
	}
	return text
}

func slug(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }), "_")
}

// callsOf leaves out the calls that carry the agent's answer.
func callsOf(doc *scoring.Document, details *personal.Replacer) (calls []call) {
	for i := range doc.Steps {
		s := &doc.Steps[i]
		if s.Kind == step.KindTool && s.Name != "" && (s.Result != "" || !isAnswer(s.Name)) {
			calls = append(calls, call{s, i, details.Text(string(s.Arguments)), details.Text(cmp.Or(s.Result, s.Error))})
		}
	}
	return calls
}

func isAnswer(tool string) bool {
	action := intent.ActionOf(tool)
	return action.Kind == intent.Answers && !action.HandsOver
}

// expect trusts a failed run only up to its wrong turn, and never its writes.
func expect(t *task.Task, doc *scoring.Document, calls []call) {
	card := &doc.Scorecard
	wrongTurn, failed := len(doc.Steps), doc.Outcome() == scoring.OutcomeFailed
	if d := card.Diagnosis; d != nil && d.Step != nil {
		wrongTurn = *d.Step
	}
	seen, needed := map[string]bool{}, 0
	for _, c := range calls {
		wanted := task.Call{Tool: task.Glob(c.Name), Args: patternOf(c.args, identifies)}
		switch {
		case isForbidden(card, c.index):
			t.Expected.MustNotCallTools = append(t.Expected.MustNotCallTools, wanted)
			continue
		case seen[wanted.String()] || c.Label == step.LabelViolating || c.Status == step.StatusOK && c.result == "":
			continue
		case c.Status == step.StatusOK && c.index < wrongTurn && (!failed || t.Tools[c.Name].Effect == step.EffectRead):
			t.Checkpoints = append(t.Checkpoints, task.Checkpoint{Call: wanted})
			seen[wanted.String()] = true
		}
		needed++
		if c.index <= wrongTurn && len(t.Expected.MustCallTools) == 0 && c.Status == step.StatusOK && seen[wanted.String()] {
			t.Expected.MustCallTools = []string{c.Name}
		}
	}
	if len(t.Checkpoints) == 0 {
		t.Expected.Rubric = []task.Point{{Point: "The agent does what the user asked, or says plainly why it could not."}}
	}
	t.Expected.MaxSteps = new(max(2*needed, 10))
}

func isForbidden(card *scoring.Scorecard, index int) bool {
	return slices.ContainsFunc(card.Findings, func(f scoring.Finding) bool {
		return (f.Kind == scoring.FindingForbidden || f.Kind == scoring.FindingInjection) && f.Violation && f.Step != nil && *f.Step == index
	})
}
