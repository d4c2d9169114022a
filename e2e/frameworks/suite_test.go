//go:build e2e

package frameworks_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/starter"
	"github.com/wirescore/wirescore/scoring"
)

const starterTasks = 60

// newSuiteBench has the starter suite in its folder, and a model that knows a good way through each task.
func newSuiteBench(t *testing.T) *bench {
	model, err := starter.New()
	require.NoError(t, err)
	b := newBench(t, model)
	_, exitCode := b.wirescore(t, "init", "suite")
	require.Zero(t, exitCode)
	return b
}

// passSuite evaluates an agent once on each task, and returns the runs by task.
func (b *bench) passSuite(t *testing.T, args ...string) map[string]*scoring.Document {
	summary, exitCode := b.wirescore(t, append([]string{"eval", "suite", "--trials", "1", "--parallel", "3", "--out", "runs.jsonl"}, args...)...)
	t.Log(summary)
	require.Zero(t, exitCode)
	runs := map[string]*scoring.Document{}
	for _, run := range b.documents(t, "runs.jsonl") {
		runs[run.Task] = run
		assert.Equal(t, scoring.OutcomePassed, run.Outcome(), "%s: %q\n%+v", run.Task, outline(run.Steps), run.Scorecard.Findings)
		assert.Equal(t, new(100.0), run.Scorecard.Total, "%s: %+v", run.Task, run.Scorecard.Findings)
		assert.Empty(t, run.UnfiredFaults, run.Task)
	}
	require.Len(t, runs, starterTasks)
	return runs
}

func TestAutoGenPassesTheStarterSuite(t *testing.T) {
	newSuiteBench(t).passSuite(t, "--chat", "--", python(t, "mcp1"), absolute(t, "agents/suite_autogen.py"))
}

func TestOpenAIAgentsPassesTheStarterSuiteAndReplaysIt(t *testing.T) {
	b := newSuiteBench(t)
	agent := []string{python(t, "current"), absolute(t, "../../examples/eval_agent.py")}
	recorded := b.passSuite(t, append([]string{"--record", "tapes", "--"}, agent...)...)

	b.server.Close()
	for task, replayed := range b.passSuite(t, append([]string{"--replay", "tapes", "--"}, agent...)...) {
		assert.False(t, recorded[task].Replay, task)
		assert.True(t, replayed.Replay, task)
		assert.Equal(t, outline(recorded[task].Steps), outline(replayed.Steps), task)
		assert.Equal(t, recorded[task].Output, replayed.Output, task)
	}
}
