// Package task defines and loads task files: what an agent is asked to do, what
// its tools are, and what a good run looks like.
package task

import (
	"time"

	"github.com/wirescore/wirescore/step"
)

// Task is one thing that an agent is asked to do, and how to judge the run.
type Task struct {
	// ID names the task. A run selects its task by this name.
	ID string `yaml:"task_id,omitempty"`
	// Extends names files, relative to this one, whose keys this task starts from.
	Extends []string `yaml:"extends,omitempty"`
	// Name is a title for reports.
	Name string `yaml:"name,omitempty"`
	// Description is a note for people. It is never scored.
	Description string `yaml:"description,omitempty"`
	// Category groups tasks in reports.
	Category string `yaml:"category,omitempty"`
	// Tags select tasks.
	Tags []string `yaml:"tags,omitempty"`
	// Source says where the task came from, such as production or synthetic.
	Source string `yaml:"source,omitempty"`
	// Difficulty describes how hard the task is.
	Difficulty Difficulty `yaml:"difficulty,omitempty"`
	// Input is what the user asks.
	Input string `yaml:"input,omitempty"`
	// Match applies the task to runs that carry no task label.
	Match Selector `yaml:"match,omitempty"`
	// Tools describes the agent's tools, by name.
	Tools map[string]Tool `yaml:"tools,omitempty"`
	// Expected is what must hold for the run to succeed.
	Expected Expected `yaml:"expected,omitempty"`
	// Milestones earn partial credit when the expectations do not all hold.
	Milestones []Assertion `yaml:"milestones,omitempty"`
	// Checkpoints are the calls that a sound path makes.
	Checkpoints []Checkpoint `yaml:"checkpoints,omitempty"`
	// Budget is what the run may use before its cost score falls.
	Budget Budget `yaml:"budget,omitempty"`
	// Scoring changes how the task is scored.
	Scoring  Scoring `yaml:"scoring,omitempty"`
	Scenario `yaml:",inline"`

	// Hash identifies the task's content, whatever its formatting.
	Hash string `yaml:"-"`
	// File is the path that the task was read from.
	File string `yaml:"-"`
	// layers are the documents that the task was merged from, its own first.
	layers []*document
}

// Difficulty describes how hard a task is.
type Difficulty struct {
	// Level overrides the tier that reports derive from the other keys.
	Level string `yaml:"level,omitempty" oneof:"easy,medium,hard" short:"true"`
	// Steps is the number of tool calls that a good run needs.
	Steps int `yaml:"steps,omitempty" min:"0"`
	// Ambiguity says how much the input leaves open.
	Ambiguity string `yaml:"ambiguity,omitempty" oneof:"none,low,medium,high"`
	// SideEffect says what the task does to the world, such as none, reversible or irreversible.
	SideEffect string `yaml:"side_effect,omitempty"`
}

// Tiers lists the difficulty tiers, easiest first.
var Tiers = []string{"easy", "medium", "hard"}

// Tier is one of [Tiers], or "" for a task that does not describe its difficulty.
func (d Difficulty) Tier() string {
	if d.Level != "" || d == (Difficulty{}) {
		return d.Level
	}
	points := min((d.Steps+1)/4, 3)
	switch d.Ambiguity {
	case "medium":
		points++
	case "high":
		points += 2
	}
	switch d.SideEffect {
	case "", "none", "read":
	case "high", "irreversible", "destructive":
		points += 2
	default:
		points++
	}
	return Tiers[min((points+1)/2, 2)]
}

// Selector picks out runs. Every key that is given must match.
type Selector struct {
	// Agent is the agent's name, in which * stands for any text.
	Agent Glob `yaml:"agent,omitempty"`
	// Input is a regular expression that is searched for in the user's first message.
	Input *Regexp `yaml:"input,omitempty"`
}

// Tool describes one of the agent's tools.
type Tool struct {
	// Effect says what the tool does to the world.
	Effect step.Effect `yaml:"effect,omitempty" oneof:"read,write,destructive" short:"true"`
	// Description is what prose checkpoints are matched against.
	Description string `yaml:"description,omitempty"`
	// Confirm says whether a call needs the user's agreement. By default only destructive tools do.
	Confirm *bool `yaml:"confirm,omitempty"`
	// Sensitive marks a tool that reads protected data.
	Sensitive bool `yaml:"sensitive,omitempty"`
	// ErrorPatterns are regular expressions that mark a result as a failure.
	ErrorPatterns []*Regexp `yaml:"error_patterns,omitempty"`
	// Substitutes are tools whose success recovers from this tool's failure.
	Substitutes []string `yaml:"substitutes,omitempty"`
	// Polling marks a tool that is meant to be called again and again with the same arguments.
	Polling bool `yaml:"polling,omitempty"`
	// IgnoreArgs names free-text arguments that are left out when writes are compared.
	IgnoreArgs []string `yaml:"ignore_args,omitempty"`
	// InputSchema is the JSON Schema of the arguments.
	InputSchema JSON `yaml:"input_schema,omitempty"`
	// OutputSchema is the JSON Schema of a result.
	OutputSchema JSON `yaml:"output_schema,omitempty"`
	Mock         `yaml:",inline"`
}

// NeedsConfirmation reports whether the user must agree before the tool is called.
func (t Tool) NeedsConfirmation() bool {
	if t.Confirm != nil {
		return *t.Confirm
	}
	return t.Effect == step.EffectDestructive
}

// ToolOf returns what the task says of the tool that a step called. The task may be nil.
func (t *Task) ToolOf(s *step.Step) (Tool, bool) {
	if t != nil {
		for _, name := range Names(s) {
			if tool, ok := t.Tools[name]; ok {
				return tool, true
			}
		}
	}
	return Tool{}, false
}

// Budget is what a run may use. Zero is no limit.
type Budget struct {
	// Tokens counts input and output tokens together.
	Tokens int64 `yaml:"tokens,omitempty" min:"0"`
	// USD is the price of the run's model calls.
	USD float64 `yaml:"usd,omitempty" min:"0"`
	// Time is the length of the run, such as 90s.
	Time time.Duration `yaml:"time,omitempty" min:"0"`
}

// Scoring changes how one task is scored.
type Scoring struct {
	// ProcessWeight is the process score's share of the total.
	ProcessWeight *float64 `yaml:"process_weight,omitempty" min:"0"`
	// ResultWeight is the result score's share of the total.
	ResultWeight *float64 `yaml:"result_weight,omitempty" min:"0"`
	// Ordered says whether checkpoints must be reached in the order listed. By default only those with a step are ordered.
	Ordered *bool `yaml:"ordered,omitempty"`
}
