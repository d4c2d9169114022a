package stitch_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/wirescore/wirescore/proxy/internal/runtest"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	chatURL      = "https://model.test/v1/chat/completions"
	responsesURL = "https://model.test/v1/responses"
	mcpURL       = "https://tools.test/mcp"
)

type object = map[string]any

func system(text string) object { return object{"role": "system", "content": text} }
func user(text string) object   { return object{"role": "user", "content": text} }
func says(text string) object   { return object{"role": "assistant", "content": text} }

func result(id, text string) object {
	return object{"role": "tool", "tool_call_id": id, "content": text}
}

// calls takes an id, a name and arguments for each call.
func calls(parts ...string) object {
	var list []object
	for call := range slices.Chunk(parts, 3) {
		list = append(list, object{"id": call[0], "type": "function", "function": object{"name": call[1], "arguments": call[2]}})
	}
	return object{"role": "assistant", "tool_calls": list}
}

func encode(value any) []byte {
	if text, ok := value.(string); ok {
		return []byte(text)
	}
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return body
}

func chatRequest(messages ...object) object { return object{"model": "m", "messages": messages} }

func chatReply(message object) object {
	return object{"id": "r", "choices": []object{{"message": message, "finish_reason": "stop"}}}
}

// rig plays traffic to a tracer, a millisecond apart.
type rig struct {
	*runtest.Recorder
	t        *testing.T
	now      time.Time
	identity traffic.Identity
	header   http.Header
	done     traffic.Intervention
}

func newRig(t *testing.T, config stitch.Config) *rig {
	t.Helper()
	return rigWith(t, stitch.Options{Config: config, Content: true, Recorded: true})
}

func rigWith(t *testing.T, opts stitch.Options) *rig {
	t.Helper()
	return &rig{Recorder: runtest.New(t, opts), t: t, now: time.Now(), header: http.Header{}}
}

func (r *rig) tick() time.Time {
	r.now = r.now.Add(time.Millisecond)
	return r.now
}

func (r *rig) wait(d time.Duration) {
	r.now = r.now.Add(d)
	r.Advance(r.now)
}

func (r *rig) send(method, address string, body any) traffic.Exchange {
	u := mustParse(address)
	x := r.Begin(&traffic.Request{
		Identity: r.identity, Client: "127.0.0.1", Start: r.tick(), Method: method, URL: u,
		Header: r.header.Clone(), ContentLength: -1, Stdio: u.Scheme == "stdio", Intervention: r.done,
	})
	if body != nil {
		x.RequestBody(encode(body))
	}
	x.RequestEnd()
	return x
}

func (r *rig) answer(x traffic.Exchange, status int, body any) {
	x.Response(status, http.Header{"Content-Type": {"application/json"}}, r.tick())
	x.ResponseBody(encode(body), r.tick())
	x.End(nil, r.tick())
}

func (r *rig) stream(x traffic.Exchange, events ...any) {
	x.Response(http.StatusOK, http.Header{"Content-Type": {"text/event-stream"}}, r.tick())
	for _, event := range events {
		x.ResponseBody(fmt.Appendf(nil, "data: %s\n\n", encode(event)), r.tick())
	}
}

func (r *rig) post(address string, request, reply any) {
	r.answer(r.send(http.MethodPost, address, request), http.StatusOK, reply)
}

func (r *rig) ask(messages ...object) traffic.Exchange {
	return r.send(http.MethodPost, chatURL, chatRequest(messages...))
}

// chat makes one model call: the last message is the reply to the others.
func (r *rig) chat(messages ...object) {
	last := len(messages) - 1
	r.answer(r.ask(messages[:last]...), http.StatusOK, chatReply(messages[last]))
}

// converse makes a model call for each assistant message.
func (r *rig) converse(messages ...object) {
	for i, m := range messages {
		if m["role"] == "assistant" {
			r.chat(messages[:i+1]...)
		}
	}
}

func (r *rig) runs() []step.Run {
	r.CloseAll(step.ClosedEndOfInput)
	return r.Runs()
}

// expect closes everything and compares the runs' outlines.
func (r *rig) expect(outlines ...string) []step.Run {
	r.t.Helper()
	runs := r.runs()
	require.Equal(r.t, outlines, runtest.Outlines(runs))
	return runs
}

func changes(run *step.Run) (all []step.ContextChange) {
	for i := range run.Steps {
		all = append(all, run.Steps[i].ContextChanges...)
	}
	return all
}

func mustParse(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return u
}
