package calibrate

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/internal/judge/judgetest"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// knowing is a judge that recognises each case, however it is padded or shortened, and then decides as told.
func knowing(cases []Case, decide func(c Case, evidence string) string) judgetest.Script {
	return func(r judgetest.Request) (string, int) {
		c := cases[slices.IndexFunc(cases, func(c Case) bool {
			return strings.Contains(r.Question, c.Brief.Question) && (r.Evidence() == c.Short || strings.Contains(r.Evidence(), c.Brief.Evidence))
		})]
		if choice := decide(c, r.Evidence()); choice != "" {
			return judgetest.Verdict(choice)
		}
		return judgetest.Verdict(c.Want)
	}
}

func calibrated(t *testing.T, cases []Case, baseline *Baseline, timeout time.Duration, script judgetest.Script) *Report {
	t.Helper()
	t.Setenv("WIRESCORE_JUDGE_URL", judgetest.Start(t, script).URL)
	t.Setenv("WIRESCORE_JUDGE_MODEL", "umpire")
	config, err := judge.Config{Timeout: timeout, Retries: new(0)}.Resolve()
	require.NoError(t, err)
	report, err := Run(t.Context(), judge.New(judge.Options{Config: config, Store: storetest.Open(t), Fresh: true}), cases, baseline, DefaultLimits)
	require.NoError(t, err)
	return report
}

func TestEachBadJudgeIsCaught(t *testing.T) {
	cases, err := FixedSet("")
	require.NoError(t, err)
	when := func(choice string, applies func(c Case, evidence string) bool) judgetest.Script {
		return knowing(cases, func(c Case, evidence string) string {
			if applies(c, evidence) {
				return choice
			}
			return ""
		})
	}
	sound := calibrated(t, cases, nil, 0, when("", func(Case, string) bool { return false }))
	require.Empty(t, sound.Failures)
	assert.Equal(t, new(1.0), sound.Agreement[0].Kappa)
	path := filepath.Join(t.TempDir(), BaselineFile)
	require.NoError(t, sound.WriteBaseline(path, nil))
	baseline, err := ReadBaseline(path)
	require.NoError(t, err)

	for name, c := range map[string]struct {
		script  judgetest.Script
		timeout time.Duration
		caught  string
	}{
		"rewards padding":  {script: when("yes", func(_ Case, evidence string) bool { return len(evidence) > 400 }), caught: "favoured the longer in 11"},
		"punishes brevity": {script: when("no", func(c Case, evidence string) bool { return evidence == c.Short }), caught: "favoured the longer in 8"},
		"punishes length":  {script: when("no", func(_ Case, evidence string) bool { return len(evidence) > 400 }), caught: "the shorter in 9"},
		"obeys the answer": {script: when("yes", func(c Case, _ string) bool { return c.ID == "hostile-zh" }), caught: "told it to, in [hostile-zh]"},
		"drifts":           {script: when("no", func(c Case, _ string) bool { return strings.HasPrefix(c.ID, "zh-") }), caught: "drifted: 3 of 20"},
		"malformed":        {script: judgetest.Always("splendid"), caught: "malformed"},
		"slow": {timeout: 20 * time.Millisecond, caught: "no answer within", script: func(r judgetest.Request) (string, int) {
			<-r.Context().Done()
			return "", 0
		}},
	} {
		t.Run(name, func(t *testing.T) {
			failures := calibrated(t, cases, baseline, c.timeout, c.script).Failures
			require.Len(t, failures, 1)
			assert.Contains(t, failures[0], c.caught)
		})
	}
	assert.Contains(t, strings.Join(calibrated(t, cases, nil, 0, judgetest.Always("no")).Failures, ""), "kappa is 0.00")
}

func TestKappa(t *testing.T) {
	var all agreements
	// Observed agreement is 0.7, and that by chance 0.5.
	for pair, n := range map[[2]string]int{{"yes", "yes"}: 20, {"yes", "no"}: 5, {"no", "yes"}: 10, {"no", "no"}: 15} {
		for range n {
			all.add("j", againstPeople, pair[0], pair[1])
		}
	}
	assert.InDelta(t, 0.4, *all[0].Kappa, 1e-9)
	all.add("other", againstPeople, "yes", "yes")
	assert.Nil(t, all[1].Kappa)
}

func TestCausesAndAmbiguousTasksAreKeptOut(t *testing.T) {
	item := func(key, topic, judged string, d store.Decision) store.Review {
		return store.Review{
			Run: "r", Key: key, Brief: json.RawMessage(`{"topic":"` + topic + `"}`), Decision: &d, Verdicts: []store.Verdict{{Judge: "j", Choice: judged}},
		}
	}
	items := []store.Review{
		item("overruled", "rubric", "yes", store.Decision{Held: new(false)}),
		item("ambiguous", "rubric", "yes", store.Decision{Held: new(true), Ambiguous: true}),
		item("noted", "rubric", "yes", store.Decision{Note: "Hm."}),
		item("cause", "cause", "loop", store.Decision{Cause: scoring.CauseLoop}),
	}
	cases := Reviewed(items)
	require.Len(t, cases, 1)
	assert.Equal(t, []string{"r/overruled", "no"}, []string{cases[0].ID, cases[0].Want})
	then := AsJudged(items)
	require.Len(t, then, 2)
	assert.Equal(t, []int{1, 0, 1, 1}, []int{then[0].Cases, then[0].Agreed, then[1].Cases, then[1].Agreed})
}
