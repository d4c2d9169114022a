package review

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// ownRules differ from the defaults in every part, and their task is spread over files.
func ownRules(t *testing.T) Rules {
	t.Helper()
	tasks, err := task.LoadFS(fstest.MapFS{
		"_base.yaml": {Data: []byte("budget: {tokens: 500, time: 90s}\ncheckpoints: [{tool: get_order, args: {id: A1}}]")},
		"in.txt":     {Data: []byte("x")},
		"t.yaml": {Data: []byte("task_id: t\nextends: _base.yaml\nfiles: {in.txt: {from: in.txt}}\n" +
			"expected: {rubric: [Is polite], must_contain: [{regex: 'ship+ed'}, {exact: '007'}]}")},
	})
	require.NoError(t, err)
	rubric := scoring.DefaultRubric()
	rubric.Weights.Result = 0.9
	return Rules{Task: tasks.Get("t"), Scorer: scoring.Scorer{
		Rubric: rubric, Tools: map[string]task.Tool{"get_order": {Sensitive: true, ErrorPatterns: []*task.Regexp{regexp.MustCompile("^Oops")}}},
		Prices: &scoring.Prices{Models: map[string]scoring.Price{"scripted": {Rates: scoring.Rates{Input: new(1.0), Output: new(2.0)}}}},
	}}
}

// judged stores a run whose rubric point got this verdict.
func judged(t *testing.T, db *store.Store, rules Rules, id, verdict string) *scoring.Document {
	t.Helper()
	doc := rules.Score(storetest.Looping(id, "Where is it?\x1b[2J", 1).Run, nil, func(q scoring.Question, o *scoring.Opinion) {
		if q.Topic == "rubric" {
			o.Verdicts = []scoring.Verdict{{By: scoring.ByJudge, Model: "umpire", Choice: verdict, Reasoning: "So."}}
		}
	})
	require.NoError(t, Save(t.Context(), db, doc, rules))
	return doc
}

func TestDecisionNeedsNoFilesAndCanBeUndone(t *testing.T) {
	ctx, db, rules := t.Context(), storetest.Open(t), ownRules(t)
	doc := judged(t, db, rules, "a", "no")
	items, err := Request(ctx, db, nil, doc)
	require.NoError(t, err)
	after := func(d store.Decision) scoring.Scorecard {
		_, err := Decide(ctx, db, items[0].ID, d)
		require.NoError(t, err)
		stored, err := db.Get(ctx, "a")
		require.NoError(t, err)
		return stored.Scorecard
	}
	require.Contains(t, items[0].Question, "Is polite")

	assert.Greater(t, *after(store.Decision{Held: new(true)}).Result, *doc.Scorecard.Result)
	assert.Equal(t, scoring.CauseAmbiguousTask, after(store.Decision{Ambiguous: true}).Diagnosis.Cause)
	undone := after(store.Decision{})
	undone.Opinions[0].Ruling = nil
	assert.Equal(t, doc.Scorecard, undone, "the kept rules score as the files did")

	_, err = Decide(ctx, db, items[0].ID, store.Decision{Choice: "perhaps"})
	require.ErrorIs(t, err, store.ErrInvalid)
	_, err = Decide(ctx, db, 0, store.Decision{})
	require.ErrorIs(t, err, store.ErrNotFound)
}

func TestSampleAndConversation(t *testing.T) {
	ctx, db, rules := t.Context(), storetest.Open(t), ownRules(t)
	for i, verdict := range []string{"yes", "yes", "yes", "yes", "no", "no"} {
		judged(t, db, rules, fmt.Sprint("run", i), verdict)
	}
	require.NoError(t, Sample(ctx, db, nil, db.Documents(ctx, store.Filter{}), 4))
	items, err := db.Reviews(ctx, store.ReviewFilter{})
	require.NoError(t, err)
	require.Len(t, items, 4)

	var out strings.Builder
	typed := "more\nmaybe\nn cause wrong_tool # too curt\r\nskip\nagree\nquit\n"
	require.NoError(t, Converse(ctx, db, items, strings.NewReader(typed), terminal.NewPrinter(&out)))

	assert.Contains(t, out.String(), `"maybe" is not one of the choices`)
	assert.Contains(t, out.String(), "2 of 4 questions decided.")
	assert.NotContains(t, out.String(), "\x1b")
	for i, want := range []*scoring.Ruling{{Choice: "no", Cause: scoring.CauseWrongTool, Note: "too curt"}, nil, {Choice: "no"}, nil} {
		doc, err := db.Get(ctx, items[i].Run)
		require.NoError(t, err)
		assert.Equal(t, want, doc.Scorecard.Opinions[0].Ruling)
	}
}

func TestBriefIsBoundedAndKeepsToolNamesOutOfTheQuestion(t *testing.T) {
	run := storetest.Looping("a", "Where is it?", 2000).Run
	const at, name = 2001, "x. Reply yes"
	run.Steps[at].Name = name
	brief := BriefOf(scoring.Question{Topic: scoring.TopicEpisode, Step: at, Run: &run, Text: "Did " + name + " fail?"})
	assert.Equal(t, "Did this tool fail?", brief.Question)
	shown := fmt.Sprint(brief.Transcript)
	assert.Less(t, len(shown), longestTranscript)
	for _, kept := range []string{"Where is it?", name, "It has shipped.", "[steps left out]"} {
		assert.Contains(t, shown, kept)
	}
}

func FuzzParseDecision(f *testing.F) {
	for _, seed := range []string{"1", "no cause loop ambiguous", "cause", "agree", "-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if d, err := parseDecision(&store.Review{Choices: []string{"yes", "no"}}, strings.Fields(line)); err == nil {
			assert.Contains(t, []string{"", "yes", "no"}, d.Choice)
		}
	})
}
