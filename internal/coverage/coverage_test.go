package coverage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store/storetest"
)

func copies(n int, t task.Task) []*task.Task { return slices.Repeat([]*task.Task{&t}, n) }

func TestCellsUnderFiveAreThin(t *testing.T) {
	r := Of(slices.Concat(
		copies(5, task.Task{Category: "lookup", Difficulty: task.Difficulty{Steps: 1}}),
		copies(4, task.Task{Category: "lookup", Difficulty: task.Difficulty{Level: "hard"}}),
		copies(1, task.Task{}),
	))
	assert.Equal(t, []Row{
		{unset, 1, []Cell{{"easy", 0, true}, {"medium", 0, true}, {"hard", 0, true}, {unset, 1, false}}},
		{"lookup", 9, []Cell{{"easy", 5, false}, {"medium", 0, true}, {"hard", 4, true}, {unset, 0, false}}},
	}, r.Matrix)
	assert.False(t, r.Source.Skewed, "an unknown source is no skew")
}

func TestSkew(t *testing.T) {
	brief := task.Task{Source: "production", Input: strings.Repeat("a", 40)}
	wordy := task.Task{Source: "synthetic", Input: strings.Repeat("字", 40)}
	r := Of(append(copies(7, brief), copies(3, wordy)...))
	assert.Equal(t, Spread{Groups: []Group{{"short", 7, 70}, {"medium", 3, 30}}}, r.Length)
	assert.Equal(t, Spread{[]Group{{"synthetic", 8, 80}, {"production", 2, 20}}, true}, Of(append(copies(2, brief), copies(8, wordy)...)).Source)
	assert.False(t, Of(copies(2, brief)).Source.Skewed, "too few to say")
}

func TestHistoryCountsOnlyRealTrialsOfTheTaskAsItIs(t *testing.T) {
	db := storetest.Open(t)
	fail := func(d *scoring.Document) { d.Scorecard.Passed = new(false) }
	var tasks []*task.Task
	for _, c := range []struct {
		id     string
		passes int
		last   func(*scoring.Document)
	}{
		{"easy", 2, func(d *scoring.Document) { d.Variant = "other" }},
		{"failed", 3, fail},
		{"undecided", 3, func(d *scoring.Document) { d.Scorecard.Passed = nil }},
		{"spoiled", 3, func(d *scoring.Document) { fail(d); d.Spoiled = "outage" }},
		{"live", 3, func(d *scoring.Document) { fail(d); d.Source = step.SourceLive }},
		{"edited", 2, func(d *scoring.Document) { d.Scorecard.Task.Hash = "old" }},
		{"replayed", 2, func(d *scoring.Document) { d.Replay = true }},
	} {
		tasks = append(tasks, &task.Task{ID: c.id, Hash: "now"})
		for trial := range c.passes + 1 {
			doc := &scoring.Document{Scorecard: scoring.Scorecard{Passed: new(true), Task: &scoring.TaskInfo{ID: c.id, Hash: "now"}}}
			doc.ID, doc.Task, doc.Source = fmt.Sprint(c.id, trial), c.id, step.SourceEval
			if trial == c.passes {
				c.last(doc)
			}
			require.NoError(t, db.Save(t.Context(), doc))
		}
	}
	h, err := ReadHistory(t.Context(), db, tasks)
	require.NoError(t, err)
	assert.Equal(t, History{[]Record{{"easy", 3, 2}, {"spoiled", 3, 1}, {"live", 3, 1}}, []string{"edited", "replayed"}}, h)
}
