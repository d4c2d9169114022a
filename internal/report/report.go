// Package report sums scored runs up, compares two sets of them, and decides
// whether one may ship. Runs are streamed through a [Tally], so memory grows
// with the number of tasks and not with the number of runs.
package report

import (
	"time"

	"github.com/wirescore/wirescore/internal/report/stats"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// Report has three layers: the overall figures, the same by group, and the failed cases.
// Rates run from 0 to 1 and scores from 0 to 100.
type Report struct {
	Source     string            `json:"source"`
	Evaluation *store.Evaluation `json:"evaluation,omitempty"`
	Rubrics    []string          `json:"rubrics,omitempty"`
	// Notes say what to know before trusting the figures.
	Notes []string `json:"notes,omitempty"`

	Figures
	// FirstTry is the success of each task's first trial.
	FirstTry Rate `json:"first_try"`
	// PassAtK and PassPowK start at k = 1; TasksAtK counts the tasks that have k decided trials.
	PassAtK  []float64 `json:"pass_at_k"`
	PassPowK []float64 `json:"pass_pow_k"`
	TasksAtK []int     `json:"tasks_at_k"`
	Rounds   []Round   `json:"rounds,omitempty"`
	// Distribution counts totals by tens; the last ten includes 100.
	Distribution [10]int    `json:"distribution"`
	ToolCosts    []ToolCost `json:"cost_by_tool,omitempty"`
	// Unstable are the tasks that both succeeded and failed, the most evenly split first.
	Unstable []Task `json:"unstable_tasks,omitempty"`
	// Trend has earlier evaluations of the same suite, oldest first, and then this one.
	Trend []Point `json:"trend,omitempty"`
	// Leaderboard ranks the variants, or else the agents, if there are several.
	Leaderboard []Standing `json:"leaderboard,omitempty"`
	Apart       Apart      `json:"apart"`

	Categories   []Group `json:"by_category,omitempty"`
	Difficulties []Group `json:"by_difficulty,omitempty"`
	// Tasks has the worst first.
	Tasks []Task `json:"by_task,omitempty"`

	// Cases are failed runs in full, spread over the tasks. Failures counts them all.
	Cases    []*scoring.Document `json:"cases,omitempty"`
	Failures int                 `json:"failures"`
	// Rows has a line for every run, if [Options.Rows] asked for it.
	Rows []Row `json:"-"`
}

// Figures describe a set of runs. Intervals are clustered by task.
type Figures struct {
	Runs      int  `json:"runs"`
	TaskCount int  `json:"tasks"`
	Success   Rate `json:"success"`
	Passed    Rate `json:"passed"`
	// Recovery is the share of tool failure episodes that were recovered. Its N includes the undecided.
	Recovery Rate `json:"recovery"`

	Total      stats.Estimate `json:"total"`
	Result     stats.Estimate `json:"result"`
	Process    stats.Estimate `json:"process"`
	Dimensions Dimensions     `json:"dimensions"`

	// Steps, ToolCalls, Wasted, Tokens and USD are means for a run; Wasted is a share of its steps.
	Steps     stats.Estimate `json:"mean_steps"`
	ToolCalls stats.Estimate `json:"mean_tool_calls"`
	Wasted    stats.Estimate `json:"wasted_share"`
	Tokens    stats.Estimate `json:"mean_tokens"`
	USD       stats.Estimate `json:"mean_usd"`

	WastedSteps int `json:"wasted_steps"`
	Violations  int `json:"violations"`
	Loops       int `json:"loops"`
	// Causes counts failed runs by their main cause, the commonest first.
	Causes []CauseCount `json:"causes"`
}

// Dimensions are the parts of the process score.
type Dimensions struct {
	Soundness  stats.Estimate `json:"soundness"`
	Efficiency stats.Estimate `json:"efficiency"`
	Recovery   stats.Estimate `json:"recovery"`
	Cost       stats.Estimate `json:"cost"`
}

// Count is a number of outcomes. N leaves the undecided out.
type Count struct {
	Yes       int `json:"yes"`
	N         int `json:"n"`
	Undecided int `json:"undecided"`
}

// Rate is the share Yes/N. N leaves the undecided out.
type Rate struct {
	stats.Estimate
	Yes       int `json:"yes"`
	Undecided int `json:"undecided"`
}

// Count gives the rate's outcomes.
func (r Rate) Count() Count { return Count{r.Yes, r.N, r.Undecided} }

// CauseCount says how many failed runs had a main cause.
type CauseCount struct {
	Cause scoring.Cause `json:"cause"`
	Runs  int           `json:"runs"`
}

// Undiagnosed is the cause of a failed run whose scorecard names none.
const Undiagnosed scoring.Cause = "undiagnosed"

// Round is one trial of every task. Runs that are no trials form round 0.
type Round struct {
	Trial   int      `json:"trial"`
	Runs    int      `json:"runs"`
	Success Count    `json:"success"`
	Process *float64 `json:"process"`
}

// ToolCost is what one tool cost over all runs. Nil is unknown.
type ToolCost = scoring.ToolCost

// Group is the runs of one category or difficulty.
type Group struct {
	Name string `json:"name"`
	Figures
}

// Task is the trials of one task by one variant.
type Task struct {
	ID         string       `json:"task"`
	Name       string       `json:"name,omitempty"`
	Variant    string       `json:"variant,omitempty"`
	Category   string       `json:"category,omitempty"`
	Difficulty string       `json:"difficulty,omitempty"`
	Runs       int          `json:"runs"`
	Success    Count        `json:"success"`
	Passed     Count        `json:"passed"`
	Total      *float64     `json:"total"`
	Causes     []CauseCount `json:"causes,omitempty"`
	// Example is the id of a failed run.
	Example string `json:"example,omitempty"`
}

// Standing is a variant's place on the leaderboard.
type Standing struct {
	Group
	PassPowK []float64 `json:"pass_pow_k"`
	// Behind means that it is significantly worse than the leader, allowing for the number of variants.
	Behind bool `json:"behind"`
}

// Point is one evaluation of a trend.
type Point struct {
	Evaluation string         `json:"evaluation"`
	Name       string         `json:"name,omitempty"`
	Started    time.Time      `json:"started"`
	Runs       int            `json:"runs"`
	Success    Rate           `json:"success"`
	Total      stats.Estimate `json:"total"`
}

// Apart counts the runs that are no independent trials, and so are in no other figure.
type Apart struct {
	Spoiled    int `json:"spoiled"`
	Partial    int `json:"partial"`
	Replays    int `json:"replays"`
	Duplicates int `json:"duplicates"`
	// ReplaysFailed are among Replays.
	ReplaysFailed int `json:"replays_failed"`
}

// Row is one run in a line.
type Row struct {
	ID string
	step.Labels
	Category, Difficulty string
	// Outcome is a [scoring.Outcome], or spoiled or replay.
	Outcome                        string
	Succeeded                      *bool
	Total, Result, Process, USD    *float64
	Steps, WastedSteps, Violations int
	Recovery                       scoring.Recovery
	Duration                       time.Duration
	Cause                          scoring.Cause
	Problem                        string
}
