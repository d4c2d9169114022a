package expect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

func (c *checker) assert(a *task.Assertion) Assertion {
	var parts []Assertion
	if !a.Called.IsZero() {
		parts = append(parts, c.called(a.Called))
	}
	if a.Expr != nil {
		parts = append(parts, c.evaluate(a.Expr))
	}
	switch {
	case !a.HasSubject() && !a.TestsSubject():
	case c.run.ContentOmitted:
		parts = append(parts, withoutContent())
	case a.File != "":
		parts = append(parts, c.onFiles(a))
	case a.World != "" && c.run.World == nil:
		parts = append(parts, notObserved("the final world"))
	case a.World != "":
		parts = append(parts, c.onValue(a, "world "+a.World, valueAt(gjson.ParseBytes(c.run.World), a.World), nil))
	default:
		parts = append(parts, c.onText(a, c.answers()))
	}
	return all(parts)
}

func notObserved(what string) Assertion {
	return undecided(what+" was not recorded", "Run the task with wirescore eval.")
}

func (c *checker) called(want task.Call) Assertion {
	doubt := c.run.Partial
	for _, i := range c.calls {
		switch c.fit(want, &c.run.Steps[i]) {
		case fits:
			return held(&i)
		case unknown:
			doubt = true
		case unfit:
		}
	}
	if doubt {
		return undecided(unseenCall, "Score a complete run, with its content.")
	}
	at, why := c.nearest(want, c.calls)
	return failed(at, "%s", cmp.Or(why, "there was no such call"))
}

