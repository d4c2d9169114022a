package agent

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestArgumentsThatNameFilesAreAnchored(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	require.NoError(t, os.WriteFile("代理.py", nil, 0o600))
	require.NoError(t, os.Mkdir("run", 0o700))
	for arg, want := range map[string]string{
		"代理.py": filepath.Join(dir, "代理.py"), "--script=代理.py": "--script=" + filepath.Join(dir, "代理.py"),
		"./run": filepath.Join(dir, "run"), ".": dir, "run": "run", "out.txt": "out.txt", "": "", "--empty=": "--empty=",
	} {
		assert.Equal(t, want, anchored(arg))
	}
}

func TestSpecsThatCannotRun(t *testing.T) {
	for want, spec := range map[string]Spec{
		"no agent":             {},
		"has both":             {Command: []string{"a"}, URL: "http://a.test"},
		"cannot run the agent": {Command: []string{"./no-such-agent"}},
		"does not exist":       {Command: []string{"a"}, Dir: "no-such-folder"},
		"must start with http": {URL: "localhost:8000"},
		"unknown preset":       {URL: "http://a.test", Preset: "diffy"},
	} {
		_, err := New(spec)
		assert.ErrorContains(t, err, want)
	}
}

func TestEndpoints(t *testing.T) {
	t.Setenv("WIRESCORE_AGENT_KEY", "key")
	const dify = "data: {\"event\":\"agent_message\",\"answer\":\"He\",\"conversation_id\":\"c1\"}\n\nevent: ping\n\ndata: {\"event\":\"message\",\"answer\":\"llo\"}\n\n"
	for name, c := range map[string]struct{ preset, base, path, reply, query, second string }{
		"json":          {"", "/ask", "/ask", `{"answer":"Hello"}`, "[input,messages.#,run]", `["two",3,"r1"]`},
		"text":          {"json", "/ask", "/ask", "Hello\n", "task", `"退货"`},
		"openai":        {"openai", "/v1/", "/v1/chat/completions", `{"choices":[{"message":{"content":"Hello"}}]}`, "messages.#.content", `["Be brief.","one","Hello","two"]`},
		"openai stream": {"openai", "/chat/completions", "/chat/completions", "data: {\"choices\":[{\"delta\":{\"content\":\"Hello\"}}]}\r\n\r\ndata: [DONE]\r\n", "model", `"default"`},
		"dify":          {"dify", "/v1", "/v1/chat-messages", dify, "[query,conversation_id,inputs.wirescore_run]", `["two","c1","r1"]`},
		"dify workflow": {"dify", "/v1/workflows/run", "/v1/workflows/run", `data: {"event":"workflow_finished","data":{"outputs":{"text":"Hello"}}}`, "inputs.query", `"two"`},
	} {
		t.Run(name, func(t *testing.T) {
			bodies := make(chan []byte, 2)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				assert.Equal(t, []string{c.path, "Bearer key", "r1"}, []string{r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Wirescore-Run")})
				body, _ := io.ReadAll(r.Body)
				bodies <- body
				fmt.Fprint(w, c.reply)
			}))
			defer server.Close()
			conversation := begin(t, Spec{URL: server.URL + c.base, Preset: c.preset, System: "Be brief."})
			for _, text := range []string{"one", "two"} {
				answer, err := conversation.Say(text)
				require.NoError(t, err)
				assert.Equal(t, "Hello", answer)
			}
			<-bodies
			assert.Equal(t, c.second, gjson.GetBytes(<-bodies, c.query).Raw)
			assert.Nil(t, conversation.End())
		})
	}
}

func TestWhoseFaultAFailedRequestIs(t *testing.T) {
	for _, c := range []struct {
		preset, reply string
		status        int
		unavailable   bool
	}{
		{"json", "", 500, false}, {"json", "", 503, true}, {"json", "", 401, true},
		{"openai", "<html>", 200, false}, {"dify", `data: {"event":"error","message":"no"}`, 200, false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.reply)
		}))
		conversation := begin(t, Spec{URL: server.URL, Preset: c.preset})
		_, err := conversation.Say("hi")
		require.Error(t, err)
		assert.Equal(t, c.unavailable, errors.Is(err, ErrUnavailable), c)
		assert.Equal(t, new(1), conversation.End())
		server.Close()
	}
}

func begin(t *testing.T, spec Spec) Conversation {
	under, err := New(spec)
	require.NoError(t, err)
	return under.Begin(t.Context(), Trial{Run: "r1", Task: "退货", Log: io.Discard})
}

func FuzzAnswers(f *testing.F) {
	for _, seed := range []string{`{"choices":[{"message":{"content":[{"text":"a"}]}}]}`, "data: {\"event\":\"message_replace\"}\n", `"text"`, "data:"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, name := range []string{"json", "openai", "dify"} {
			kind, _ := presetNamed(name)
			answer, _ := kind.answer(&calls{}, body)
			assert.LessOrEqual(t, len(answer), 64*len(body))
		}
	})
}
