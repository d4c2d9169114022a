package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/runner"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// inEvalFolder moves to a folder with a suite of two tasks.
func inEvalFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("suite.yml", []byte("- {task_id: a, input: hi, faults: [{tool: absent}]}\n- {task_id: b, input: hi}"), 0o600))
}

func runEval(line string) (string, error) {
	var out bytes.Buffer
	root := newRoot()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(strings.Fields("eval --data data " + line))
	err := root.Execute()
	return out.String(), err
}

func TestEvalReportsSpoiledTrialsApartAndResumesThem(t *testing.T) {
	inEvalFolder(t)
	var down atomic.Bool
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() && r.Header.Get("X-Wirescore-Task") == "b" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, "hello")
	}))
	defer endpoint.Close()
	line := "suite.yml --reruns 0 --out out.jsonl --url " + endpoint.URL
	written := func() string {
		text, err := os.ReadFile("out.jsonl")
		require.NoError(t, err)
		return string(text)
	}

	down.Store(true)
	out, err := runEval(line)
	assert.Equal(t, exitCode(1), err)
	for _, want := range []string{"Spoiled by the environment", "503", "3  a: error on absent", "3 of 6 trials", "--resume"} {
		assert.Contains(t, out, want)
	}
	assert.Equal(t, 3, strings.Count(written(), `"spoiled":`))

	_, err = runEval(line + " --resume --trials 2")
	assert.ErrorContains(t, err, "nothing to resume")
	assert.Equal(t, 6, strings.Count(written(), "\n"), "a command that runs nothing leaves the file alone")

	down.Store(false)
	out, err = runEval(line + " --resume")
	require.NoError(t, err)
	assert.Contains(t, out, "6 of 6 trials")
	assert.Equal(t, 6, strings.Count(written(), `"output":"hello"`))
	assert.NotContains(t, written(), `"spoiled":`)
}

func TestEvalNoticesACachedModel(t *testing.T) {
	notes := newEvalNotes()
	for _, trial := range [][2]string{{"a", "r1"}, {"a", "r2"}, {"b", "r1"}, {"a", "r1"}, {"a", ""}, {"a", ""}} {
		run := step.Run{Labels: step.Labels{Task: trial[0]}, Steps: []step.Step{{LLM: step.LLM{ResponseID: trial[1]}}}}
		notes.add(runner.Result{Document: &scoring.Document{Run: run}})
	}
	assert.Equal(t, 1, notes.cached)
}

func TestEvalRefusesABadCommandLine(t *testing.T) {
	inEvalFolder(t)
	for line, want := range map[string]string{
		"suite.yml python agent.py":                     "after --",
		"suite.yml":                                     "no agent",
		"missing -- go":                                 "reading tasks",
		"suite.yml -- ./missing":                        "cannot run the agent",
		"suite.yml --trials 0 -- go":                    "at least 1",
		"suite.yml --task c -- go":                      `no task has the id "c"`,
		"suite.yml --vary typos -- go":                  "use reorder, noise",
		"suite.yml --variant a -- go":                   "add --matrix",
		"suite.yml --allow https://a.test -- go":        "is not a host",
		"suite.yml --preset dify -- go":                 "only for a URL",
		"suite.yml --out no/out --url http://localhost": "no/out",
	} {
		_, err := runEval(line)
		assert.ErrorContains(t, err, want, line)
	}
	assert.NoDirExists(t, "data")
}
