package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

const minimal = `{"id":1,"task":7,"steps":[{"kind":"tool"}],"scorecard":{"succeeded":true,"passed":true,"total":100}}
{"id":1,"task":7,"steps":[],"scorecard":{"succeeded":false,"passed":false,"total":0,"findings":[{"kind":"loop"}]}}

{"task":"退款","scorecard":{"succeeded":null,"passed":null,"total":null}}
`

func loadFile(t *testing.T, content, filter string) (*Report, error) {
	path := filepath.Join(t.TempDir(), "评测, 一.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	source, err := Parse(t.Context(), path+filter, nil)
	require.NoError(t, err)
	return Load(t.Context(), source, Options{})
}

func TestMinimalFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(minimal)
	require.NoError(t, err)
	for _, content := range []string{minimal, "\uFEFF" + strings.ReplaceAll(minimal, "\n", "\r\n"), utf16, strings.TrimSpace(minimal), strings.ReplaceAll(minimal, `,"`, ",\n  \"")} {
		r, err := loadFile(t, content, "")
		require.NoError(t, err)
		assert.Equal(t, []float64{0.5, 0}, r.PassPowK)
		assert.Equal(t, Count{1, 2, 1}, r.Success.Count())
		assert.Equal(t, 1, r.Loops)
		assert.Equal(t, Count{1, 1, 1}, r.FirstTry.Count())
	}
	r, err := loadFile(t, minimal, ",task=退款")
	require.NoError(t, err)
	assert.Equal(t, 1, r.Runs)
}

func TestABadLineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		`{"id":`:                            ":5: not a run document",
		`[7]`:                               ":5: not a run document",
		`{"messages":[]}`:                   ":5: the run has no scorecard",
		`{"scorecard":{"succeeded":"yes"}}`: ":5: scorecard.succeeded cannot be a JSON string",
		`{"scorecard":{},"trial":1.5}`:      ":5: the trial 1.5 is not a whole number",
		`{"scorecard":{"total":-1}}`:        ":5: the scorecard has a score of -1",
	} {
		_, err := loadFile(t, minimal+line, "")
		assert.ErrorContains(t, err, want)
	}
	_, err := loadFile(t, "\n", "")
	assert.ErrorContains(t, err, "holds no run")
}

func TestTrialsAsDataFramesWriteThem(t *testing.T) {
	for _, trial := range []string{`2`, `2.0`, `"2"`} {
		doc, err := decode([]byte(`{"scorecard":{},"trial":`+trial+`}`), 1)
		require.NoError(t, err)
		assert.Equal(t, new(2), doc.Trial)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(minimal, "last,since=7d")
	f.Add(`{"scorecard":{"recovery":{"episodes":3,"recovered":1},"task":{}},"trial":-1}`, "a,b,variant=")
	f.Fuzz(func(t *testing.T, content, source string) {
		if name, _, err := cutFilter(source); err == nil {
			assert.True(t, strings.HasPrefix(source, name))
		}
		tally := tallyOf()
		read(strings.NewReader(content), "fuzz", func(doc *scoring.Document, err error) bool {
			if err == nil {
				tally.Add(doc)
			}
			return true
		})
		if c, err := Compare(tally, tally); err == nil {
			assert.Equal(t, Inconclusive, c.Verdict)
		}
	})
}

func TestStoredSources(t *testing.T) {
	live := storetest.Passed("live", "hello")
	live.AgentVersion = "1.2"
	db := storetest.Open(t, live)
	for i, e := range []struct{ id, suite, outcomes, rubric string }{
		{"e0", "suite", "nn", "old"}, {"e1", "suite/", "nn", "r1"}, {"e2", "other", "yy", "r1"}, {"e3", "suite", "yn", "r1"},
	} {
		started := storetest.Start.Add(time.Duration(i) * time.Hour)
		require.NoError(t, db.SaveEvaluation(t.Context(), store.Evaluation{ID: e.id, Suite: e.suite, SuiteHash: e.id, Started: started, Finished: started}))
		require.NoError(t, db.Save(t.Context(), suite(2, e.outcomes, func(d *scoring.Document) {
			d.ID, d.Evaluation, d.Source, d.Scorecard.Rubric = e.id+d.ID, e.id, step.SourceEval, e.rubric
		})...))
	}
	load := func(text string) (*Report, error) {
		source, err := Parse(t.Context(), text, func() (*store.Store, error) { return db, nil })
		if err != nil {
			return nil, err
		}
		return Load(t.Context(), source, Options{})
	}
	r, err := load("last")
	require.NoError(t, err)
	require.Len(t, r.Trend, 2)
	assert.Equal(t, []any{"e1", 0.0, "e3", 0.5}, []any{r.Trend[0].Evaluation, *r.Trend[0].Success.Value, r.Trend[1].Evaluation, *r.Trend[1].Success.Value})
	assert.Contains(t, r.Notes[0], "1 earlier evaluation with another rubric")

	for text, passed := range map[string]int{"last~1": 4, "e3,task=t0": 1, "all": 7, "live,agent=support,version=1.2,since=2026-01-01,until=2026-12-01": 1} {
		r, err := load(text)
		require.NoError(t, err, text)
		assert.Equal(t, passed, r.Passed.Yes, text)
	}
	for text, want := range map[string]string{
		"last~4": "no stored evaluation", "live,version=9": "not found", "live,verson=1": `no key "verson"`, "live,since=soon": "is no time",
	} {
		_, err := load(text)
		assert.ErrorContains(t, err, want, text)
	}
	_, err = Stored(t.Context(), db, "source_test.go")
	assert.ErrorIs(t, err, store.ErrNotFound, "what the web page asks for is never a file")
}
