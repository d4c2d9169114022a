//go:build unix

package cli

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/judge/judgetest"
)

// startTestJudge has two models: "contrary" always says no, and any other looks for the word "open".
func startTestJudge(t *testing.T) []string {
	server := judgetest.Start(t, func(r judgetest.Request) (string, int) {
		switch {
		case strings.Contains(r.Question, "main cause"):
			return judgetest.Verdict("wrong_order")
		case r.Model != "contrary" && strings.Contains(r.Evidence(), "open"):
			return judgetest.Verdict("yes")
		default:
			return judgetest.Verdict("no")
		}
	})
	return []string{"WIRESCORE_JUDGE_URL=" + server.URL, "WIRESCORE_JUDGE_MODEL=umpire", "WIRESCORE_JUDGE_KEY=for-the-judge"}
}

func TestJudgeScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/judge",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, startTestModel(t).environment(env.WorkDir+"/.data")...), startTestJudge(t)...)
			return nil
		},
	})
}

func TestServeJudgesStoredRuns(t *testing.T) {
	t.Parallel()
	srv := newSite(t).start(startTestJudge(t), "serve", "--idle", "1s", "--settings", "testdata/judge/settings.yaml")
	srv.converse("look")
	srv.awaitMetric(`wirescore_judge_runs_total\{outcome="passed"\} 1`)
	srv.awaitMetric(`wirescore_runs_total\{.*outcome="undecided"\} 1`)
	srv.stop()
	runs := srv.storedRuns()
	require.Len(t, runs, 1)
	assert.Equal(t, "rules+judge", runs[0].Scorecard.ScoredBy)
}
