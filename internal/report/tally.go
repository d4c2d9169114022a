package report

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/report/stats"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// DefaultCases is the number of failed runs that a report shows in full.
const DefaultCases = 25

// Options say what a [Tally] keeps besides the figures.
type Options struct {
	// Cases is the most failed runs to keep in full.
	Cases int
	// Rows keeps a line for every run.
	Rows bool
}

// Tally sums runs up as they are added.
type Tally struct {
	source  Source
	options Options

	cells        map[cellKey]*cell
	rounds       map[int]*round
	tools        map[string]*ToolCost
	distribution [10]int
	apart        Apart
	// lostTrials counts the spoiled and partial runs that were meant as trials.
	lostTrials int
	// violationsApart are those of spoiled trials and replays, which were seen whole.
	violationsApart int
	hasVariants     bool
	rubrics         map[string]bool
	// versions has the hashes that each task was scored under.
	versions map[string][]string
	// judges has the names of the models that gave verdicts, by their role.
	judges map[string][]string
	// hint says how to decide the first thing that was undecided.
	hint string

	seed  maphash.Seed
	seen  map[uint64]struct{}
	cases []rankedCase
	rows  []Row
}

type round struct {
	Round
	process stats.Sums
}

// rankedCase is kept in preference to those of a higher rank.
type rankedCase struct {
	rank int
	doc  *scoring.Document
}

// NewTally starts an empty tally of a source's runs.
func NewTally(source Source, options Options) *Tally {
	return &Tally{
		source: source, options: options, cells: map[cellKey]*cell{}, rounds: map[int]*round{}, tools: map[string]*ToolCost{},
		rubrics: map[string]bool{}, versions: map[string][]string{}, judges: map[string][]string{},
		seed: maphash.MakeSeed(), seen: map[uint64]struct{}{},
	}
}

// Add counts a run. The tally may keep the document, and does not change it.
func (t *Tally) Add(doc *scoring.Document) {
	// An attempt that the user broke off is run again by --resume.
	if doc.Spoiled != "" && doc.CloseReason == step.ClosedInterrupted {
		return
	}
	if t.repeats(doc) {
		t.apart.Duplicates++
		return
	}
	if t.options.Rows {
		t.rows = append(t.rows, rowOf(doc))
	}
	if t.setApart(doc) {
		return
	}
	card := &doc.Scorecard
	t.hasVariants = t.hasVariants || doc.Variant != ""
	key := cellKey{contestant(doc), doc.Task}
	if card.Task != nil {
		key.task = cmp.Or(card.Task.ID, doc.Task)
		if known := t.versions[key.task]; card.Task.Hash != "" && !slices.Contains(known, card.Task.Hash) {
			t.versions[key.task] = append(known, card.Task.Hash)
		}
	}
	c := entry(t.cells, key)
	c.cellKey = key
	trial := trialOf(doc, c)
	c.add(doc, trial)
	t.addToRound(doc, trial)
	t.addToolCosts(card.Cost.ByTool)
	if card.Rubric != "" {
		t.rubrics[card.Rubric] = true
	}
	t.addJudges(card.Opinions)
	if card.Total != nil {
		t.distribution[int(min(max(*card.Total, 0), 99))/10]++
	}
	if i := slices.IndexFunc(card.Findings, isUndecided); i >= 0 && t.hint == "" {
		t.hint = card.Findings[i].Suggestion
	}
	if failed(doc) {
		t.keepCase(doc, c.failures)
	}
}

func isUndecided(f scoring.Finding) bool { return f.Kind == scoring.FindingUndecided }

func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// repeats recognises a run that files joined together hold twice. Ids alone
// prove nothing, since other people's scripts reuse them.
func (t *Tally) repeats(doc *scoring.Document) bool {
	if doc.TraceID == "" || t.source.File == "" {
		return false
	}
	key := maphash.Comparable(t.seed, [2]string{doc.ID, doc.TraceID})
	_, seen := t.seen[key]
	t.seen[key] = struct{}{}
	return seen
}

// The outcomes of a [Row] that are no [scoring.Outcome].
const (
	OutcomeSpoiled = "spoiled"
	OutcomeReplay  = "replay"
)

