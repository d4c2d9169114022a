package expect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/phrase"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// resolveProse works out which tools a checkpoint in prose means: those that
// its words fit best among all that are known, called or not.
func (c *checker) resolveProse(t *target, point task.Checkpoint) {
	descriptions, succeeded := map[string]string{}, map[string]bool{}
	for _, tool := range c.run.Tools {
		descriptions[tool.Name] = tool.Description
	}
	for name, tool := range c.task.Tools {
		descriptions[name] = cmp.Or(tool.Description, descriptions[name])
	}
	for _, i := range c.calls {
		s := &c.run.Steps[i]
		own, _ := c.task.ToolOf(s)
		descriptions[s.Name] = cmp.Or(own.Description, descriptions[s.Name], descriptions[s.CalledAs])
		succeeded[s.Name] = succeeded[s.Name] || s.Status != step.StatusError
	}
	meant := phrase.Tools(point.Expect, descriptions)
	maps.DeleteFunc(succeeded, func(_ string, ok bool) bool { return !ok })
	if len(meant) == 0 && len(succeeded) > 0 {
		answer := c.whichTool(point.Expect, slices.Sorted(maps.Keys(succeeded)), descriptions)
		if t.open, t.DecidedBy = answer.Choice == "", answer.By; !t.open && answer.Choice != None {
			meant = []string{answer.Choice}
		}
	}
	t.calls = nil
	for _, name := range meant {
		t.calls = append(t.calls, task.Call{Tool: task.Glob(name), Args: point.Args, Result: point.Result})
	}
	// Arguments or a result say enough by themselves when the prose names no tool.
	if t.open && !point.IsZero() {
		t.calls, t.open = []task.Call{point.Call}, false
	}
}

func (c *checker) whichTool(prose string, names []string, descriptions map[string]string) Choice {
	candidates := make([]string, len(names))
	for i, name := range names {
		candidates[i] = strings.TrimSuffix(name+": "+descriptions[name], ": ")
	}
	return c.ask(Question{
		Topic: TopicCheckpoint, Key: prose, Point: prose, Candidates: candidates, Choices: append(names, None),
		Text: fmt.Sprintf("Which of the tools that the agent called does this: %q?", prose), Evidence: strings.Join(candidates, "\n"),
	})
}
