package task

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

const maxLayers = 32

// document is one task, or the shared part of several, as its file has it.
type document struct {
	name, shown string
	root        *yaml.Node
}

func (d *document) problem(line int, suggestion, format string, args ...any) *strictyaml.Error {
	return &strictyaml.Error{File: d.shown, Line: line, Message: fmt.Sprintf(format, args...), Suggestion: suggestion}
}

type loader struct {
	files fs.FS
	top   string
	// parsed holds each file's sound documents, and broken the files that have others.
	parsed   map[string][]*document
	broken   map[string]bool
	extended map[string]bool
	problems []error
	reported map[string]bool
}

func newLoader(files fs.FS, top string) *loader {
	return &loader{
		files: files, top: top, parsed: map[string][]*document{},
		broken: map[string]bool{}, extended: map[string]bool{}, reported: map[string]bool{},
	}
}

// fail records each mistake once, however many tasks inherit it.
func (l *loader) fail(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			l.fail(each)
		}
	} else if err != nil && !l.reported[err.Error()] {
		l.reported[err.Error()] = true
		l.problems = append(l.problems, err)
	}
}

func (l *loader) load(start string) (*Set, error) {
	names := l.list(start)
	for _, name := range names {
		if err := l.read(name); err != nil {
			l.fail(l.unreadable(name, err))
		}
	}
	return l.build(start, names)
}

func (l *loader) read(name string) error {
	if _, done := l.parsed[name]; done {
		return nil
	}
	file, err := l.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	l.parse(name, file)
	return nil
}

func (l *loader) parse(name string, text io.Reader) {
	shown := l.shown(name)
	roots, err := strictyaml.Documents(shown, text)
	l.fail(err)
	l.parsed[name], l.broken[name] = nil, err != nil
	for _, root := range roots {
		entries := []*yaml.Node{root}
		if root.Kind == yaml.SequenceNode {
			entries = root.Content
		}
		for _, entry := range entries {
			if err := strictyaml.Conform(shown, entry, reflect.TypeFor[Task]()); err != nil {
				l.fail(err)
				l.broken[name] = true
			} else if len(entry.Content) > 0 {
				l.parsed[name] = append(l.parsed[name], &document{name, shown, entry})
			}
		}
	}
}

func (l *loader) build(start string, names []string) (*Set, error) {
	var tasks []*Task
	var unnamed []*document
	seen := map[string]*Task{}
	for _, name := range names {
		for _, d := range l.parsed[name] {
			if _, id := strictyaml.Entry(d.root, "task_id"); id == nil || strictyaml.IsNull(id) || strings.TrimSpace(id.Value) == "" {
				unnamed = append(unnamed, d)
			} else if t := l.task(d); t != nil && l.isFirst(t, seen) {
				tasks = append(tasks, t)
			}
		}
	}
	// A broken file may be the one that extends a file without an id.
	if len(l.problems) == 0 {
		for _, d := range unnamed {
			if !l.extended[d.name] && path.Base(d.name) != SuiteFile {
				l.fail(d.problem(d.root.Line, "add one, or start the file's name with _ if it is not a task", "task_id is missing"))
			}
		}
	}
	if len(tasks) == 0 && len(l.problems) == 0 {
		l.fail(&strictyaml.Error{File: l.shown(start), Message: "no tasks found", Suggestion: "a task is a .yaml, .yml or .json file with a task_id"})
	}
	return NewSet(tasks...), errors.Join(l.problems...)
}

func (l *loader) isFirst(t *Task, seen map[string]*Task) bool {
	if first := seen[t.ID]; first != nil {
		file, line := first.Locate("task_id")
		l.fail(t.Problem(At("task_id"), "give each task its own", "task_id %q is also used at %s:%d", t.ID, file, line))
		return false
	}
	seen[t.ID] = t
	return true
}

// task merges a document with those that it extends. It is nil after a mistake.
func (l *loader) task(d *document) *Task {
	t := &Task{File: d.shown}
	if !l.gather(d, nil, &t.layers) {
		return nil
	}
	merged := t.merged()
	if err := merged.Decode(t); err != nil {
		l.fail(d.problem(d.root.Line, "", "%v", err))
		return nil
	}
	t.ID, t.Hash = strings.TrimSpace(t.ID), digest(appendCanonical(nil, merged))
	if err := errors.Join(t.validate(), l.readInputFiles(t)); err != nil {
		l.fail(err)
		return nil
	}
	return t
}

// gather lists a document and all that it extends, the strongest first.
func (l *loader) gather(d *document, trail []string, layers *[]*document) bool {
	*layers = append(*layers, d)
	_, bases := strictyaml.Entry(d.root, "extends")
	if bases == nil {
		return true
	}
	trail = append(trail, d.name)
	for _, base := range slices.Backward(bases.Content) {
		target := strings.ReplaceAll(base.Value, `\`, "/")
		name := path.Join(path.Dir(d.name), target)
		l.extended[name] = true
		if path.IsAbs(target) || !fs.ValidPath(name) {
			l.fail(d.problem(base.Line, "move it inside, or mark the suite's top folder with a "+SuiteFile, "extends: %q is outside the suite's folder", base.Value))
		} else if slices.Contains(trail, name) || len(*layers) >= maxLayers {
			l.fail(d.problem(base.Line, "", "extends: %q leads back to itself, or through more than %d files", base.Value, maxLayers))
		} else if err := l.read(name); err != nil {
			l.fail(d.problem(base.Line, "the path is relative to this file", "extends: %v", l.unreadable(name, err)))
		} else if len(l.parsed[name]) > 1 {
			l.fail(d.problem(base.Line, "move the shared keys to a file of their own", "extends: %q holds several documents", base.Value))
		} else if !l.broken[name] && (len(l.parsed[name]) == 0 || l.gather(l.parsed[name][0], trail, layers)) {
			continue
		}
		return false
	}
	return true
}
