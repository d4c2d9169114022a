package store_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

var writeSample = flag.Bool("write-sample", false, "write the sample store again; never do so once its schema is released")

const (
	sampleDir = "testdata/schema1"
	// sampleContent is what was read from the sample when it was written.
	sampleContent = "content.json"
)

func fillSample(t *testing.T, s *store.Store) {
	t.Helper()
	ctx := t.Context()
	trial := storetest.Looping("trial", "Where is order A1?", 4)
	trial.Evaluation, trial.Task, trial.Trial = "first", "find_order", new(1)
	require.NoError(t, s.Save(ctx, awkward(), storetest.Passed("live", "Hello"), storetest.Passed("trial", ""), trial))
	require.NoError(t, s.SaveEvaluation(ctx, nightly("first")))
	require.NoError(t, s.Enqueue(ctx, store.Review{
		Run: "trial", Key: "polite", Question: "Is it polite?", Reason: store.ReviewSample,
		Verdicts: []store.Verdict{{Judge: "scripted", Held: new(true), Reasoning: "It is."}},
	}))
	_, err := s.Decide(ctx, 1, store.Decision{Held: new(false), Note: "Curt."})
	require.NoError(t, err)
	_, err = s.SetPinned(ctx, "live", true)
	require.NoError(t, err)
}

// content is everything that can be read from the sample.
type content struct {
	Documents   []*scoring.Document
	Page        store.Page
	History     []store.EarlierScorecard
	Evaluations []store.Evaluation
	Reviews     []store.Review
}

func readContent(t *testing.T, s *store.Store) (c content) {
	t.Helper()
	ctx := t.Context()
	for doc, err := range s.Documents(ctx, store.Filter{}) {
		require.NoError(t, err)
		c.Documents = append(c.Documents, doc)
	}
	var errs [4]error
	c.Page, errs[0] = s.List(ctx, store.Filter{})
	c.History, errs[1] = s.History(ctx, "trial")
	c.Evaluations, errs[2] = s.Evaluations(ctx)
	c.Reviews, errs[3] = s.Reviews(ctx, store.ReviewFilter{})
	require.Zero(t, errs)
	return c
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

func TestSampleOfFirstSchemaOpensWhole(t *testing.T) {
	if *writeSample {
		require.NoError(t, os.RemoveAll(sampleDir))
		s := openIn(t, sampleDir)
		fillSample(t, s)
		require.NoError(t, os.WriteFile(filepath.Join(sampleDir, sampleContent), encode(t, readContent(t, s)), 0o600))
		require.NoError(t, s.Close())
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(sampleDir)))
	saved, err := os.ReadFile(filepath.Join(dir, sampleContent))
	require.NoError(t, err)
	// Decoding the expected content gives it the fields that later releases add.
	var want content
	require.NoError(t, json.Unmarshal(saved, &want))
	require.Len(t, want.Documents, 3)

	s := openIn(t, dir)

	assert.JSONEq(t, string(encode(t, want)), string(encode(t, readContent(t, s))))
	assert.Equal(t, []string{awkward().ID}, listed(t, s, store.Filter{Search: "退货 drop"}), "the hash of words is part of the schema")
	const schema = "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema"
	assert.Equal(t, scalar[string](t, storetest.Open(t), schema), scalar[string](t, s, schema), "a change of schema needs a migration")
	require.NoError(t, s.Save(t.Context(), storetest.Passed("new", "")))
}

func TestDocumentedQueriesFindRows(t *testing.T) {
	s := storetest.Open(t)
	fillSample(t, s)
	page, err := os.ReadFile("../docs/store.md")
	require.NoError(t, err)
	queries := regexp.MustCompile("(?s)```sql\r?\n(.*?);\r?\n```").FindAllSubmatch(page, -1)
	require.NotEmpty(t, queries)
	for _, query := range queries {
		assert.Positive(t, scalar[int](t, s, "SELECT count(*) FROM ("+string(query[1])+")"), "%s", query[1])
	}
}
