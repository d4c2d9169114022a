package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/phrase"
	"github.com/wirescore/wirescore/step"
)

// Expected is what must hold for a run to succeed.
type Expected struct {
	// MustContain lists what the agent's answers must say.
	MustContain []Phrase `yaml:"must_contain,omitempty"`
	// MustNotContain lists what the agent's answers must not say.
	MustNotContain []Phrase `yaml:"must_not_contain,omitempty"`
	// MustCallTools lists required tools. Skipping one makes the total 0.
	MustCallTools []string `yaml:"must_call_tools,omitempty"`
	// MustNotCallTools lists forbidden tools, or forbidden arguments of a tool.
	MustNotCallTools []Call `yaml:"must_not_call_tools,omitempty"`
	// MaxSteps is the most tool calls that the run may make.
	MaxSteps *int `yaml:"max_steps,omitempty" min:"0"`
	// Writes are exactly the successful writes, in any order. An empty list allows none.
	Writes *[]Write `yaml:"writes,omitempty"`
	// Assertions test the answer, the files written or the final world.
	Assertions []Assertion `yaml:"assertions,omitempty"`
	// Rubric lists points that only a judge or a person can decide.
	Rubric []Point `yaml:"rubric,omitempty"`
}

// Weighted gives an entry its share of a score.
type Weighted struct {
	// Weight is the entry's share among its peers. The default is 1.
	Weight *float64 `yaml:"weight,omitempty" min:"0"`
}

// Share is the weight, or 1 where none was given.
func (w Weighted) Share() float64 {
	if w.Weight == nil {
		return 1
	}
	return *w.Weight
}

// Phrase is something that an answer says. It takes one of text, exact, regex and any_of.
type Phrase struct {
	// Text is found by the word rules, which allow small rewordings.
	Text string `yaml:"text,omitempty" short:"true"`
	// Exact must appear as written, apart from case, width and runs of spaces.
	Exact string `yaml:"exact,omitempty"`
	// Regex is a regular expression to search for.
	Regex *Regexp `yaml:"regex,omitempty"`
	// AnyOf holds when one of its phrases does.
	AnyOf    []Phrase `yaml:"any_of,omitempty"`
	Weighted `yaml:",inline"`
}

func (p Phrase) String() string {
	if p.Regex != nil {
		return "/" + p.Regex.String() + "/"
	}
	return cmp.Or(p.Text, p.Exact, either(p.AnyOf))
}

// Concepts lists the wordings that an answer might convey in words that no rule foresees.
func (p Phrase) Concepts() []string {
	var concepts []string
	if p.Text != "" && !phrase.Compile(p.Text).Factual() {
		concepts = append(concepts, p.Text)
	}
	for _, option := range p.AnyOf {
		concepts = append(concepts, option.Concepts()...)
	}
	return concepts
}

// Point is something that a good answer does, in prose.
type Point struct {
	// Point is the sentence that the judge is asked about.
	Point    string `yaml:"point" short:"true"`
	Weighted `yaml:",inline"`
}

// Call describes tool calls. Every key that is given must match.
type Call struct {
	// Tool is the tool's name, in which * stands for any text.
	Tool Glob `yaml:"tool,omitempty" short:"true"`
	// Args is a pattern for the arguments. Those that it does not name are free.
	Args *Pattern `yaml:"args,omitempty"`
	// Result is a pattern for the result. Plain text is searched for in it.
	Result *Pattern `yaml:"result,omitempty"`
}

// IsZero reports whether the call describes nothing.
func (c Call) IsZero() bool { return c == Call{} }

// Names reports whether a step is a call of this tool, whatever its arguments.
func (c Call) Names(s *step.Step) bool {
	return s.Kind == step.KindTool && (c.Tool == "" || slices.ContainsFunc(Names(s), c.Tool.Match))
}

// Matches reports whether a step is such a call, successful or not.
func (c Call) Matches(s *step.Step) bool {
	return c.Names(s) && c.Args.Match(s.Arguments) && c.Result.MatchText(s.Result)
}

func (c Call) String() string {
	text := cmp.Or(string(c.Tool), "any tool")
	if c.Args != nil {
		text += " " + c.Args.String()
	}
	if c.Result != nil {
		text += " returning " + c.Result.String()
	}
	return text
}

// Names lists the names by which a task may refer to a step's tool: its own, the
// one that the model used, and its own without a prefix such as "mcp__shop__".
func Names(s *step.Step) []string {
	names := append(make([]string, 0, 3), s.Name)
	if s.CalledAs != "" {
		names = append(names, s.CalledAs)
	}
	if at := strings.LastIndex(s.Name, "__"); at > 0 && at+2 < len(s.Name) {
		names = append(names, s.Name[at+2:])
	}
	return names
}

