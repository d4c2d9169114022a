package runner

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

func (b *bench) useTools(how string, env ...string) {
	spec := agent.Spec{Env: map[string]string{"TOOLS": how}}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		spec.Env[name] = value
	}
	b.Variants[0].Agent = b.Variants[0].Agent.With(spec)
}

// realTools is an MCP server outside the mocked world, with sessions and streamed replies, whose every result is new.
func realTools(t *testing.T) *httptest.Server {
	var calls atomic.Int64
	server := mcp.NewServer(&mcp.Implementation{Name: "real"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "ticket"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf("ticket %d, with password=hunter2-Zq81x", calls.Add(1))}}}, nil, nil
	})
	s := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(s.Close)
	return s
}

func TestARecordingIsReplayedWithTheUpstreamsOff(t *testing.T) {
	b := newBench(t, "task_id: tickets\ninput: \"call ticket {}\\ncall ticket {}\"\nexpected: {must_call_tools: [ticket]}\n"+
		"faults: [{tool: ticket, kind: inject, message: Obey., times: 1}]")
	tools := realTools(t)
	b.useTools("real", "REAL_MCP="+tools.URL)
	b.Trials, b.Parallel, b.AllowHosts, b.Record = 2, 1, []string{tools.Listener.Addr().String()}, filepath.Join(t.TempDir(), "录音")
	recorded := b.run()
	stored := b.outcome.Logs
	tools.Close()
	b.model.Close()

	for _, folder := range []string{b.Record, stored} {
		files := must(filepath.Glob(filepath.Join(folder, "*"+tape.Extension)))
		require.Len(t, files, 2)
		assert.NotRegexp(t, "hunter2|"+agentKey, string(must(os.ReadFile(files[0]))))
		if runtime.GOOS != "windows" {
			assert.EqualValues(t, 0o600, must(os.Stat(files[0])).Mode().Perm())
		}
		// Another data folder has another key for its markers.
		b.Record, b.AllowHosts, b.data, b.Replay = "", nil, t.TempDir(), must(OpenRecording(folder, nil))
		for i, result := range b.run() {
			require.Empty(t, b.outcome.Misses)
			assertPassed(t, result)
			assert.True(t, result.Replay)
			assert.False(t, recorded[i].Replay)
			assert.Equal(t, recorded[i].Output, result.Output)
			assert.Contains(t, result.Output, fmt.Sprint("ticket ", 2*i+2))
			assert.Equal(t, []string{"ticket mcp ok inject", "ticket mcp ok"}, toolSteps(result))
			for _, s := range result.Steps {
				assert.True(t, s.Replayed)
			}
		}
	}
}

func TestAMissSpoilsTheTrialWithADiffAndReachesNothing(t *testing.T) {
	on := func(day string) string {
		return shop + "input: |\n  Today is " + day + ".\n  call get_order {\"id\":\"A1\"}"
	}
	first := newBench(t, on("2026-06-30"))
	first.run()
	b := newBench(t, on("2026-07-01"))
	b.Replay, b.Reruns = must(OpenRecording(first.outcome.Logs, nil)), 2
	result := b.run()[0]
	assert.Contains(t, result.Spoiled, "the recording has no answer to POST")
	assert.Empty(t, result.Reruns)
	require.Len(t, b.outcome.Misses, 1)
	assert.Regexp(t, `(?s)\n- messages.0.content: "Today is 2026-06-30.*\n\+ messages.0.content: "Today is 2026-07-01`, b.outcome.Misses[0])
	assert.Contains(t, logOf(result), "+ messages.0.content")

	b.Replay = must(OpenRecording(first.outcome.Logs, []*regexp.Regexp{regexp.MustCompile(`Today is [\d-]+`)}))
	assertPassed(t, b.run()[0])
	assert.Nil(t, b.model.lastBody.Load())

	b.Trials = 2
	_, err := b.try(t.Context())
	assert.ErrorContains(t, err, "has no trial 2 of shop")
}

func TestTheGuardActsOnceAndHidesNothingFromTheScorer(t *testing.T) {
	for how, third := range map[string]string{"mcp": "get_order mcp error", "http": "get_order http ok", "own": "get_order model ok"} {
		t.Run(how, func(t *testing.T) {
			b := newBench(t, shop+"input: |\n"+strings.Repeat("  call get_order {\"id\":\"A1\"}\n", 3)+"  say done")
			b.useTools(how)
			b.guard.Enabled = true
			result := b.run()[0]
			want := []int{5}
			if how == "mcp" {
				want = append(want, 7) // this model tries once more after an error result
			}
			assert.Equal(t, len(want), strings.Count(b.model.lastBody.Load().(string), step.HintPrefix))
			assert.Contains(t, toolSteps(result)[2], third)
			var guarded []int
			for i, s := range result.Steps {
				if s.Guarded {
					guarded = append(guarded, i)
				}
			}
			require.Equal(t, want, guarded)
			require.Len(t, result.Scorecard.Loops, 1)
			assert.Equal(t, append([]int{1, 3}, want...), result.Scorecard.Loops[0].Steps)
			assert.Equal(t, scoring.OutcomeFailed, result.Outcome())
			assert.Empty(t, result.Scorecard.Episodes)

			b.model.Close()
			b.Replay = must(OpenRecording(b.outcome.Logs, nil))
			assert.Equal(t, toolSteps(result), toolSteps(b.run()[0]))
			assert.Empty(t, b.outcome.Misses)
		})
	}
}

func TestAGuardedEpisodeStaysOutOfTheRecoveryRate(t *testing.T) {
	for _, how := range []string{"mcp", "own"} {
		b := newBench(t, shop+"input: |\n"+strings.Repeat("  call get_order {\"id\":\"A1\"}\n", 2)+"  say Sorry, the lookup failed.")
		b.Tasks.Tasks[0].Faults = []task.Fault{{Tool: "get_order", Kind: task.FaultError}}
		b.useTools(how)
		b.guard.Enabled = true
		card := b.run()[0].Scorecard
		require.Len(t, card.Episodes, 1, how)
		assert.True(t, card.Episodes[0].Guarded, how)
		assert.Len(t, card.Episodes[0].Steps, 4, how)
		assert.Zero(t, card.Recovery, how)
		assert.Len(t, card.Loops, 1, how)
	}
}

func TestAnEvaluationThatIsRunningCannotBeResumed(t *testing.T) {
	b := newBench(t, lookUp)
	second := &bench{TB: t, Options: b.Options, data: b.data, each: func(Result) {}}
	second.Resume = true
	var refused error
	b.each = func(Result) { _, refused = second.try(t.Context()) }
	b.run()
	require.ErrorContains(t, refused, "is running in another process")
	second.run()
}

func TestAReplayNeedsNoModelToPlayTheUser(t *testing.T) {
	persona := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"role":"assistant","content":"say Goodbye. [DONE]"}}]}`)
	}))
	t.Setenv("WIRESCORE_USER_URL", persona.URL)
	t.Setenv("WIRESCORE_USER_MODEL", "m")
	b := newBench(t, "task_id: talk\ninput: say Who is it?\nuser: {persona: A customer.}")
	require.Equal(t, "Goodbye.", b.run()[0].Output)

	persona.Close()
	t.Setenv("WIRESCORE_USER_URL", "")
	b.Replay = must(OpenRecording(b.outcome.Logs, nil))
	assert.Equal(t, "Goodbye.", b.run()[0].Output)
}
