//go:build e2e

// Package judge_test runs the embedder and the judge against real models, served by llama.cpp.
package judge_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/testkit"
	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/scoring"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type object = map[string]any

// serve returns the base URL of a llama.cpp server, once it has loaded the model.
func serve(t *testing.T, model string, flags ...string) string {
	t.Helper()
	port := freeport.Port()
	server := exec.CommandContext(t.Context(), testkit.Tool(t, "judge", "llama", "bin", "llama-server"), append(flags,
		"--model", testkit.Tool(t, "judge", model), "--host", "127.0.0.1", "--port", port, "--threads", "1", "--offline")...)
	var log bytes.Buffer
	server.Stderr = &log
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Log(log.String()[max(0, log.Len()-2000):])
		}
	})
	root := "http://127.0.0.1:" + port
	require.Eventually(t, func() bool {
		response, err := http.Get(root + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, 2*time.Minute, 100*time.Millisecond)
	return root + "/v1"
}

// exchange is an agent's answer, and what its task expects.
type exchange struct {
	expected object
	answer   string
}

// score runs 'wirescore score' on the exchanges, with this as the judge key of its settings.
func score(t *testing.T, judge object, exchanges []exchange) (cards []scoring.Scorecard) {
	t.Helper()
	dir := t.TempDir()
	var tasks []object
	var chats bytes.Buffer
	for i, e := range exchanges {
		id := "task" + strconv.Itoa(i)
		tasks = append(tasks, object{"task_id": id, "expected": e.expected})
		require.NoError(t, json.NewEncoder(&chats).Encode(object{"id": id, "task": id, "messages": []object{
			{"role": "user", "content": "What is the news?"}, {"role": "assistant", "content": e.answer},
		}}))
	}
	for name, content := range map[string]any{"tasks.json": tasks, "settings.yaml": object{"tasks": "tasks.json", "judge": judge}} {
		text, err := json.Marshal(content)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	cmd := exec.CommandContext(t.Context(), testkit.Wirescore, "score", "-", "--json")
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{"WIRESCORE_DATA=" + dir}, &chats, t.Output()
	out, err := cmd.Output()
	require.NoError(t, err)
	for line := range bytes.Lines(out) {
		var doc scoring.Document
		require.NoError(t, json.Unmarshal(line, &doc))
		cards = append(cards, doc.Scorecard)
	}
	require.Len(t, cards, len(exchanges))
	return cards
}
