// Package lint finds checks in task files that load, but cannot do what their author meant.
package lint

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/scoring/task"
)

// Options say what will be there to decide what rules cannot.
type Options struct {
	Embedder, Judge bool
}

// Problem is one thing to fix.
type Problem struct {
	strictyaml.Error
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
}

// Severity ranks problems.
type Severity string

// An error means that the task does not load or cannot be passed. A warning means that it may mislead.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// The rules.
const (
	RuleLoad          = "load"
	RuleContradiction = "contradiction"
	RuleUndeclared    = "undeclared-tool"
	RuleUndecidable   = "undecidable"
	RuleEcho          = "echo"
	RuleVacuous       = "vacuous"
)

// Path loads a file or folder, and lists its problems by file and line. The error is for a path that cannot be read at all.
func Path(path string, options Options) (tasks int, problems []Problem, err error) {
	set, err := task.Load(path)
	if set == nil {
		return 0, nil, err
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			mistake, _ := errors.AsType[*strictyaml.Error](each)
			problems = append(problems, Problem{*cmp.Or(mistake, &strictyaml.Error{File: path, Message: each.Error()}), SeverityError, RuleLoad})
		}
	}
	for _, t := range set.Tasks {
		problems = append(problems, Task(t, options)...)
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	// Tasks that extend one file repeat its problems.
	return len(set.Tasks), slices.Compact(problems), nil
}

// Task lists the problems of a task that has loaded.
func Task(t *task.Task, options Options) []Problem {
	l := &linter{Task: t, options: options, declared: slices.Sorted(maps.Keys(t.Tools))}
	l.checkTools()
	l.checkContradictions()
	l.checkDecidable()
	l.checkEcho()
	l.checkVacuous()
	return l.problems
}

type linter struct {
	*task.Task
	options  Options
	declared []string
	problems []Problem
}

func (l *linter) report(rule string, at task.Place, suggestion, format string, args ...any) {
	severity := SeverityWarning
	if rule == RuleContradiction {
		severity = SeverityError
	}
	l.problems = append(l.problems, Problem{*l.Problem(at, suggestion, format, args...), severity, rule})
}
