package wire_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// outcome is a reply in a form that is short to write down.
type outcome struct {
	Text, Reasoning, Finish string
	// Calls and Hosted read "id name arguments", the second with " -> result".
	Calls, Hosted []string
	// Tokens reads "input output cached cache-write reasoning", without the unknown ones at its end.
	Tokens                    string
	Error                     string
	Cut, Pending, Undecodable bool
}

func summarise(r wire.Reply) outcome {
	o := outcome{Text: r.Text, Reasoning: r.Reasoning, Finish: r.FinishReason, Cut: !r.Complete, Pending: r.Pending, Undecodable: r.Undecodable}
	describe := func(c step.ToolCall) string {
		return strings.TrimSpace(fmt.Sprintf("%s %s %s", c.ID, c.Name, c.Arguments))
	}
	for _, c := range r.ToolCalls {
		o.Calls = append(o.Calls, describe(c))
	}
	for _, c := range r.ProviderTools {
		o.Hosted = append(o.Hosted, describe(c.ToolCall)+map[bool]string{false: " -> ", true: " failed "}[c.Failed]+c.Result)
	}
	for _, n := range []*int64{r.InputTokens, r.OutputTokens, r.CachedTokens, r.CacheWriteTokens, r.ReasoningTokens} {
		if n == nil {
			o.Tokens += "? "
		} else {
			o.Tokens += fmt.Sprint(*n, " ")
		}
	}
	o.Tokens = strings.TrimRight(o.Tokens, "? ")
	if r.Error+r.ErrorType != "" {
		o.Error = r.ErrorType + ": " + r.Error
	}
	return o
}

type replyCase struct {
	name, url string
	status    int
	header    http.Header
	body      string
	want      outcome
}

func allReplies() []replyCase {
	return append(append(chatReplies(), responsesReplies()...), otherReplies()...)
}

func TestReplies(t *testing.T) {
	for _, c := range allReplies() {
		t.Run(c.name, func(t *testing.T) {
			body := []byte(c.body)
			reply := endpoint(t, c.url).Reply(cmp.Or(c.status, http.StatusOK), c.header, body)
			clear(body) // The caller reuses its buffer.
			assert.Equal(t, c.want, summarise(reply))

			if strings.HasPrefix(c.body, "data:") {
				padded := "\ufeff: hello\r\n\r\n" + strings.ReplaceAll(c.body, "\n", "\r\n")
				assert.Equal(t, c.want, summarise(endpoint(t, c.url).Reply(http.StatusOK, c.header, []byte(padded))), "with CRLF and a comment")
			}
		})
	}
}

func TestAReplyCutAnywhereIsStillSound(t *testing.T) {
	for _, c := range allReplies() {
		e := endpoint(t, c.url)
		for n := range len(c.body) {
			reply := e.Reply(http.StatusOK, nil, []byte(c.body[:n]))
			requireSound(t, reply)
			if json.Valid([]byte(c.body)) && c.body[0] == '{' && !reply.Failed() {
				require.False(t, reply.Complete, "%s cut at %d", c.name, n)
			}
		}
	}
}

func TestIdsAndStreaming(t *testing.T) {
	e := endpoint(t, chatURL)
	streamed := e.Reply(http.StatusOK, nil, []byte(sse(`{"id":"","model":"","choices":[]}`, delta(`"content":"a"`), "[DONE]")))
	assert.Equal(t, step.LLM{Operation: "chat", Provider: "openai", ResponseID: "c1", ResponseModel: "m", Streamed: true, Text: "a"}, streamed.LLM)
	assert.False(t, e.Reply(http.StatusOK, nil, []byte(`{"choices":[]}`)).Streamed)
}

func TestDeepNestingIsHarmless(t *testing.T) {
	deep := strings.Repeat("[", 8<<20)
	body := `{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"f","arguments":"` + deep + `"}}]}}]}`
	reply := endpoint(t, chatURL).Reply(http.StatusOK, nil, []byte(body))
	require.Len(t, reply.ToolCalls, 1)
	assert.True(t, bytes.HasPrefix(reply.ToolCalls[0].Arguments, []byte(`"[[`)), "kept as a string")

	_, err := endpoint(t, chatURL).Request([]byte(`{"messages":` + deep))
	assert.ErrorIs(t, err, wire.ErrMalformed)
}

func requireSound(t *testing.T, r wire.Reply) {
	t.Helper()
	for _, s := range []string{r.Text, r.Reasoning, r.Error, r.ErrorType, r.FinishReason, r.ResponseID, r.ResponseModel} {
		require.True(t, utf8.ValidString(s), "%q", s)
	}
	calls := r.ToolCalls
	for _, hosted := range r.ProviderTools {
		calls = append(calls, hosted.ToolCall)
	}
	for _, c := range calls {
		require.True(t, json.Valid(c.Arguments) && utf8.Valid(c.Arguments) && utf8.ValidString(c.ID+c.Name), "%q", c)
	}
}

func FuzzReply(f *testing.F) {
	for _, c := range allReplies() {
		f.Add([]byte(c.body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, address := range allURLs {
			requireSound(t, endpoint(t, address).Reply(http.StatusOK, nil, body))
		}
		requireSound(t, wire.OpenAIChat().Reply(http.StatusBadGateway, nil, body))
	})
}
