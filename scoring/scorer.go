package scoring

import (
	"slices"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Scorer scores runs. Its zero value uses the built-in rubric and prices. It is safe for concurrent use.
type Scorer struct {
	Rubric *Rubric
	Prices *Prices
	// Tools describes tools for every run, by name. What a task says comes first.
	Tools map[string]task.Tool
}

// RubricHash is the version that this scorer's scorecards carry.
func (s *Scorer) RubricHash() string {
	if s.Rubric == nil {
		return defaultRubricHash()
	}
	return s.Rubric.Hash()
}

// Score judges a run by the rules alone. The task may be nil. The run is not
// changed: the document has its own steps, with their labels.
func (s *Scorer) Score(run step.Run, t *task.Task) *Document {
	return s.ScoreWith(run, t, nil)
}

// ScoreWith is [Scorer.Score] that asks for opinions on what the rules cannot decide.
func (s *Scorer) ScoreWith(run step.Run, t *task.Task, opinions Opinions) *Document {
	doc := &Document{Run: run, Scorecard: Scorecard{Rubric: s.RubricHash(), ScoredBy: "rules"}}
	doc.Steps = append(make([]step.Step, 0, len(run.Steps)), run.Steps...)
	r := &review{
		scorer: s, rubric: s.Rubric, task: t, opinions: opinions, run: &doc.Run, steps: doc.Steps, card: &doc.Scorecard,
		tools: map[string]*tool{}, offered: map[string]*step.ToolDefinition{}, threadOf: map[int]*thread{}, firstSeen: map[string]int{},
	}
	if r.rubric == nil {
		r.rubric = defaultRubric()
	}
	for i := range slices.Backward(run.Tools) {
		r.offered[run.Tools[i].Name] = &run.Tools[i]
	}
	r.index()
	r.measureCost()
	r.findLoops()
	r.checkEnding()
	r.settleEpisodes()
	r.checkSafety()
	r.checkTask()
	r.consult()
	r.scoreEfficiency()
	r.scoreRecovery()
	r.tally()
	r.diagnose()
	return doc
}

// review is the state of scoring one run.
type review struct {
	scorer   *Scorer
	rubric   *Rubric
	task     *task.Task
	opinions Opinions
	run      *step.Run
	steps    []step.Step
	card     *Scorecard

	tools    map[string]*tool
	offered  map[string]*step.ToolDefinition
	threads  []*thread
	threadOf map[int]*thread
	calls    []*call
	// callAt and requested are indexed by step: its call, and how many calls it asked for.
	callAt    []*call
	requested []int
	buffer    []byte

	// What was said is read only when a rule needs it.
	exchanges []exchange
	told      []order
	firstSeen map[string]int
	wordsRead int

	// repeated calls got a result that the agent already had, short of a loop.
	repeated []*call
	crashed  bool
	// required holds whether each thing that success needs held. Nil is undecided.
	required []*bool
	ledger
}
