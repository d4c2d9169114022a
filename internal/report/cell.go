package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/wirescore/wirescore/internal/report/stats"
	"github.com/wirescore/wirescore/scoring"
)

// measure is something that each run may have a value for.
type measure int

// The first three are rates, which can be undecided.
const (
	success measure = iota
	passed
	recovery
	total
	result
	process
	soundness
	efficiency
	recoveryScore
	costScore
	steps
	toolCalls
	wasted
	tokens
	usd
	measures

	rates = recovery + 1
)

// cell sums the runs of one task by one variant. Runs without a task share a cell.
type cell struct {
	cellKey
	info      scoring.TaskInfo
	runs      int
	sums      [measures]stats.Sums
	undecided [rates]int
	causes    map[scoring.Cause]int

	wastedSteps, violations, loops, failures int
	example                                  string
	// first is the success of the earliest trial, firstTrial.
	first      Count
	firstTrial int
}

type cellKey struct{ variant, task string }

func (c *cell) add(doc *scoring.Document, trial int) {
	card := &doc.Scorecard
	succeeded := successOf(doc)
	if c.runs++; c.runs == 1 || trial < c.firstTrial {
		c.first, c.firstTrial = succeeded, trial
	}
	if card.Task != nil {
		c.info = *card.Task
	}
	for m, count := range [rates]Count{success: succeeded, passed: countOf(card.Passed), recovery: recoveryOf(card)} {
		c.sums[m].Add(float64(count.Yes), float64(count.N))
		c.undecided[m] += count.Undecided
	}
	parts := &card.Dimensions
	for m, value := range [measures]*float64{
		total: card.Total, result: card.Result, process: card.Process, wasted: card.WastedShare, usd: card.Cost.USD,
		soundness: parts.Soundness, efficiency: parts.Efficiency, recoveryScore: parts.Recovery, costScore: parts.Cost,
	} {
		if value != nil {
			c.sums[m].Add(*value, 1)
		}
	}
	c.sums[steps].Add(float64(len(doc.Steps)), 1)
	c.sums[toolCalls].Add(float64(card.ToolCalls), 1)
	if cost := card.Cost; cost.InputTokens != nil && cost.OutputTokens != nil {
		c.sums[tokens].Add(float64(*cost.InputTokens+*cost.OutputTokens), 1)
	}
	c.wastedSteps, c.violations, c.loops = c.wastedSteps+card.WastedSteps, c.violations+card.Violations, c.loops+len(card.Loops)
	if failed(doc) {
		if c.failures++; c.causes == nil {
			c.causes, c.example = map[scoring.Cause]int{}, doc.ID
		}
		cause, _ := MainProblem(card)
		c.causes[cause]++
	}
}

func countOf(held *bool) Count {
	switch {
	case held == nil:
		return Count{Undecided: 1}
	case *held:
		return Count{Yes: 1, N: 1}
	default:
		return Count{N: 1}
	}
}

// successOf tells a success that is undecided from one that no task defines.
// A scorecard from elsewhere names no rubric, and its task only by the run's label.
func successOf(doc *scoring.Document) Count {
	card := &doc.Scorecard
	taskless := card.Task == nil && (card.Rubric != "" || doc.Task == "")
	expectsNothing := card.Task != nil && card.Passed != nil && len(card.Assertions)+len(card.Checkpoints) == 0
	if card.Succeeded == nil && (taskless || expectsNothing) {
		return Count{}
	}
	return countOf(card.Succeeded)
}

// recoveryOf keeps undecided episodes in N, as the production metrics do: none of them was seen to recover.
func recoveryOf(card *scoring.Scorecard) Count {
	count := Count{Yes: card.Recovery.Recovered, N: card.Recovery.Episodes}
	for _, e := range card.Episodes {
		if e.Layer == scoring.LayerTool && e.Outcome == scoring.EpisodeUndecided && !e.Guarded && count.N > count.Yes+count.Undecided {
			count.Undecided++
		}
	}
	return count
}

func failed(doc *scoring.Document) bool {
	held := cmp.Or(doc.Scorecard.Passed, doc.Scorecard.Succeeded)
	return held != nil && !*held
}

// MainProblem gives the cause of a run's failure, and a sentence about it if there is one.
func MainProblem(card *scoring.Scorecard) (scoring.Cause, string) {
	if d := card.Diagnosis; d != nil {
		return cmp.Or(d.Cause, Undiagnosed), d.Summary
	}
	if len(card.Findings) > 0 {
		return cmp.Or(card.Findings[0].Cause, Undiagnosed), card.Findings[0].Message
	}
	return Undiagnosed, ""
}