// onFiles holds when one of the files that fit the name passes. A ban on words must hold for all of them.
func (c *checker) onFiles(a *task.Assertion) Assertion {
	if c.run.Files == nil {
		return notObserved("what the agent wrote")
	}
	name := task.Glob(path.Clean(strings.ReplaceAll(string(a.File), `\`, "/")))
	var verdicts, bans []Assertion
	for _, file := range c.run.Files {
		if !name.Match(file.Path) {
			continue
		}
		if a.MustBeAbsent() && a.Path == "" {
			return failed(nil, "%s was written", file.Path)
		}
		s := &subject{
			name: file.Path, passages: []passage{{text: strings.TrimPrefix(file.Content, "\ufeff")}},
			incomplete: file.Truncated || file.Content == "" && file.Size > 0,
		}
		verdicts = append(verdicts, c.onText(a, s))
		if a.Path == "" {
			bans = append(bans, c.test(&task.Assertion{NotContains: a.NotContains}, s))
		}
	}
	switch {
	case len(verdicts) > 0:
		return all(append(bans, some(verdicts)))
	case a.MustBeAbsent():
		return held(nil)
	}
	for _, file := range c.run.Files {
		if task.Glob(path.Base(string(name))).Match(path.Base(file.Path)) && path.Base(string(name)) != "*" {
			return failed(nil, "%s was not written, but %s was", a.File, file.Path)
		}
	}
	return failed(nil, "%s was not written", a.File)
}

// onText tests answers or a file: words anywhere in them, and values in the last.
func (c *checker) onText(a *task.Assertion, s *subject) Assertion {
	if a.Path == "" && a.Equals == nil && a.Schema == nil {
		return c.test(a, s)
	}
	last := s.last()
	document, isJSON := jsonIn(last.text)
	switch {
	case s.incomplete || len(s.passages) == 0:
		return s.lacks("")
	case a.Path != "" && isJSON:
		return c.onValue(a, s.name+" at "+a.Path, valueAt(document, a.Path), last.step)
	case !isJSON && (a.Path != "" || a.Schema != nil):
		return s.lacks("is not JSON")
	}
	return all([]Assertion{c.test(a, s), testValue(a, s.name, document, last.step)})
}

func (c *checker) onValue(a *task.Assertion, name string, value gjson.Result, at *int) Assertion {
	switch {
	case a.MustBeAbsent() && value.Exists() && value.Raw != "[]":
		return failed(at, "%s is %s, and should not exist", name, clip(value.Raw))
	case a.MustBeAbsent():
		return held(at)
	case !value.Exists() || value.Raw == "[]" && !a.TestsSubject():
		return failed(at, "%s does not exist", name)
	}
	return all([]Assertion{c.test(a, &subject{name: name, passages: []passage{{text: value.String(), step: at}}}), testValue(a, name, value, at)})
}

func testValue(a *task.Assertion, name string, value gjson.Result, at *int) Assertion {
	if !a.Equals.Match([]byte(value.Raw)) {
		if differences := a.Equals.Differences([]byte(value.Raw)); len(differences) > 0 && value.IsObject() {
			return failed(at, "in %s, %s", name, describe(differences))
		}
		return failed(at, "%s is %s, expected %s", name, clip(value.Raw), clip(a.Equals.String()))
	}
	if a.Schema != nil {
		if err := a.Schema.Validate([]byte(value.Raw)); err != nil {
			return failed(at, "%s breaks the schema: %s", name, clip(err.Error()))
		}
	}
	return held(at)
}

func (c *checker) test(a *task.Assertion, s *subject) Assertion {
	var parts []Assertion
	for _, p := range a.Contains {
		parts = append(parts, c.contains(s, p))
	}
	for _, p := range a.NotContains {
		parts = append(parts, c.omits(s, p))
	}
	if a.Regex != nil {
		parts = append(parts, c.contains(s, task.Phrase{Regex: a.Regex}))
	}
	if a.Number != nil {
		parts = append(parts, states(s, *a.Number, a.Tolerance))
	}
	return all(parts)
}

func states(s *subject, want float64, tolerance task.Tolerance) Assertion {
	for i := range s.passages {
		p := &s.passages[i]
		numbers := p.words().Numbers()
		if whole, ok := task.NumberOf(task.ValueOf(p.text)); ok {
			numbers = []float64{whole}
		}
		if slices.ContainsFunc(numbers, func(got float64) bool { return tolerance.Allows(want, got) }) {
			return held(p.step)
		}
	}
	return s.lacks("states no number within %s of %v", tolerance, want)
}

// jsonIn finds the JSON in an answer: all of it, a fenced block, or the span between its outer brackets.
func jsonIn(text string) (value gjson.Result, found bool) {
	text = strings.TrimSpace(text)
	candidates := []string{text}
	for i, block := range slices.Backward(strings.Split(text, "```")) {
		if i%2 == 1 {
			candidates = append(candidates, strings.TrimPrefix(block, "json"))
		}
	}
	for _, brackets := range []string{"{}", "[]"} {
		if start, end := strings.IndexByte(text, brackets[0]), strings.LastIndexByte(text, brackets[1]); start >= 0 && end > start {
			candidates = append(candidates, text[start:end+1])
		}
	}
	for _, candidate := range candidates {
		if task.IsJSON(candidate) {
			return gjson.Parse(candidate), true
		}
	}
	return task.ValueOf(text), false
}

// valueAt follows a GJSON path. The common JSONPath spelling, $.items[0].id or $.items[*].id, works too.
func valueAt(document gjson.Result, path string) gjson.Result {
	if !strings.Contains(path, "#(") {
		path = strings.NewReplacer("[*]", ".#", "['", ".", "']", "", "[", ".", "]", "").Replace(path)
	}
	if path = strings.TrimPrefix(strings.TrimPrefix(path, "$"), "."); path == "" {
		return document
	}
	return document.Get(path)
}

func (c *checker) evaluate(e *task.Expr) Assertion {
	switch {
	case c.run.ContentOmitted:
		return withoutContent()
	case c.run.World == nil && e.Reads("world"):
		return notObserved("the final world")
	case c.run.Files == nil && e.Reads("files"):
		return notObserved("what the agent wrote")
	}
	answers := c.answers()
	facts := task.Facts{
		Input: task.FirstInput(c.run), Answer: answers.last().text, Answers: answers.texts(),
		Files: map[string]string{}, World: gjson.ParseBytes(c.run.World).Value(),
	}
	for _, file := range c.run.Files {
		facts.Files[file.Path] = file.Content
	}
	if e.Reads("calls") {
		for _, i := range c.calls {
			s := &c.run.Steps[i]
			facts.Calls = append(facts.Calls, task.CallFact{
				Tool: s.Name, Args: task.ValueOf(string(s.Arguments)).Value(), Result: task.ValueOf(s.Result).Value(), OK: s.Status == step.StatusOK,
			})
		}
	}
	if ok, err := e.Holds(facts); err != nil {
		return failed(nil, "the expression failed: %s", clip(err.Error()))
	} else if !ok {
		return failed(nil, "%s is false", clip(e.String()))
	}
	return held(nil)
}