func outcomeOf(doc *scoring.Document) string {
	switch {
	case doc.Spoiled != "":
		return OutcomeSpoiled
	case doc.Replay:
		return OutcomeReplay
	case failed(doc) && !doc.Partial:
		return string(scoring.OutcomeFailed)
	default:
		return string(doc.Outcome())
	}
}

// setApart counts a run that is no independent trial.
func (t *Tally) setApart(doc *scoring.Document) bool {
	switch outcomeOf(doc) {
	case OutcomeSpoiled:
		t.apart.Spoiled++
	case string(scoring.OutcomePartial):
		t.apart.Partial++
	case OutcomeReplay:
		if t.apart.Replays++; failed(doc) {
			t.apart.ReplaysFailed++
		}
	default:
		return false
	}
	if !doc.Replay && doc.Source != step.SourceLive {
		t.lostTrials++
	}
	if !doc.Partial {
		t.violationsApart += doc.Scorecard.Violations
	}
	return true
}

// contestant names whose run it is, so that trials of different agents are never taken for repeats.
func contestant(doc *scoring.Document) string {
	return cmp.Or(doc.Variant, strings.TrimSpace(doc.Agent+" "+doc.AgentVersion))
}

// trialOf numbers a trial that has no number by its place among those of its task.
func trialOf(doc *scoring.Document, c *cell) int {
	switch {
	case doc.Trial != nil:
		return *doc.Trial
	case c.task == "" || doc.Source == step.SourceLive:
		return 0
	default:
		return c.runs + 1
	}
}

func (t *Tally) addToRound(doc *scoring.Document, trial int) {
	r := entry(t.rounds, trial)
	r.Trial, r.Runs = trial, r.Runs+1
	r.Success.add(successOf(doc))
	if score := doc.Scorecard.Process; score != nil {
		r.process.Add(*score, 1)
	}
}

func (t *Tally) addToolCosts(costs []ToolCost) {
	for _, cost := range costs {
		sum := entry(t.tools, cost.Tool)
		*sum = ToolCost{Tool: cost.Tool, Calls: sum.Calls + cost.Calls, Tokens: plus(sum.Tokens, cost.Tokens), USD: plus(sum.USD, cost.USD)}
	}
}

func plus[N int64 | float64](a, b *N) *N {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}

// keepCase prefers violations, and then every task's first failure to any task's second.
func (t *Tally) keepCase(doc *scoring.Document, nth int) {
	rank := 2 * nth
	if doc.Scorecard.Violations > 0 {
		rank = nth
	}
	at, _ := slices.BinarySearchFunc(t.cases, rank+1, func(c rankedCase, rank int) int { return c.rank - rank })
	if at < t.options.Cases {
		t.cases = slices.Insert(t.cases[:min(len(t.cases), t.options.Cases-1)], at, rankedCase{rank, doc})
	}
}

func (t *Tally) sorted() cells {
	return slices.SortedFunc(maps.Values(t.cells), func(a, b *cell) int {
		return cmp.Or(strings.Compare(a.task, b.task), strings.Compare(a.variant, b.variant))
	})
}

func rowOf(doc *scoring.Document) Row {
	card := &doc.Scorecard
	row := Row{
		ID: doc.ID, Labels: doc.Labels, Outcome: outcomeOf(doc), Succeeded: card.Succeeded, Problem: doc.Spoiled,
		Total: card.Total, Result: card.Result, Process: card.Process, USD: card.Cost.USD,
		Steps: len(doc.Steps), WastedSteps: card.WastedSteps, Violations: card.Violations, Recovery: card.Recovery,
	}
	if !doc.Start.IsZero() && doc.End.After(doc.Start) {
		row.Duration = doc.End.Sub(doc.Start)
	}
	if card.Task != nil {
		row.Category, row.Difficulty = card.Task.Category, card.Task.Difficulty
	}
	if failed(doc) && doc.Spoiled == "" {
		row.Cause, row.Problem = MainProblem(card)
	} else if i := slices.IndexFunc(card.Findings, isUndecided); i >= 0 {
		row.Problem = cmp.Or(row.Problem, card.Findings[i].Message)
	}
	return row
}
