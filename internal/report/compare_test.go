package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
)

func TestVerdicts(t *testing.T) {
	violating := func(d *scoring.Document) { d.Scorecard.Passed = new(false) }
	production := func(yes, no int) *Tally { return tallyOf(trials("", strings.Repeat("y", yes)+strings.Repeat("n", no))) }
	for name, c := range map[string]struct {
		a, b   *Tally
		want   Verdict
		reason string
	}{
		"the same":             {tallyOf(suite(20, "yny")), tallyOf(suite(20, "yny")), Inconclusive, "chance"},
		"better":               {tallyOf(suite(20, "ynn")), tallyOf(suite(20, "yny")), Better, "Success went from 33.3% to 66.7%"},
		"a small suite":        {tallyOf(suite(3, "yyyyy")), tallyOf(suite(3, "nnnny")), Worse, "Success"},
		"too few runs":         {tallyOf(suite(1, "yy")), tallyOf(suite(1, "nn")), Inconclusive, "chance"},
		"only the path":        {tallyOf(suite(20, "yy")), tallyOf(suite(20, "yy", violating)), Worse, "Pass rate"},
		"production":           {production(180, 20), production(300, 100), Worse, "Pass rate went from 90% to 75%"},
		"production, by luck":  {production(18, 2), production(30, 10), Inconclusive, "chance"},
		"nothing decided":      {tallyOf(suite(2, "?", noScore)), tallyOf(suite(2, "?", noScore)), Inconclusive, "nothing to test"},
		"failures go unjudged": {tallyOf(suite(20, "ynn")), tallyOf(suite(20, "y??")), Inconclusive, "undecided"},
		"one task, many trials": {
			tallyOf(suite(20, "y"), trials("big", strings.Repeat("y", 200))), tallyOf(suite(20, "y"), trials("big", strings.Repeat("n", 200))), Inconclusive, "chance",
		},
	} {
		got, err := Compare(c.a, c.b)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got.Verdict, name)
		assert.Contains(t, got.Reason, c.reason, name)
	}
}

func noScore(d *scoring.Document) { d.Scorecard.Total = nil }

func TestATradeOfFailuresShows(t *testing.T) {
	wrongTool := func(d *scoring.Document) { d.Scorecard.Diagnosis.Cause = scoring.CauseWrongTool }
	c, err := Compare(tallyOf(trials("a", "yy"), trials("b", "nn"), trials("old", "n")), tallyOf(trials("a", "nn", wrongTool), trials("b", "yy")))
	require.NoError(t, err)
	assert.Equal(t, Inconclusive, c.Verdict)
	assert.Equal(t, []Flip{
		{"a", "success", Count{2, 2, 0}, Count{0, 2, 0}, -1, scoring.CauseWrongTool, "a#1"},
		{"b", "success", Count{0, 2, 0}, Count{2, 2, 0}, 1, scoring.CauseLoop, "b#1"},
	}, c.Flips)
	assert.Equal(t, []CauseShift{{scoring.CauseLoop, 2, 0, -0.5}, {scoring.CauseWrongTool, 0, 2, 0.5}}, c.Causes)
	assert.Equal(t, []string{"old"}, c.OnlyA)
}

