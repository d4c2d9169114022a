package store_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// oldStore holds a year-old run of each kind, and one new one.
func oldStore(t *testing.T) *store.Store {
	t.Helper()
	ctx, yearAgo := t.Context(), time.Now().AddDate(-1, 0, 0)
	plain, trial := storetest.Passed("plain", ""), storetest.Passed("trial", "")
	plain.Steps[0].Input[0].Text, trial.Evaluation = "A prompt that no other run has.", "e"
	s := storetest.Open(t, plain, trial, storetest.Passed("pinned", ""), storetest.Passed("reviewed", ""))
	require.NoError(t, s.SaveEvaluation(ctx, store.Evaluation{ID: "e", Started: yearAgo, Status: store.EvaluationFinished}))
	require.NoError(t, os.MkdirAll(s.EvaluationDir("e"), 0o700))
	require.NoError(t, s.Enqueue(ctx, store.Review{Run: "reviewed"}, store.Review{Run: "plain"}))
	_, err := s.Decide(ctx, 1, store.Decision{Held: new(true)})
	require.NoError(t, err)
	_, err = s.SetPinned(ctx, "pinned", true)
	require.NoError(t, err)
	execute(t, s.Writer(), "UPDATE runs SET saved_ms = ?", yearAgo.UnixMilli())
	require.NoError(t, s.Save(ctx, storetest.Passed("new", "")))
	return s
}

func TestPruneSparesWhatMatters(t *testing.T) {
	for left, retention := range map[string]store.Retention{
		"plain trial pinned reviewed new": {},
		"trial pinned reviewed new":       {MaxAgeDays: 30},
		"pinned reviewed new":             {MaxAgeDays: 30, Evaluations: true},
		"trial pinned reviewed":           {MaxSizeMB: 0.001},
		"pinned reviewed":                 {MaxSizeMB: 0.001, Evaluations: true},
	} {
		t.Run(left, func(t *testing.T) {
			s := oldStore(t)
			pruned, err := s.Prune(t.Context(), retention)
			require.NoError(t, err)

			ids := strings.Fields(left)
			assert.Equal(t, ids, iterated(t, s, store.Filter{}))
			assert.Equal(t, 5-len(ids), pruned.Runs)
			assert.Equal(t, retention.MaxSizeMB > 0, pruned.OverSize)
			assert.Equal(t, retention.Evaluations, scalar[bool](t, s, "SELECT count(*) = 0 FROM evaluations"))
			_, err = os.Stat(s.EvaluationDir("e"))
			assert.Equal(t, retention.Evaluations, os.IsNotExist(err), "the logs go with their evaluation")
			assert.Equal(t, ids[0] == "plain", scalar[bool](t, s, "SELECT count(*) FROM texts WHERE body LIKE '%no other run%'"))
			assert.Equal(t, len(ids), scalar[int](t, s, "SELECT count(*) FROM words"))
		})
	}
}

func TestPruneShrinksTheFileAndDeletesNoMoreThanItMust(t *testing.T) {
	var docs []*scoring.Document
	for i := range 1200 {
		docs = append(docs, storetest.Passed(fmt.Sprint("run", i), strings.Repeat("text ", 2000)))
	}
	s := storetest.Open(t, docs...)

	pruned, err := s.Prune(t.Context(), store.Retention{MaxSizeMB: 2})

	require.NoError(t, err)
	assert.Greater(t, pruned.BytesBefore, int64(12e6))
	var onDisk int64
	for _, suffix := range []string{"", "-wal"} {
		info, err := os.Stat(s.Path() + suffix)
		require.NoError(t, err)
		onDisk += info.Size()
	}
	assert.InDelta(t, 1.95e6, onDisk, 0.05e6)
	assert.Equal(t, fmt.Sprint("run", pruned.Runs), iterated(t, s, store.Filter{})[0], "the oldest go first")
}

func TestStoredBytes(t *testing.T) {
	bytes := func(docs ...*scoring.Document) int64 {
		const size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
		s := storetest.Open(t)
		empty := scalar[int64](t, s, size)
		require.NoError(t, s.Save(t.Context(), docs...))
		return scalar[int64](t, s, size) - empty
	}
	assert.Less(t, bytes(storetest.Looping("a", "", 1000)), 12*bytes(storetest.Looping("a", "", 100)), "they are linear in steps")

	var docs []*scoring.Document
	for i := range 100 {
		doc := storetest.Passed(fmt.Sprint(i), "")
		doc.Steps[0].Input[0].Text, doc.Tools[0].Description = strings.Repeat("p", 50_000), strings.Repeat("d", 50_000)
		docs = append(docs, doc)
	}
	assert.Less(t, bytes(docs...), int64(400_000), "prompts and tools are stored once")
}
