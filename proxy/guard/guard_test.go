package guard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a guarded proxy, used without a run id, before a model and an MCP server.
type rig struct {
	*testing.T
	client         *http.Client
	upstream       string
	heard          atomic.Value
	replies, calls atomic.Int64
}

func newRig(t *testing.T, config Config) *rig {
	r := &rig{T: t}
	tools := mcp.NewServer(&mcp.Implementation{Name: "tools"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "echo"}, func(_ context.Context, _ *mcp.CallToolRequest, in struct{ Say string }) (*mcp.CallToolResult, any, error) {
		count := r.calls.Add(1)
		if in.Say == "fail" {
			return nil, nil, errors.New("no")
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.ReplaceAll(in.Say, "#", fmt.Sprint(count))}}}, nil, nil
	})
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil))
	routes.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		r.heard.Store(string(must(io.ReadAll(req.Body))))
		fmt.Fprintf(w, `{"id":"r%d","status":"completed","output":[{"type":"function_call","call_id":"c%[1]d","name":"look","arguments":"{}"}]}`, r.replies.Add(1))
	})
	upstream := httptest.NewServer(routes)
	t.Cleanup(upstream.Close)

	relay := must(proxy.New(proxy.Options{Config: proxy.Config{Upstream: "direct"}, CA: must(ca.Open(t.TempDir())), Interceptors: []traffic.Interceptor{New(config)}}))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = relay.Serve(listener) }()
	t.Cleanup(func() { _ = relay.Shutdown(t.Context()) })
	r.upstream, r.client = upstream.URL, &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy.Access{Address: listener.Addr().String()}.URL())}}
	return r
}

// post gives the body as the model got it.
func (r *rig) post(path, authorization string, body object) string {
	req := must(http.NewRequestWithContext(r.Context(), http.MethodPost, r.upstream+path, strings.NewReader(string(must(json.Marshal(body))))))
	req.Header.Set("Authorization", authorization)
	resp := must(r.client.Do(req))
	defer resp.Body.Close()
	must(io.ReadAll(resp.Body))
	return r.heard.Load().(string)
}

// chat makes a conversation of lines "tool argument result", and "user" for a new message.
func chat(lines ...string) object {
	messages := []object{{"role": "user", "content": "Go."}}
	for i, line := range lines {
		if line == "user" {
			messages = append(messages, object{"role": "user", "content": "Again."})
			continue
		}
		words, id := strings.SplitN(line, " ", 3), fmt.Sprint("c", i)
		call := object{"id": id, "function": object{"name": words[0], "arguments": `{"Say":"` + words[1] + `"}`}}
		messages = append(messages, object{"role": "assistant", "tool_calls": []object{call}}, object{"role": "tool", "tool_call_id": id, "content": words[2]})
	}
	return object{"model": "m", "messages": messages, "tools": []object{{"function": object{"name": "echo"}}}}
}

