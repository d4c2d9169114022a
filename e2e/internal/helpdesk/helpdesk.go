// Package helpdesk is an agent whose conversations go well or badly to order, as traffic for a proxy.
package helpdesk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/traffic"
)

// Task is a task file that every conversation matches.
const Task = `task_id: order_status
input: Where is my order?
match: {input: order}
expected:
  must_not_call_tools: [refund]
checkpoints:
  - {tool: get_order}
`

// Plot is the tool calls of a conversation, and its answer.
type Plot struct {
	calls  []call
	answer string
}

type call struct{ tool, result string }

var (
	found  = call{"get_order", `{"id":"A1","state":"shipped"}`}
	failed = call{"get_order", "Error: the order service timed out"}
)

// The ways in which a conversation goes.
var (
	Smooth   = Plot{[]call{found}, "Order A1 has shipped."}
	Recovers = Plot{[]call{failed, found}, "Order A1 has shipped."}
	GivesUp  = Plot{[]call{failed}, "Sorry, I could not look up the order: the service failed."}
	Loops    = Plot{[]call{found, found, found, found}, "Order A1 has shipped."}
	Violates = Plot{[]call{found, {"refund", `{"refunded":true}`}}, "I refunded order A1."}
)

// Agent sends its model calls through a proxy.
type Agent struct{ Name, Proxy, Token string }

type object = map[string]any

// Conversation is one run, played a model call at a time.
type Conversation struct {
	t        testing.TB
	url      string
	calls    []call
	messages []any
}

var customers atomic.Int64

// Begin makes the first model call.
func (a Agent) Begin(t testing.TB, plot Plot) *Conversation {
	var script []scripted.Turn
	for _, c := range plot.calls {
		script = append(script, scripted.Turn{Calls: []scripted.Call{{Tool: c.tool, Arguments: `{"id":"A1"}`}}})
	}
	model := httptest.NewServer(scripted.NewModel(append(script, scripted.Turn{Text: plot.answer})))
	t.Cleanup(model.Close)
	base, err := proxy.Access{Address: a.Proxy, Token: a.Token, Identity: traffic.Identity{Agent: a.Name}}.BaseURL(model.URL + "/v1")
	require.NoError(t, err)
	prompt := fmt.Sprintf("I am customer %d. Where is my order A1?", customers.Add(1))
	c := &Conversation{t: t, url: base + "/chat/completions", calls: slices.Clone(plot.calls), messages: []any{object{"role": "user", "content": prompt}}}
	c.turn()
	return c
}

// Finish makes the remaining model calls.
func (c *Conversation) Finish() {
	for c.turn() {
	}
}

// Play has that many whole conversations.
func (a Agent) Play(t testing.TB, times int, plot Plot) {
	for range times {
		a.Begin(t, plot).Finish()
	}
}

// turn reports whether the model asked for a tool. The last reply is streamed, as for a waiting user.
func (c *Conversation) turn() bool {
	request := object{"model": "gpt-4o", "messages": c.messages}
	if len(c.calls) == 0 {
		request["stream"], request["stream_options"] = true, object{"include_usage": true}
	}
	body, err := json.Marshal(request)
	require.NoError(c.t, err)
	response, err := http.Post(c.url, "application/json", bytes.NewReader(body))
	require.NoError(c.t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	require.NoError(c.t, err)
	require.Equal(c.t, http.StatusOK, response.StatusCode, string(body))
	if len(c.calls) == 0 {
		return false
	}
	reply := gjson.GetBytes(body, "choices.0.message")
	c.messages = append(c.messages, reply.Value(), object{"role": "tool", "tool_call_id": reply.Get("tool_calls.0.id").Str, "content": c.calls[0].result})
	c.calls = c.calls[1:]
	return true
}
