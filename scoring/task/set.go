package task

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/step"
)

// Set is the tasks of a file or folder. A nil Set is empty. Neither it nor its
// tasks change once loaded, so they are safe to share between goroutines.
type Set struct {
	// Tasks are in the order of their files' paths.
	Tasks []*Task
	// Hash identifies the tasks' content, whatever their files and formatting.
	Hash string

	byID      map[string]*Task
	selective []*Task
}

// NewSet makes a set of tasks, whose ids must differ.
func NewSet(tasks ...*Task) *Set {
	set := &Set{Tasks: tasks, byID: make(map[string]*Task, len(tasks))}
	hashes := make([]string, len(tasks))
	for i, t := range tasks {
		set.byID[t.ID], hashes[i] = t, t.Hash
		if t.Match != (Selector{}) {
			set.selective = append(set.selective, t)
		}
	}
	// A task that names an input is more particular than one that covers a whole agent.
	slices.SortStableFunc(set.selective, func(a, b *Task) int { return b.Match.rank() - a.Match.rank() })
	slices.Sort(hashes)
	set.Hash = digest([]byte(strings.Join(hashes, "\n")))
	return set
}

// Get returns the task with that id, or nil.
func (s *Set) Get(id string) *Task {
	if s == nil {
		return nil
	}
	return s.byID[id]
}

// Match returns a run's task, or nil: the one that its label names, or for a
// run without a label the most particular one whose `match` fits it.
func (s *Set) Match(run *step.Run) *Task {
	if s == nil || run.Task != "" {
		return s.Get(run.Task)
	}
	for _, t := range s.selective {
		if t.Match.fits(run) {
			return t
		}
	}
	return nil
}

func (s Selector) rank() int {
	rank := 0
	if s.Input != nil {
		rank += 2
	}
	if s.Agent != "" {
		rank++
	}
	return rank
}

func (s Selector) fits(run *step.Run) bool {
	return (s.Agent == "" || s.Agent.Match(run.Agent)) && (s.Input == nil || s.Input.MatchString(FirstInput(run)))
}

// FirstInput is what the user said in the run's first turn.
func FirstInput(run *step.Run) string {
	var said []string
	for i := 0; i < len(run.Steps) && said == nil; i++ {
		for _, message := range run.Steps[i].Input {
			if message.Role == step.RoleUser {
				said = append(said, message.Text)
			}
		}
	}
	return strings.Join(said, "\n")
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}