func TestWhichResultsGetAHint(t *testing.T) {
	const same, failed = "get a open", "get a Error: timeout"
	for name, c := range map[string]struct {
		config Config
		lines  []string
		want   string
	}{
		"the third and later":  {lines: []string{same, same, same, same, "other b x"}, want: "..HH."},
		"not in a row":         {lines: []string{same, same, "get b open", same}, want: "...."},
		"a new user message":   {lines: []string{same, same, "user", same, same}, want: "...."},
		"news":                 {lines: []string{"get a 1 left", "get a 2 left", "get a 3 left"}, want: "..."},
		"polling":              {lines: []string{`get a {"status":"running"}`, `get a {"status":"running"}`, `get a {"status":"running"}`}, want: "..."},
		"waiting":              {lines: []string{"browserWait 5 ok", "browserWait 5 ok", "browserWait 5 ok"}, want: "..."},
		"the third retry":      {lines: []string{failed, "get a Error: 503", failed, failed}, want: "...H"},
		"a retry that works":   {lines: []string{failed, failed, failed, same}, want: "...."},
		"one error, any input": {lines: []string{failed, "get b Error: timeout", "get c Error: timeout", "get d Error: timeout"}, want: "...H"},
		"other errors":         {lines: []string{"get a Error: no a", "get b Error: no b", "get c Error: no c", "get d Error: no d"}, want: "...."},
		"thresholds":           {config: Config{Repeats: 2, Retries: 1}, lines: []string{same, same, failed, failed}, want: ".H.H"},
		"exempt":               {config: Config{Exempt: []string{"ge*"}}, lines: []string{"shop_" + same, "shop_" + same, "shop_" + same}, want: "..."},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.config)
			var got string
			for turn := range c.lines {
				before := got
				got = ""
				for _, content := range gjson.Get(r.post("/v1/chat/completions", "", chat(c.lines[:turn+1]...)), `messages.#(role=="tool")#.content`).Array() {
					got += map[bool]string{true: "H", false: "."}[strings.Contains(content.Str, step.HintPrefix)]
				}
				assert.True(t, strings.HasPrefix(got, before), "earlier hints stay as they were")
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestCallsThatFailTogetherAreNoRetries(t *testing.T) {
	var calls, results []object
	for _, id := range []string{"a", "b", "c", "d"} {
		calls = append(calls, object{"id": id, "function": object{"name": "get", "arguments": `{"id":"` + id + `"}`}})
		results = append(results, object{"role": "tool", "tool_call_id": id, "content": "Error: timeout"})
	}
	body := object{"model": "m", "messages": append([]object{{"role": "assistant", "tool_calls": calls}}, results...)}
	assert.NotContains(t, newRig(t, Config{}).post("/v1/chat/completions", "", body), step.HintPrefix)
}

func TestASignedRequestIsNeverAltered(t *testing.T) {
	body := chat("get a x", "get a x", "get a x")
	assert.Equal(t, string(must(json.Marshal(body))), newRig(t, Config{}).post("/v1/chat/completions", "AWS4-HMAC-SHA256 Credential=a", body))
}

func TestHistoryThatTheProviderKeeps(t *testing.T) {
	r := newRig(t, Config{})
	r.post("/v1/responses", "", object{"model": "m", "input": "Go."})
	for turn := 1; turn <= 3; turn++ {
		result := object{"type": "function_call_output", "call_id": fmt.Sprint("c", turn), "output": "open"}
		heard := r.post("/v1/responses", "", object{"model": "m", "previous_response_id": fmt.Sprint("r", turn), "input": []object{result}})
		assert.Equal(t, turn == 3, strings.Contains(heard, step.HintPrefix), turn)
	}
}

func (r *rig) connect() *mcp.ClientSession {
	session := must(mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(r.Context(),
		&mcp.StreamableClientTransport{Endpoint: r.upstream + "/mcp", HTTPClient: r.client}, nil))
	r.Cleanup(func() { _ = session.Close() })
	return session
}

// use gives H for each call that was interrupted, and a dot for each that reached the server.
func (r *rig) use(session *mcp.ClientSession, says ...string) (got string) {
	for _, say := range says {
		before := r.calls.Load()
		result := must(session.CallTool(r.Context(), &mcp.CallToolParams{Name: "echo", Arguments: object{"Say": say}}))
		hinted := strings.HasPrefix(result.Content[0].(*mcp.TextContent).Text, step.HintPrefix)
		require.Equal(r, hinted, r.calls.Load() == before)
		require.True(r, result.IsError || !hinted)
		got += map[bool]string{true: "H", false: "."}[hinted]
	}
	return got
}

func TestMCPCallsWithoutModelTraffic(t *testing.T) {
	r := newRig(t, Config{})
	session := r.connect()
	assert.Equal(t, "..HH..", r.use(session, "a", "a", "a", "a", "b", "a"))
	assert.Equal(t, "...H.", r.use(session, "fail", "fail", "fail", "fail", "corrected"))
	assert.Equal(t, "........", r.use(session, "pending", "pending", "pending", "pending", "item #", "item #", "item #", "item #"))

	assert.Equal(t, "..", r.use(session, "c", "c"))
	r.post("/v1/chat/completions", "", object{"model": "m", "messages": []object{{"role": "user", "content": "Once more."}}})
	assert.Equal(t, "..", r.use(session, "c", "c"))
	r.post("/v1/chat/completions", "", object{"model": "m", "messages": []object{{"role": "user", "content": "Observation: c"}}})
	assert.Equal(t, "H", r.use(session, "c"))
}

func TestConversationsThatShareASessionAreKeptApart(t *testing.T) {
	r := newRig(t, Config{})
	session := r.connect()
	for range 3 {
		r.post("/v1/chat/completions", "", chat())
	}
	assert.Equal(t, "...", r.use(session, "a", "a", "a"))
	r.post("/v1/chat/completions", "", chat("tools_echo a a", "tools_echo a a"))
	assert.Equal(t, "H", r.use(session, "a"))
	r.post("/v1/chat/completions", "", chat("tools_echo a a", "tools_echo a a", "user"))
	assert.Equal(t, ".", r.use(session, "a"))
}

func TestStateIsBounded(t *testing.T) {
	g := New(Config{})
	for i := range maxCallers + 10 {
		req := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/chat/completions", strings.NewReader(`{"messages":[{"role":"user"}]}`))
		g.Intercept(req, &traffic.Request{Client: fmt.Sprint(i)}, nil)
	}
	assert.Equal(t, maxCallers, g.callers.Len())
}

func TestValidate(t *testing.T) {
	require.NoError(t, (&Config{}).Validate())
	for _, bad := range []Config{{Repeats: 1}, {Retries: -1}, {Exempt: []string{"["}}} {
		assert.Error(t, bad.Validate())
	}
}