func (c *Count) add(o Count) { *c = Count{c.Yes + o.Yes, c.N + o.N, c.Undecided + o.Undecided} }

// share is Yes/N, and 0 if nothing was decided.
func (c Count) share() float64 { return float64(c.Yes) / float64(max(c.N, 1)) }

// cells are sorted by task, and then by variant.
type cells []*cell

// byTask yields the cells of each task in turn.
func (all cells) byTask(yield func(string, cells) bool) {
	for len(all) > 0 {
		task, n := all[0].task, 1
		for n < len(all) && all[n].task == task {
			n++
		}
		if !yield(task, all[:n]) {
			return
		}
		all = all[n:]
	}
}

func (all cells) split(key func(*cell) string) map[string]cells {
	parts := map[string]cells{}
	for _, c := range all {
		parts[key(c)] = append(parts[key(c)], c)
	}
	return parts
}

// pooled takes each run as a unit.
func (all cells) pooled(m measure) (sums stats.Sums) {
	for _, c := range all {
		sums.Merge(c.sums[m])
	}
	return sums
}

// clustered takes each task as a unit, and each run that has none. The runs of
// a lone task are its only spread, so they are the units.
func (all cells) clustered(m measure) (sums stats.Sums) {
	for task, own := range all.byTask {
		if pooled := own.pooled(m); task == "" || len(own) == len(all) {
			sums.Merge(pooled)
		} else {
			sums.Add(pooled.Sum, pooled.N)
		}
	}
	return sums
}

func (all cells) count(m measure) (count Count) {
	for _, c := range all {
		count.add(Count{int(c.sums[m].Sum), int(c.sums[m].N), c.undecided[m]})
	}
	return count
}

func (all cells) rate(m measure) Rate {
	count := all.count(m)
	return Rate{all.clustered(m).Rate(), count.Yes, count.Undecided}
}

func (all cells) figures() Figures {
	score := func(m measure) stats.Estimate { return all.clustered(m).Average(100) }
	mean := func(m measure) stats.Estimate { return all.clustered(m).Average(math.Inf(1)) }
	f := Figures{
		Success: all.rate(success), Passed: all.rate(passed), Recovery: all.rate(recovery),
		Total: score(total), Result: score(result), Process: score(process),
		Dimensions: Dimensions{score(soundness), score(efficiency), score(recoveryScore), score(costScore)},
		Steps:      mean(steps), ToolCalls: mean(toolCalls), Tokens: mean(tokens), USD: mean(usd),
		Wasted: all.clustered(wasted).Average(1), Causes: all.causes(),
	}
	for task := range all.byTask {
		if task != "" {
			f.TaskCount++
		}
	}
	for _, c := range all {
		f.Runs, f.WastedSteps, f.Violations, f.Loops = f.Runs+c.runs, f.WastedSteps+c.wastedSteps, f.Violations+c.violations, f.Loops+c.loops
	}
	return f
}

func (all cells) causes() []CauseCount {
	runs := map[scoring.Cause]int{}
	for _, c := range all {
		for cause, n := range c.causes {
			runs[cause] += n
		}
	}
	counts := make([]CauseCount, 0, len(runs))
	for _, cause := range slices.Sorted(maps.Keys(runs)) {
		counts = append(counts, CauseCount{cause, runs[cause]})
	}
	slices.SortStableFunc(counts, func(a, b CauseCount) int { return b.Runs - a.Runs })
	return counts
}

// passRates gives pass@k and pass^k, each the mean over the tasks that have k decided trials.
func (all cells) passRates() (at, pow []float64, tasks []int) {
	const mostK = 100
	at, pow, tasks = []float64{}, []float64{}, []int{}
	for k := 1; k <= mostK; k++ {
		var some, every stats.Sums
		for _, c := range all {
			if n, yes := int(c.sums[success].N), int(c.sums[success].Sum); c.task != "" && n >= k {
				some.Add(1-stats.AllOf(n, n-yes, k), 1)
				every.Add(stats.AllOf(n, yes, k), 1)
			}
		}
		if every.N == 0 {
			break
		}
		at, pow, tasks = append(at, some.Mean()), append(pow, every.Mean()), append(tasks, int(every.N))
	}
	return at, pow, tasks
}

func (all cells) firstTry() Rate {
	var sums stats.Sums
	var overall Count
	for task, own := range all.byTask {
		var count Count
		for _, c := range own {
			count.add(c.first)
		}
		if task != "" {
			sums.Add(float64(count.Yes), float64(count.N))
			overall.add(count)
		}
	}
	return Rate{sums.Rate(), overall.Yes, overall.Undecided}
}

func meanOf(sums stats.Sums) *float64 {
	if sums.N == 0 {
		return nil
	}
	return new(sums.Mean())
}