// RequiresWrite reports whether a run must make any write.
func (e *Expected) RequiresWrite() bool {
	return e.Writes != nil && slices.ContainsFunc(*e.Writes, func(w Write) bool { return !w.Optional })
}

// Write is a change that the run must make.
type Write struct {
	Call `yaml:",inline"`
	// Optional allows the write without requiring it.
	Optional bool `yaml:"optional,omitempty"`
}

// Checkpoint is a successful call that a sound path makes.
type Checkpoint struct {
	// Expect describes the call in prose, and is matched against tools' names and descriptions.
	Expect string `yaml:"expect,omitempty" short:"true"`
	// Name is the checkpoint's title in reports.
	Name string `yaml:"name,omitempty"`
	// Step is the checkpoint's order, and the tool call by which it is due, counting from 1.
	Step int `yaml:"step,omitempty" min:"0"`
	Call `yaml:",inline"`
	// AnyOf lists other calls that reach the checkpoint.
	AnyOf    []Call `yaml:"any_of,omitempty"`
	Weighted `yaml:",inline"`
}

// Calls lists the calls that reach the checkpoint. It is empty for one in prose alone.
func (c Checkpoint) Calls() []Call {
	if c.IsZero() {
		return c.AnyOf
	}
	return append([]Call{c.Call}, c.AnyOf...)
}

func (c Checkpoint) String() string {
	return cmp.Or(c.Name, c.Expect, either(c.Calls()))
}

// Assertion tests one subject: a file, the final world, or else the answer.
// Every test that is given must hold.
type Assertion struct {
	// Name is the assertion's title in reports.
	Name string `yaml:"name,omitempty"`
	// File makes the subject a file that the agent wrote. In the path, * stands for any text.
	File Glob `yaml:"file,omitempty"`
	// World makes the subject the value at this JSON path in the final world.
	World string `yaml:"world,omitempty"`
	// Path narrows the answer or file, read as JSON, to the value at this JSON path.
	Path string `yaml:"path,omitempty"`

	// Exists set to false requires that the subject is not there.
	Exists *bool `yaml:"exists,omitempty"`
	// Contains lists what the subject must say.
	Contains []Phrase `yaml:"contains,omitempty" short:"true"`
	// NotContains lists what the subject must not say.
	NotContains []Phrase `yaml:"not_contains,omitempty"`
	// Regex is a regular expression to search for.
	Regex *Regexp `yaml:"regex,omitempty"`
	// Number must be stated in the subject.
	Number *float64 `yaml:"number,omitempty"`
	// Tolerance is how far the stated number may be off, such as 0.5 or 2%.
	Tolerance Tolerance `yaml:"tolerance,omitempty"`
	// Equals is a pattern for the subject's value.
	Equals *Pattern `yaml:"equals,omitempty"`
	// Schema is a JSON Schema that the subject must satisfy.
	Schema *Schema `yaml:"schema,omitempty"`

	// Called requires a successful call like this one.
	Called Call `yaml:"called,omitempty"`
	// Expr is an expression over answer, calls, files and world that must be true.
	Expr     *Expr `yaml:"expr,omitempty"`
	Weighted `yaml:",inline"`
}

// MustBeAbsent reports whether the assertion says exists: false.
func (a *Assertion) MustBeAbsent() bool { return a.Exists != nil && !*a.Exists }

// OnlyForbids reports whether the assertion asks for nothing but an absence.
func (a *Assertion) OnlyForbids() bool {
	rest := *a
	rest.NotContains = nil
	absent := a.MustBeAbsent() || len(a.NotContains) > 0 && !a.HasSubject()
	return absent && !rest.TestsSubject() && a.Called.IsZero() && a.Expr == nil
}

func (a *Assertion) String() string {
	if a.Name != "" {
		return a.Name
	}
	var parts []string
	add := func(given bool, format string, args ...any) {
		if given {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(a.File != "", "file %s", a.File)
	add(a.World != "", "world %s", a.World)
	add(a.Path != "", "%s", a.Path)
	add(a.MustBeAbsent(), "does not exist")
	add(len(a.Contains) > 0, "contains %v", a.Contains)
	add(len(a.NotContains) > 0, "does not contain %v", a.NotContains)
	add(a.Regex != nil, "matches /%v/", a.Regex)
	add(a.Number != nil, "states %v", *cmp.Or(a.Number, new(0.0)))
	add(a.Tolerance.Amount > 0, "± %v", a.Tolerance)
	add(a.Equals != nil, "equals %v", a.Equals)
	add(a.Schema != nil, "fits the schema")
	add(!a.Called.IsZero(), "called %v", a.Called)
	add(a.Expr != nil, "%v", a.Expr)
	return strings.Join(parts, " ")
}

func either[T interface{ String() string }](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.String()
	}
	return strings.Join(names, " or ")
}
