//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring"
)

const recordedConversations = "testdata/recovery.jsonl"

func TestServeAndScoreAgreeOnRecovery(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	srv := site.start(nil, "serve")
	recorded, err := os.ReadFile(recordedConversations)
	require.NoError(t, err)
	for line := range bytes.Lines(recorded) {
		replayConversation(t, srv.proxy, gjson.GetBytes(line, "messages").Array())
	}
	srv.stop()

	out, err := newSite(t).command("score", recordedConversations, "--json").Output()
	require.NoError(t, err)
	var scored []scoring.Document
	for line := range bytes.Lines(out) {
		var doc scoring.Document
		require.NoError(t, json.Unmarshal(line, &doc))
		scored = append(scored, doc)
	}

	live := site.storedRuns()
	require.Len(t, live, len(scored))
	assert.Equal(t, episodeOutcomes(scored), episodeOutcomes(live))
	assert.Equal(t, []scoring.EpisodeOutcome{"ignored", "recovered", "recovered", "recovered", "reported", "stuck"}, episodeOutcomes(live))
}

func episodeOutcomes(docs []scoring.Document) (outcomes []scoring.EpisodeOutcome) {
	for _, doc := range docs {
		for _, episode := range doc.Scorecard.Episodes {
			outcomes = append(outcomes, episode.Outcome)
		}
	}
	slices.Sort(outcomes)
	return outcomes
}

// replayConversation makes the model calls that a transcript implies, with no run id.
func replayConversation(t *testing.T, proxy string, messages []gjson.Result) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		next := messages[gjson.GetBytes(body, "messages.#").Int()]
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{"choices": []any{object{"message": next.Value(), "finish_reason": "stop"}}})
	}))
	defer model.Close()
	var history []any
	for _, message := range messages {
		if message.Get("role").Str == "assistant" {
			response, err := postChat(http.DefaultClient, "http://"+proxy+"/http/"+model.Listener.Addr().String()+"/v1", history...)
			require.NoError(t, err)
			_, _ = io.Copy(io.Discard, response.Body)
			require.NoError(t, response.Body.Close())
			require.Equal(t, http.StatusOK, response.StatusCode)
		}
		history = append(history, message.Value())
	}
}
