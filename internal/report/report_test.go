package report

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// trials makes a run for each letter: y succeeded, n failed, ? undecided.
func trials(task, outcomes string, edits ...func(*scoring.Document)) (docs []*scoring.Document) {
	for i, letter := range outcomes {
		doc := &scoring.Document{Run: step.Run{ID: fmt.Sprint(task, "#", i+1), Labels: step.Labels{Task: task, Trial: new(i + 1)}}}
		card := &doc.Scorecard
		card.Rubric, card.Process, card.Total = "r1", new(90.0), new(100.0)
		card.Recovery = scoring.Recovery{Episodes: 1, Recovered: 1}
		if letter != '?' {
			card.Passed = new(letter == 'y')
		}
		if letter == 'n' {
			card.Total, card.Diagnosis = new(40.0), &scoring.Diagnosis{Cause: scoring.CauseLoop}
		}
		if task != "" {
			card.Succeeded, card.Task = card.Passed, &scoring.TaskInfo{ID: task, Hash: "h1"}
		}
		for _, edit := range edits {
			edit(doc)
		}
		docs = append(docs, doc)
	}
	return docs
}

func suite(tasks int, outcomes string, edits ...func(*scoring.Document)) (docs []*scoring.Document) {
	for i := range tasks {
		docs = append(docs, trials(fmt.Sprint("t", i), outcomes, edits...)...)
	}
	return docs
}

func tallyOf(groups ...[]*scoring.Document) *Tally {
	t := NewTally(Source{Label: "runs", File: "my runs.jsonl"}, Options{Cases: 3})
	for _, docs := range groups {
		for _, doc := range docs {
			t.Add(doc)
		}
	}
	return t
}

func variant(name string) func(*scoring.Document) {
	return func(doc *scoring.Document) { doc.Variant = name }
}

func TestRepeatedTrials(t *testing.T) {
	r := tallyOf(trials("a", "yyyy"), trials("b", "nyyn"), trials("c", "nnnn")).Report()
	assert.InDeltaSlice(t, []float64{1.5 / 3, (1 + 1.0/6) / 3, 1.0 / 3, 1.0 / 3}, r.PassPowK, 1e-12)
	assert.InDeltaSlice(t, []float64{1.5 / 3, (1 + 5.0/6) / 3, 2.0 / 3, 2.0 / 3}, r.PassAtK, 1e-12)
	assert.Equal(t, Count{Yes: 1, N: 3}, r.FirstTry.Count())
	assert.Equal(t, [10]int{4: 6, 9: 6}, r.Distribution)
	require.Len(t, r.Unstable, 1)
	assert.Equal(t, "b", r.Unstable[0].ID)
	assert.Equal(t, "c", r.Tasks[0].ID)
	assert.Equal(t, []CauseCount{{scoring.CauseLoop, 6}}, r.Causes)
	assert.Equal(t, []string{"b#1", "c#1", "b#4"}, []string{r.Cases[0].ID, r.Cases[1].ID, r.Cases[2].ID}, "cases are spread over the tasks")
}

func TestTasksWithFewerTrialsDropOutOfPassK(t *testing.T) {
	r := tallyOf(trials("a", "yyn"), trials("b", "y"), trials("c", "n?")).Report()
	assert.InDeltaSlice(t, []float64{(2.0/3 + 1) / 3, 1.0 / 3, 0}, r.PassPowK, 1e-12)
	assert.Equal(t, []int{3, 1, 1}, r.TasksAtK)
}

func TestFirstTryGoesByTheTrialsNumber(t *testing.T) {
	docs := trials("a", "ny")
	assert.Equal(t, Count{N: 1}, tallyOf(docs[1:], docs[:1]).Report().FirstTry.Count())
}

func TestMoreTrialsOfTheSameTasksDoNotNarrowTheInterval(t *testing.T) {
	few := tallyOf(trials("a", "y"), trials("b", "n"), trials("c", "y"), trials("d", "n")).Report()
	many := tallyOf(trials("a", "yyyyyyyy"), trials("b", "nnnnnnnn"), trials("c", "yyyyyyyy"), trials("d", "nnnnnnnn")).Report()
	assert.InDelta(t, *few.Success.Low, *many.Success.Low, 1e-9)
}

func TestWhatIsNoIndependentTrialIsSetApart(t *testing.T) {
	traced := trials("a", "yn", func(d *scoring.Document) { d.TraceID = d.ID })
	r := tallyOf(traced, traced,
		trials("a", "n", func(d *scoring.Document) { d.Spoiled = "rate limit" }),
		trials("a", "n", func(d *scoring.Document) { d.Spoiled, d.CloseReason = "interrupted", step.ClosedInterrupted }),
		trials("a", "y", func(d *scoring.Document) { d.Partial = true }),
		trials("a", "yyn", func(d *scoring.Document) { d.Replay = true })).Report()
	assert.Equal(t, Apart{Spoiled: 1, Partial: 1, Replays: 3, ReplaysFailed: 1, Duplicates: 2}, r.Apart)
	assert.Equal(t, []float64{0.5, 0}, r.PassPowK)
	assert.Equal(t, 2, r.Runs)
	assert.Len(t, r.Notes, 4)
}

func TestUndecidedIsNeitherOutcome(t *testing.T) {
	r := tallyOf(trials("a", "y??"), trials("", "?y")).Report()
	assert.Equal(t, Count{1, 1, 2}, r.Success.Count(), "a run without a task has no success to decide")
	assert.Equal(t, Count{2, 2, 3}, r.Passed.Count())
	assert.Nil(t, tallyOf(trials("a", "??")).Report().Success.Value)
}

func TestGroupsAndToolCosts(t *testing.T) {
	in := func(category, difficulty string) func(*scoring.Document) {
		return func(d *scoring.Document) {
			d.Scorecard.Task.Category, d.Scorecard.Task.Difficulty = category, difficulty
			d.Scorecard.Cost.ByTool = []ToolCost{{Tool: "free", Calls: 5}, {Tool: "search", Calls: 1, USD: new(0.25)}}
		}
	}
	r := tallyOf(trials("a", "yy", in("easy ones", "hard")), trials("b", "ny", in("refunds", "medium"))).Report()
	assert.Equal(t, []string{"refunds", "medium"}, []string{r.Categories[0].Name, r.Difficulties[0].Name})
	assert.Equal(t, []ToolCost{{Tool: "search", Calls: 4, USD: new(1.0)}, {Tool: "free", Calls: 20}}, r.ToolCosts)
}

func TestLeaderboard(t *testing.T) {
	r := tallyOf(suite(12, "nn", variant("poor")), suite(12, "yy", variant("best")), suite(11, "yy", variant("close")), trials("t11", "yn", variant("close"))).Report()
	var ranking []string
	for _, s := range r.Leaderboard {
		ranking = append(ranking, fmt.Sprint(s.Name, " ", s.Behind))
	}
	assert.Equal(t, []string{"best false", "close false", "poor true"}, ranking)
	assert.Len(t, r.PassPowK, 2, "variants are no further trials of each other")
}

func TestMemoryDoesNotGrowWithTheRuns(t *testing.T) {
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	tally, before := tallyOf(), heap()
	for i := range 100_000 {
		tally.Add(trials([]string{"", "a", "b"}[i%3], "n")[0])
	}
	assert.Less(t, heap()-before, int64(1<<20))
	assert.Equal(t, 100_000, tally.Report().Runs)
}