func TestRefusals(t *testing.T) {
	for want, other := range map[string][]*scoring.Document{
		"different rubrics (r1, r2)":                             suite(2, "y", func(d *scoring.Document) { d.Scorecard.Rubric = "r2" }),
		"tasks have changed (t0, t1)":                            suite(2, "y", func(d *scoring.Document) { d.Scorecard.Task.Hash = "h2" }),
		"wirescore rescore --file 'my runs.jsonl' --tasks SUITE": suite(1, "y", func(d *scoring.Document) { d.Scorecard.Task.Hash = "h2" }),
		"no task in common":                                      trials("elsewhere", "y"),
	} {
		_, err := Compare(tallyOf(suite(2, "y")), tallyOf(other))
		var refusal *IncomparableError
		require.ErrorAs(t, err, &refusal)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnotherJudgeIsRefused(t *testing.T) {
	judgedBy := func(verdicts ...scoring.Verdict) *Tally {
		tally := tallyOf(suite(2, "y", func(d *scoring.Document) { d.Scorecard.Opinions = []scoring.Opinion{{Verdicts: verdicts}} }))
		tally.source.File, tally.source.Filter.Evaluation = "", "e1"
		return tally
	}
	lenient := scoring.Verdict{By: scoring.ByJudge, Model: "lenient", Choice: "yes"}
	strict := scoring.Verdict{By: scoring.ByJudge, Model: "strict", Choice: "no"}
	silent := scoring.Verdict{By: scoring.ByJudge, Model: "strict", Error: "timeout"}
	embedder := scoring.Verdict{By: scoring.ByEmbedder, Model: "small", Choice: "yes"}

	_, err := Compare(judgedBy(lenient), judgedBy(strict))
	require.ErrorContains(t, err, "different judges (lenient against strict)")
	require.ErrorContains(t, err, "wirescore judge --evaluation e1")
	for _, other := range []*Tally{judgedBy(), judgedBy(silent), judgedBy(lenient, embedder)} {
		_, err = Compare(judgedBy(lenient), other)
		assert.NoError(t, err)
	}
}

// simulated has a task for each chance of success. Pass and total vary apart from success, as a path does.
func simulated(random *rand.Rand, chances []float64, trialCount int, drop float64, tasks bool) *Tally {
	tally := NewTally(Source{}, Options{})
	doc := &scoring.Document{}
	for i, chance := range chances {
		if tasks {
			doc.Task = fmt.Sprint("t", i)
		}
		for range trialCount {
			succeeded, total := random.Float64() < chance-drop, 30+30*random.Float64()
			if succeeded {
				total += 40
			}
			doc.Scorecard = scoring.Scorecard{Passed: new(succeeded && random.Float64() < 0.9), Total: &total}
			if tasks {
				doc.Scorecard.Succeeded = &succeeded
			}
			tally.Add(doc)
		}
	}
	return tally
}

func TestSimulatedErrorRates(t *testing.T) {
	const rounds = 1000
	uniform := func(r *rand.Rand) float64 { return 0.2 + 0.8*r.Float64() }
	for _, c := range []struct {
		name          string
		tasks, trials int
		chance        func(*rand.Rand) float64
		labelled      bool
		power         float64
	}{
		{"uniform", 60, 3, uniform, true, 0.8},
		{"bimodal", 60, 3, func(r *rand.Rand) float64 { return []float64{0.25, 0.95}[r.IntN(2)] }, true, 0.8},
		{"all alike", 60, 3, func(*rand.Rand) float64 { return 0.6 }, true, 0.8},
		{"six tasks", 6, 10, uniform, true, 0.4},
		{"production", 200, 1, func(*rand.Rand) float64 { return 0.8 }, false, 0.8},
	} {
		t.Run(c.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(8, uint64(len(c.name))))
			var different, found float64
			for range rounds {
				chances := make([]float64, c.tasks)
				for i := range chances {
					chances[i] = c.chance(random)
				}
				before := simulated(random, chances, c.trials, 0, c.labelled).sorted()
				verdictAfter := func(drop float64) Verdict {
					after := simulated(random, chances, c.trials, drop, c.labelled).sorted()
					return deciding(testAll(pairUp(before, after), significance)).Verdict
				}
				if verdictAfter(0) != Inconclusive {
					different++
				}
				if verdictAfter(0.2) == Worse {
					found++
				}
			}
			t.Logf("equal agents called different: %.1f%%; a 20-point drop found: %.1f%%", 100*different/rounds, 100*found/rounds)
			assert.LessOrEqual(t, different/rounds, 0.05)
			assert.GreaterOrEqual(t, found/rounds, c.power)
		})
	}
}
