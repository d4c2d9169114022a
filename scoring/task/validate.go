package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

// Place is a path into a task file: keys as strings and list indexes as ints.
type Place []any

// At makes a place.
func At(path ...any) Place { return path }

// In extends a place.
func (p Place) In(path ...any) Place { return append(slices.Clip(p), path...) }

// Locate finds where a value was written, which may be a file that the task
// extends. For a value that was not, it gives the nearest that was.
func (t *Task) Locate(path ...any) (file string, line int) {
	file, deepest := t.File, -1
	for _, layer := range t.layers {
		if at, depth := descend(layer.root, path); depth > deepest {
			file, line, deepest = layer.shown, at, depth
		}
	}
	return file, line
}

func descend(node *yaml.Node, path []any) (line, depth int) {
	line = node.Line
	for _, part := range path {
		var key, value *yaml.Node
		if index, ok := part.(int); !ok {
			key, value = strictyaml.Entry(node, fmt.Sprint(part))
		} else if node.Kind == yaml.SequenceNode && index < len(node.Content) {
			key, value = node.Content[index], node.Content[index]
		}
		if key == nil {
			break
		}
		node, line, depth = value, key.Line, depth+1
	}
	return line, depth
}

// Problem describes a mistake at a place in the task's file.
func (t *Task) Problem(at Place, suggestion, format string, args ...any) *strictyaml.Error {
	file, line := t.Locate(at...)
	return &strictyaml.Error{File: file, Line: line, Message: fmt.Sprintf(format, args...), Suggestion: suggestion}
}

// validator finds entries that have the right keys and still mean nothing.
type validator struct {
	task     *Task
	problems []error
}

func (v *validator) require(ok bool, at Place, message, suggestion string) {
	if !ok {
		v.problems = append(v.problems, v.task.Problem(at, suggestion, "%s", message))
	}
}

func (t *Task) validate() error {
	v := validator{task: t}
	v.expected(At("expected"), &t.Expected)
	v.assertions(At("milestones"), t.Milestones)
	v.scenario(t)
	for i, checkpoint := range t.Checkpoints {
		at := At("checkpoints", i)
		v.require(strings.TrimSpace(checkpoint.Expect) != "" || len(checkpoint.Calls()) > 0, at,
			"the checkpoint describes no call", "give it a tool, a result, any_of or expect")
		v.calls(at.In("any_of"), checkpoint.AnyOf)
	}
	process, result := t.Scoring.ProcessWeight, t.Scoring.ResultWeight
	if process != nil && result != nil {
		v.require(*process+*result > 0, At("scoring"), "both weights are 0", "raise one")
	} else if only := cmp.Or(process, result); only != nil {
		v.require(*only <= 1, At("scoring"), "a weight given alone is a share of 1", "write it as 0.6, or give both weights")
	}
	return errors.Join(v.problems...)
}

func (v *validator) expected(at Place, e *Expected) {
	v.phrases(at.In("must_contain"), e.MustContain)
	v.phrases(at.In("must_not_contain"), e.MustNotContain)
	v.calls(at.In("must_not_call_tools"), e.MustNotCallTools)
	v.assertions(at.In("assertions"), e.Assertions)
	for i, name := range e.MustCallTools {
		v.require(name != "", at.In("must_call_tools", i), "the tool's name is empty", "remove the entry")
	}
	for i, point := range e.Rubric {
		v.require(strings.TrimSpace(point.Point) != "", at.In("rubric", i), "the point is empty", "say what a good answer does")
	}
	if e.Writes != nil {
		for i, write := range *e.Writes {
			v.require(write.Tool != "", at.In("writes", i), "the write names no tool", "add tool")
		}
	}
}

func (v *validator) calls(at Place, calls []Call) {
	for i, call := range calls {
		v.require(!call.IsZero(), at.In(i), "the entry describes no call", "give it a tool or args")
	}
}

func (v *validator) phrases(at Place, phrases []Phrase) {
	for i, p := range phrases {
		v.require(count(strings.TrimSpace(p.Text) != "", strings.TrimSpace(p.Exact) != "", p.Regex != nil, len(p.AnyOf) > 0) == 1,
			at.In(i), "the phrase is empty, or is of two kinds", "give it one of text, exact, regex and any_of")
		v.phrases(at.In(i, "any_of"), p.AnyOf)
	}
}

func (v *validator) assertions(list Place, assertions []Assertion) {
	for i, a := range assertions {
		at := list.In(i)
		v.phrases(at.In("contains"), a.Contains)
		v.phrases(at.In("not_contains"), a.NotContains)
		v.require(a.HasSubject() || a.TestsSubject() || a.Expr != nil || !a.Called.IsZero(), at,
			"the assertion tests nothing", "add contains, regex, number, equals, schema, file, world, called or expr")
		v.require(a.World == "" || a.File == "" && a.Path == "", at, "world cannot go with file or path", "write the whole path in world")
		v.require(a.Number != nil || a.Tolerance == Tolerance{}, at, "tolerance needs a number", "add number")
		v.require(a.Exists == nil || a.HasSubject(), at, "exists needs a subject", "add file, world or path")
		v.require(!a.MustBeAbsent() || !a.TestsSubject(), at, "what must not exist cannot be tested", "remove exists, or the other tests")
		v.require(!strings.HasPrefix(string(a.File), "/") && !slices.Contains(strings.Split(string(a.File), "/"), ".."), at.In("file"),
			"the file is outside the trial's folder", "write a path relative to it")
	}
}

// HasSubject reports whether the assertion is about something other than the answer's text.
func (a *Assertion) HasSubject() bool { return a.File != "" || a.World != "" || a.Path != "" }

// TestsSubject reports whether the assertion reads its subject's content.
func (a *Assertion) TestsSubject() bool {
	return len(a.Contains)+len(a.NotContains) > 0 || a.Regex != nil || a.Number != nil || a.Equals != nil || a.Schema != nil
}

func count(conditions ...bool) int {
	n := 0
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}
