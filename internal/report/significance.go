package report

import (
	"math"
	"slices"

	"github.com/wirescore/wirescore/internal/report/stats"
)

// Verdict says how the second set of runs stands to the first.
type Verdict string

// The verdicts of a comparison.
const (
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Inconclusive Verdict = "inconclusive"
)

// Test is the comparison of one measure.
type Test struct {
	// Measure is success or passed, which are rates, or total, which is a score.
	Measure string `json:"measure"`
	// Method is AcrossTasks or WithinTasks.
	Method string `json:"method"`
	stats.Difference
	// Threshold is the largest P that counts as a difference.
	Threshold float64 `json:"threshold"`
	Verdict   Verdict `json:"verdict"`
	// Fragile means that the difference is significant, but undecided runs could account for it.
	Fragile bool `json:"fragile,omitempty"`
}

// The methods of a [Test].
const (
	AcrossTasks = "across_tasks"
	WithinTasks = "within_tasks"
)

const (
	// significance is the chance of calling equal agents different, over all measures together.
	significance = 0.05
	// mainShare of it goes to the main measure, and the other two split the rest.
	mainShare = 0.8
	// manyTasks are enough to take each as one observation.
	manyTasks = 10
)

var measureNames = [...]string{success: "success", passed: "passed", total: "total"}

// taskPair is the runs of one task on either side.
type taskPair struct {
	task string
	a, b cells
}

// pairUp matches the tasks that both sides have. Runs without a task count as one task.
func pairUp(a, b cells) (pairs []taskPair) {
	others := b.split(func(c *cell) string { return c.task })
	for task, own := range a.byTask {
		if other := others[task]; other != nil {
			pairs = append(pairs, taskPair{task, own, other})
		}
	}
	return pairs
}

// mainMeasure is success, unless most runs have no task to succeed at.
func mainMeasure(pairs []taskPair) measure {
	var defined, runs float64
	for _, p := range pairs {
		for _, c := range slices.Concat(p.a, p.b) {
			defined, runs = defined+c.sums[success].N+float64(c.undecided[success]), runs+float64(c.runs)
		}
	}
	if 2*defined < runs {
		return passed
	}
	return success
}

// testAll tests what both sides measured, the main measure first.
func testAll(pairs []taskPair, alpha float64) []Test {
	order := []measure{success, passed, total}
	if mainMeasure(pairs) == passed {
		order[0], order[1] = passed, success
	}
	tests := []Test{}
	threshold := alpha * mainShare
	for _, m := range order {
		if test, ok := testOne(pairs, m, threshold); ok {
			tests, threshold = append(tests, test), alpha*(1-mainShare)/2
		}
	}
	return tests
}

func testOne(pairs []taskPair, m measure, threshold float64) (Test, bool) {
	test, ok := difference(pairs, m, func(side cells) stats.Sums { return side.pooled(m) })
	test.Measure, test.Threshold, test.Verdict = measureNames[m], math.Round(threshold*1e12)/1e12, Inconclusive
	if !ok || test.P > threshold {
		return test, ok
	}
	// Failures that merely became undecided are no improvement: the change must
	// keep its direction whether the undecided are all failures or all successes.
	for _, assumed := range []float64{0, 1} {
		if m < rates {
			filled, _ := difference(pairs, m, func(side cells) stats.Sums {
				return side.pooled(m).With(assumed, float64(side.count(m).Undecided))
			})
			test.Fragile = test.Fragile || filled.Change/test.Change < 1e-6
		}
	}
	switch {
	case test.Fragile:
	case test.Change > 0:
		test.Verdict = Better
	default:
		test.Verdict = Worse
	}
	return test, true
}

func difference(pairs []taskPair, m measure, sums func(cells) stats.Sums) (Test, bool) {
	var measured []stats.Pair
	taskless := false
	for _, p := range pairs {
		if pair := (stats.Pair{A: sums(p.a), B: sums(p.b)}); pair.A.N > 0 && pair.B.N > 0 {
			measured, taskless = append(measured, pair), taskless || p.task == ""
		}
	}
	switch {
	case len(measured) == 0:
		return Test{}, false
	case len(measured) >= manyTasks && !taskless:
		return Test{Method: AcrossTasks, Difference: stats.AcrossTasks(measured)}, true
	case m < rates:
		return Test{Method: WithinTasks, Difference: stats.WithinTasks(measured, 1)}, true
	default:
		return Test{Method: WithinTasks, Difference: stats.WithinTasks(measured, 0)}, true
	}
}

// deciding is the first test that found a difference or a fragile one, else the main one.
func deciding(tests []Test) Test {
	if len(tests) == 0 {
		return Test{Verdict: Inconclusive}
	}
	return tests[max(slices.IndexFunc(tests, func(t Test) bool { return t.Verdict != Inconclusive || t.Fragile }), 0)]
}
