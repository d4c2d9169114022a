// Package scoring turns a run, a task and a rubric into a scorecard. It uses
// no network, clock or database, so the same input always scores the same.
package scoring

import (
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/step"
)

// Document is a scored run: what commands print, the store keeps and the API serves.
type Document struct {
	step.Run
	Scorecard Scorecard `json:"scorecard"`
}

// Scorecard says how well a run went, and why. Scores run from 0 to 100, and
// nil means that there was nothing to measure or nothing that could decide it.
type Scorecard struct {
	Succeeded  *bool      `json:"succeeded"`
	Passed     *bool      `json:"passed"`
	Total      *float64   `json:"total"`
	Process    *float64   `json:"process"`
	Result     *float64   `json:"result"`
	Dimensions Dimensions `json:"dimensions"`

	// Recovery counts tool failures; ModelRecovery counts those of the model's API.
	Recovery      Recovery     `json:"recovery"`
	ModelRecovery Recovery     `json:"model_recovery"`
	Episodes      []Episode    `json:"episodes,omitempty"`
	Loops         []Loop       `json:"loops,omitempty"`
	Checkpoints   []Checkpoint `json:"checkpoints,omitempty"`
	Assertions    []Assertion  `json:"assertions,omitempty"`
	Findings      []Finding    `json:"findings"`

	ToolCalls   int        `json:"tool_calls"`
	WastedSteps int        `json:"wasted_steps"`
	WastedShare *float64   `json:"wasted_share"`
	Violations  int        `json:"violations"`
	Cost        Cost       `json:"cost"`
	Diagnosis   *Diagnosis `json:"diagnosis,omitempty"`

	// Rubric is the hash of the rubric's content.
	Rubric string    `json:"rubric"`
	Task   *TaskInfo `json:"task,omitempty"`
	// ScoredBy is "rules", or names what was consulted after them.
	ScoredBy string `json:"scored_by"`
	// Opinions are the questions that were put to an embedder, a judge or a person.
	Opinions []Opinion `json:"opinions,omitempty"`
}

// Dimensions are the parts of the process score.
type Dimensions struct {
	Soundness  *float64 `json:"soundness"`
	Efficiency *float64 `json:"efficiency"`
	Recovery   *float64 `json:"recovery"`
	Cost       *float64 `json:"cost"`
}

// TaskInfo says which task a run was scored against.
type TaskInfo struct {
	ID         string `json:"id"`
	Name       string `json:"name,omitempty"`
	Hash       string `json:"hash"`
	Category   string `json:"category,omitempty"`
	Difficulty string `json:"difficulty,omitempty"`
}

// Outcome is a run's verdict in one word.
type Outcome string

// The outcomes of a run.
const (
	OutcomePassed    Outcome = "passed"
	OutcomeFailed    Outcome = "failed"
	OutcomeUndecided Outcome = "undecided"
	OutcomePartial   Outcome = "partial"
)

// Outcome gives the run's verdict in one word.
func (d *Document) Outcome() Outcome {
	switch passed := d.Scorecard.Passed; {
	case d.Partial:
		return OutcomePartial
	case passed == nil:
		return OutcomeUndecided
	case *passed:
		return OutcomePassed
	default:
		return OutcomeFailed
	}
}

// Recovery counts failure episodes. Those that the guard interrupted are left out.
type Recovery struct {
	Episodes  int `json:"episodes"`
	Recovered int `json:"recovered"`
}

// Episode is a failure and the attempts that followed it.
type Episode struct {
	Layer   Layer          `json:"layer"`
	Outcome EpisodeOutcome `json:"outcome"`
	Tool    string         `json:"tool,omitempty"`
	// Steps are the failed attempts; EndStep is the one that settled the outcome.
	Steps   []int `json:"steps"`
	EndStep *int  `json:"end_step,omitempty"`
	Guarded bool  `json:"guarded,omitempty"`
}

// Layer says what failed.
type Layer string

// The layers at which an episode can start.
const (
	LayerTool  Layer = "tool"
	LayerModel Layer = "model"
)

// EpisodeOutcome says how a failure episode ended.
type EpisodeOutcome string

// The endings of an episode.
const (
	EpisodeRecovered EpisodeOutcome = "recovered"
	EpisodeReported  EpisodeOutcome = "reported"
	EpisodeIgnored   EpisodeOutcome = "ignored"
	EpisodeStuck     EpisodeOutcome = "stuck"
	EpisodeUndecided EpisodeOutcome = "undecided"
)

// Loop is one stretch of repetition that brought nothing new.
type Loop struct {
	Kind  LoopKind `json:"kind"`
	Tool  string   `json:"tool,omitempty"`
	Steps []int    `json:"steps"`
}

// LoopKind names a shape of repetition.
type LoopKind string

// The kinds of loop.
const (
	LoopRepeat           LoopKind = "repeat"
	LoopCycle            LoopKind = "cycle"
	LoopSameError        LoopKind = "same_error"
	LoopRepeatedWrite    LoopKind = "repeated_write"
	LoopGrowingReasoning LoopKind = "growing_reasoning"
	LoopNoEnd            LoopKind = "no_end"
)

type (
	// Assertion says whether one of the task's expectations held.
	Assertion = expect.Assertion
	// Checkpoint says whether and when the run reached one of its task's checkpoints.
	Checkpoint = expect.Checkpoint
	// CheckpointOutcome says what became of a checkpoint.
	CheckpointOutcome = expect.CheckpointOutcome
)

// The outcomes of a checkpoint.
const (
	CheckpointReached   = expect.CheckpointReached
	CheckpointLate      = expect.CheckpointLate
	CheckpointMissed    = expect.CheckpointMissed
	CheckpointUndecided = expect.CheckpointUndecided
)

// Cost is what the run's model calls used. Nil is unknown.
type Cost struct {
	InputTokens  *int64     `json:"input_tokens"`
	OutputTokens *int64     `json:"output_tokens"`
	USD          *float64   `json:"usd"`
	ByTool       []ToolCost `json:"by_tool,omitempty"`
}

// ToolCost is the share of a run's cost that one tool caused, including what
// its results cost each time they were sent back to the model.
type ToolCost struct {
	Tool   string   `json:"tool"`
	Calls  int      `json:"calls"`
	Tokens *int64   `json:"tokens"`
	USD    *float64 `json:"usd"`
}
