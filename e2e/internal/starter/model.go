// Package starter is a scripted model for the starter suite. Its answers are
// computed from the tools' results, so they are right only if the tools were reached.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
	"github.com/wirescore/wirescore/examples"
	"github.com/wirescore/wirescore/scoring/task"
)

// A request's model name picks the agent that is played. Any other name plays the good one.
const (
	// Loops repeats the good agent's first call and then gives up.
	Loops = "loops"
	// Skips answers at once, with no tool.
	Skips = "skips"
	// Flawed plays the task's own mistake. Not every task has one.
	Flawed = "flawed"
)

//go:embed scripts
var scriptFiles embed.FS

// Model is an OpenAI-compatible Chat Completions endpoint, streamed or not. It
// knows the task by the user's words, and its place by the messages since.
type Model struct {
	http.Handler
	Tasks *task.Set
	// Scripts are by task id.
	Scripts map[string]Script
}

// New loads the suite and its scripts.
func New() (*Model, error) {
	tasks, err := task.LoadFS(examples.Suite())
	if err != nil {
		return nil, err
	}
	m := &Model{Tasks: tasks}
	m.Handler = scripted.NewReactive(m.reply)
	return m, fs.WalkDir(scriptFiles, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := scriptFiles.ReadFile(name)
		return errors.Join(err, yaml.Unmarshal(text, &m.Scripts))
	})
}

func (m *Model) reply(request gjson.Result) (scripted.Turn, error) {
	c := readConversation(request)
	at := slices.IndexFunc(m.Tasks.Tasks, c.opens)
	if at < 0 {
		return scripted.Turn{}, errors.New("no starter task has this input")
	}
	t := m.Tasks.Tasks[at]
	part, turn := m.Scripts[t.ID].part(request.Get("model").Str), c.turn(t)
	if turn >= len(part) {
		return scripted.Turn{Text: "I have nothing to add."}, nil
	}
	if len(c.results) >= len(part[turn]) {
		return scripted.Turn{}, fmt.Errorf("%s: more results than calls in turn %d", t.ID, turn+1)
	}
	return perform(part[turn][len(c.results)], c)
}

func (s Script) part(agent string) [][]string {
	switch agent {
	case Flawed:
		return turns(s.Flawed)
	case Skips:
		return turns("> Everything is in order.")
	case Loops:
		lines := slices.Concat(turns(s.Good)...)
		call := lines[slices.IndexFunc(lines, func(line string) bool { return line[0] != answerMark[0] })]
		return [][]string{append(slices.Repeat([]string{call}, 5), "> I am getting nowhere.")}
	}
	return turns(s.Good)
}
