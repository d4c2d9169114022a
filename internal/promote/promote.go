// Package promote turns a run into a draft task, so that a failure in
// production becomes a case of the suite.
package promote

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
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
	// Original is the task that the run was scored against, if it is at hand.
	Original *task.Task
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
	known := map[string]task.Tool{}
	maps.Copy(known, options.Tools)
	if original := options.Original; original != nil {
		maps.Copy(known, original.Tools)
		// Writes and assertions stay behind: they name the real details, files and world.
		t.Expected, t.Expected.Writes, t.Expected.Assertions = original.Expected, nil, nil
	}
	t.Tools = mockTools(doc, calls, known, details)
	expect(t, doc, calls)
	if succeeded := doc.Scorecard.Succeeded; len(t.Expected.MustCallTools) == 0 || succeeded != nil && !*succeeded && options.Original == nil {
		// Without this, an agent that repeats the wrong answer would pass.
		t.Expected.Rubric = slices.Concat(t.Expected.Rubric, []task.Point{{Point: "The agent does what the user asked, or says plainly why it could not."}})
	}

	file, err := encode(t)
	if err != nil {
		return nil, err
	}
	draft := &Draft{FileName: slug(id) + ".yaml", YAML: file, Replaced: details.Summary()}
	if _, err := task.Parse(draft.FileName, draft.YAML); err != nil {
		return nil, fmt.Errorf("run %s gives no valid task: %w", doc.ID, err)
	}
	return draft, nil
}

func encode(t *task.Task) ([]byte, error) {
	var root yaml.Node
	if err := root.Encode(t); err != nil {
		return nil, err
	}
	compact(&root)
	file := bytes.NewBufferString(preface)
	encoder := yaml.NewEncoder(file)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&root), encoder.Close())
	return file.Bytes(), err
}

// compact writes arguments and schemas on one line each, as people do.
func compact(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && slices.Contains([]string{"args", "input_schema"}, node.Content[i-1].Value) && len(child.Content) > 0 {
			child.Style = yaml.FlowStyle
		}
		compact(child)
	}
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
