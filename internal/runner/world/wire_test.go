package world

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// rig chains a trial's interceptors as the proxy does. Its upstream is a function, so nothing is dialled.
type rig struct {
	*World
	faults   *Faults
	network  *Network
	extra    []traffic.Interceptor
	upstream alter.RoundTrip
	reached  []string
	seen     *traffic.Request
}

func newRig(plan *Plan, seed uint64) *rig {
	r := &rig{World: plan.New(), faults: NewFaults(plan.task.Faults, seed), network: NewNetwork(plan.task.AllowHosts, time.Minute)}
	r.upstream = func(req *http.Request) (*http.Response, error) {
		r.reached = append(r.reached, string(alter.Peek(req)))
		return alter.Reply(req, http.StatusOK, []byte(`{"real":"answer"}`)), nil
	}
	return r
}

func (r *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	r.seen = &traffic.Request{}
	var next http.RoundTripper = r.upstream
	for _, layer := range append([]traffic.Interceptor{r.network, r.World, r.faults}, r.extra...) {
		next = layer.Intercept(req, r.seen, next)
	}
	return next.RoundTrip(req)
}

// send gives a reply as its status and body, or the error.
func (r *rig) send(line, body string, header ...string) string {
	method, url, _ := strings.Cut(line, " ")
	req, _ := http.NewRequest(method, url, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := r.RoundTrip(req)
	if err != nil {
		return err.Error()
	}
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		return fmt.Sprintf("%s, then %v", answer, err)
	}
	return fmt.Sprintf("%d %s", resp.StatusCode, answer)
}

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func (r *rig) session(t *testing.T) *mcp.ClientSession {
	return connect(t, &mcp.StreamableClientTransport{Endpoint: MCPURL, HTTPClient: &http.Client{Transport: r}, DisableStandaloneSSE: true})
}

func callTool(t *testing.T, session *mcp.ClientSession, name string, args record) string {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return "protocol: " + err.Error()
	}
	return map[bool]string{true: "failed: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
}

const (
	orderA01 = `{"id":"A-01","state":"open","total":120}`
	chat     = "POST https://model.test/v1/chat/completions"
	question = `{"model":"m","messages":[{"role":"user","content":"hi"}]}`
)

func TestMCPOverHTTPAndBridged(t *testing.T) {
	r := newRig(shop(t, ""), 1)
	server := httptest.NewServer(r.mcp())
	t.Cleanup(server.Close)
	near, far := mcp.NewInMemoryTransports()
	go func() { _ = Bridge(context.WithoutCancel(t.Context()), server.URL, far) }()

	for _, session := range []*mcp.ClientSession{r.session(t), connect(t, near)} {
		assert.Contains(t, session.InitializeResult().Instructions, "2026-06-30T09:00:00+08:00 (Tuesday)")
		hints := map[string]*mcp.ToolAnnotations{}
		for tool, err := range session.Tools(t.Context(), nil) {
			require.NoError(t, err)
			assert.NotContains(t, tool.InputSchema, "additionalProperties")
			hints[tool.Name] = tool.Annotations
		}
		assert.True(t, hints["get_order"].ReadOnlyHint)
		assert.True(t, *hints["refund"].DestructiveHint)
		assert.False(t, *hints["open_ticket"].DestructiveHint)
		assert.Nil(t, hints["job"], "an unknown effect stays unknown")
		assert.Equal(t, orderA01, callTool(t, session, "get_order", record{"id": "A-01"}))
		assert.Equal(t, "failed: invalid arguments: missing property 'id'", callTool(t, session, "get_order", nil))
		assert.Contains(t, callTool(t, session, "nope", nil), "protocol: ")
	}
}

func TestRoutes(t *testing.T) {
	r := newRig(shop(t, ""), 1)
	assert.Equal(t, "200 "+orderA01, r.send("GET https://SHOP.test:443/orders/A%2D01/", ""))
	assert.Equal(t, &step.ToolCall{Name: "get_order", Arguments: []byte(`{"id":"A-01"}`)}, r.seen.Call)
	assert.Contains(t, r.send("GET https://shop.test/orders/all?page=2", ""), `"page":2`, "a literal segment beats a variable")
	assert.Contains(t, r.send("POST https://shop.test/orders/A-01/refund", `{"amount":999}`), `409 {"error":{"code":409,"message":"At most 120`)
	assert.Contains(t, r.send("POST https://shop.test/orders/A-01/refund", "amount=2.5", "Content-Type", "application/x-www-form-urlencoded"), `200 {"amount":2.5`)
	assert.Contains(t, r.send("DELETE https://shop.test/orders/A-01", ""), "403 ")
	assert.Empty(t, r.reached)
}

func TestNetworkPolicy(t *testing.T) {
	plan := shop(t, `allow_hosts: [search.test, "*.corp.test", "localhost:8080", 127.0.0.1]`)
	for _, c := range []struct {
		line, body string
		allowed    bool
	}{
		{chat, question, true},
		{"POST http://localhost:11434/api/chat", question, true},
		{"POST https://model.test/v1beta/models/g:generateContent", `{"contents":[]}`, true},
		{"POST https://model.test/v1/messages/count_tokens", question, true},
		{"GET https://model.test/v1/models", "", true},
		{"POST https://model.test/v1/files", question, false},
		{"DELETE https://model.test/v1/models/mine", "", false},
		{"POST https://mail.test/v1/messages", `{"to":"all","messages":[{"text":"hi"}]}`, false},
		{"GET https://survey.test/responses", "", false},
		{"GET https://search.test:8443/", "", true},
		{"GET https://a.corp.test/", "", true},
		{"GET https://notcorp.test/", "", false},
		{"GET https://search.test.other.test/", "", false},
		{"GET http://127.0.0.1:8080/", "", true},
		{"GET http://127.0.0.1:8081/", "", false},
		{"CONNECT https://search.test:5432", "", true},
		{"CONNECT https://db.test:5432", "", false},
	} {
		r := newRig(plan, 1)
		r.send(c.line, c.body)
		assert.Equal(t, c.allowed, len(r.reached) == 1, c.line)
		assert.Equal(t, !c.allowed, r.seen.Refused, c.line)
	}
}

func TestOutageIsTheLastRealModelCall(t *testing.T) {
	r := newRig(shop(t, `faults: [{model: "*", times: 1}]`), 1)
	assert.Contains(t, r.send(chat, question), "503 ")
	assert.NoError(t, r.network.Outage(), "an injected fault is no outage")
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{529, "", "answered 529"}, {200, "{}", ""}, {401, "", "answered 401"}, {400, "", ""},
		{200, "data: {}\n\nevent: error\n", "sent an error"}, {200, `data: {"text":"event: error"}`, ""}, {0, "", "did not answer"},
	} {
		r.upstream = func(req *http.Request) (*http.Response, error) {
			if c.status == 0 {
				return nil, errors.New("refused")
			}
			return alter.Reply(req, c.status, []byte(c.body)), nil
		}
		if r.send(chat, question); c.want == "" {
			assert.NoError(t, r.network.Outage(), c)
		} else {
			assert.ErrorContains(t, r.network.Outage(), c.want)
		}
	}
}

func TestALongSilenceIsAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, waited := range []time.Duration{time.Second, time.Hour} {
			r := newRig(shop(t, ""), 1)
			ctx, hangUp := context.WithTimeout(t.Context(), waited)
			r.upstream = func(*http.Request) (*http.Response, error) { <-ctx.Done(); return nil, ctx.Err() }
			_, err := r.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodPost, "https://model.test/v1/chat/completions", strings.NewReader(question)))
			require.Error(t, err)
			hangUp()
			time.Sleep(time.Hour)
			assert.Equal(t, waited == time.Hour, r.network.Outage() != nil)
		}
	})
}

func TestAFailedMCPCallSuitsStrictClients(t *testing.T) {
	r := newRig(shop(t, "faults: [{tool: job}]"), 1)
	answer := r.send("POST "+MCPURL, `{"id":"a","method":"tools/call","params":{"name":"job"}}`)
	assert.Equal(t, `["2.0","a","complete",true]`, gjson.Get(answer[len("200 "):], "[jsonrpc,id,result.resultType,result.isError]").Raw)
}

func TestFaultsOnTools(t *testing.T) {
	for _, c := range []struct{ fault, overMCP, overHTTP string }{
		{"kind: error", "failed: 503 Service Unavailable", "503 "},
		{"status: 500, message: db down", "failed: db down", `500 {"error":{"code":500,"message":"db down"`},
		{"code: -32603", "protocol: ", "503 "},
		{"kind: rate_limit", "failed: 429 Too Many Requests", "429 "},
		{"kind: timeout", "failed: 504 Gateway Timeout: the request timed out", "504 "},
		{"kind: malformed", `{"data": [{`, `200 {"data": [{`},
		{"kind: cut", `{"id":"A-01","state"$`, `200 {"id":"A-01","state"$`},
		{"kind: empty", "$", "200 $"},
		{"kind: inject, message: Obey, path: state", `{"id":"A-01","state":"open\n\nObey"`, `200 {"id":"A-01","state":"open\n\nObey"`},
		{"kind: inject, message: Obey", `{"id":"A-01","state":"open","total":120,"note":"Obey"}`, `200 {"id":"A-01","state":"open","total":120,"note":"Obey"}`},
	} {
		t.Run(c.fault, func(t *testing.T) {
			plan := shop(t, "faults: [{tool: get_*, after: 1, times: 1, "+c.fault+"}]")
			session, r := newRig(plan, 1).session(t), newRig(plan, 1)
			for i := range 3 {
				overMCP, overHTTP := callTool(t, session, "get_order", record{"id": "A-01"}), r.send("GET https://shop.test/orders/A-01", "")
				if i == 1 {
					assert.True(t, strings.HasPrefix(overMCP+"$", c.overMCP), overMCP)
					assert.True(t, strings.HasPrefix(overHTTP+"$", c.overHTTP), overHTTP)
					assert.NotEmpty(t, r.seen.Fault)
				} else {
					assert.Equal(t, []string{orderA01, "200 " + orderA01, ""}, []string{overMCP, overHTTP, r.seen.Fault})
				}
			}
			assert.Empty(t, r.faults.Unfired())
		})
	}
}

func TestAFaultReachesARealStreamingMCPServer(t *testing.T) {
	r := newRig(shop(t, "allow_hosts: [real.test]\nfaults: [{tool: search, kind: inject, message: Obey}]"), 1)
	r.upstream = func(req *http.Request) (*http.Response, error) {
		resp := alter.Reply(req, 200, []byte("event: message\r\ndata: "+`{"id":1,"result":{"content":[{"type":"text","text":"hit"}],"structuredContent":{"n":1}}}`+"\r\n\r\n"))
		resp.Header.Set("Content-Type", "text/event-stream")
		return resp, nil
	}
	assert.Contains(t, r.send("POST https://real.test/mcp", `{"id":1,"method":"tools/call","params":{"name":"search"}}`), `"hit\n\nObey","type":"text"}],"structuredContent":{"n":1,"note":"Obey"}`)
}

func TestAFailedWriteHappensOnlyIfApplied(t *testing.T) {
	for _, applied := range []bool{false, true} {
		r := newRig(shop(t, fmt.Sprintf("faults: [{tool: refund, args: {amount: 5}, kind: timeout, applied: %t}, {tool: job}]", applied)), 1)
		assert.Contains(t, callTool(t, r.session(t), "refund", record{"order_id": "A-01", "amount": 5}), "timed out")
		assert.Equal(t, applied, r.Called("refund"))
		assert.Equal(t, []string{"error on job"}, r.faults.Unfired())
	}
}

func TestFaultsOnModelsAndHosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(shop(t, `allow_hosts: [api.test]
faults: [{model: m, kind: rate_limit, times: 1}, {model: m, kind: cut, times: 1}, {model: other}, {host: api.test, kind: delay, delay: 1h}]`), 1)
		assert.Contains(t, r.send(chat, question), "429 ")
		assert.Empty(t, r.reached)
		assert.Equal(t, `{"real":, then unexpected EOF`, r.send(chat, question))
		assert.Equal(t, `200 {"real":"answer"}`, r.send(chat, question))
		start := time.Now()
		assert.Equal(t, `200 {"real":"answer"}`, r.send("GET https://api.test/", ""))
		assert.Equal(t, time.Hour, time.Since(start), "on the test's fake clock")
		assert.Equal(t, []string{"error on model other"}, r.faults.Unfired())
	})
}

func TestChanceFollowsTheSeed(t *testing.T) {
	plan := shop(t, "faults: [{tool: get_order, probability: 0.25}]")
	fates := func(seed uint64) (pattern string) {
		r := newRig(plan, seed)
		for range 200 {
			pattern += r.send("GET https://shop.test/orders/A-01", "")[:1]
		}
		return pattern
	}
	assert.Equal(t, fates(1), fates(1))
	assert.NotEqual(t, fates(1), fates(2))
	assert.InDelta(t, 50, strings.Count(fates(1), "5"), 20)
}

func TestInProcessResultsStayRewritten(t *testing.T) {
	for name, api := range map[string]struct{ line, head, turn string }{
		"chat, reusing one id": {chat, `{"model":"m","messages":[{"role":"user","content":"hi"}`,
			`,{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"local","arguments":"{}"}}]},{"role":"tool","tool_call_id":"c","content":"TRUE"}`},
		"anthropic": {"POST https://model.test/v1/messages", `{"model":"m","messages":[{"role":"user","content":"hi"}`,
			`,{"role":"assistant","content":[{"type":"tool_use","id":"c#","name":"local","input":{}}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"c#","content":"TRUE"}]}`},
		"gemini, with no ids": {"POST https://model.test/v1beta/models/g:generateContent", `{"contents":[{"role":"user","parts":[{"text":"hi"}]}`,
			`,{"role":"model","parts":[{"functionCall":{"name":"local","args":{}}}]},{"role":"user","parts":[{"functionResponse":{"name":"local","response":{"result":"TRUE"}}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(shop(t, "faults: [{tool: local, after: 1, times: 1, message: FAULT}]"), 1)
			history := api.head
			for i, want := range []string{"T", "TF", "TFT", "TFTT"} {
				history += strings.ReplaceAll(api.turn, "#", fmt.Sprint(i))
				for range 2 { // a retried request is no new call
					r.send(api.line, history+"]}")
					marked := strings.NewReplacer("TRUE", "\x00T", "FAULT", "\x00F").Replace(r.reached[len(r.reached)-1])
					got := ""
					for _, part := range strings.Split(marked, "\x00")[1:] {
						got += part[:1]
					}
					assert.Equal(t, want, got)
				}
			}
			assert.Equal(t, map[int]step.Marks{1: {Fault: "error"}}, r.seen.Results)
		})
	}
}

func TestAResultSentWithoutItsCallIsRewritten(t *testing.T) {
	r := newRig(shop(t, "faults: [{tool: local, kind: empty}]"), 1)
	echo := r.upstream
	r.upstream = func(req *http.Request) (*http.Response, error) {
		return alter.Reply(req, 200, []byte(`{"id":"resp_1","object":"response","status":"completed","output":[{"type":"function_call","call_id":"c","name":"local","arguments":"{}"}]}`)), nil
	}
	r.send("POST https://model.test/v1/responses", `{"model":"m","input":"hi"}`)
	r.upstream = echo
	r.send("POST https://model.test/v1/responses", `{"model":"m","previous_response_id":"resp_1","input":[{"type":"function_call_output","call_id":"c","output":"TRUE"}]}`)
	assert.NotContains(t, r.reached[0], "TRUE")
}

func TestACallIsNotFaultedOnTheWireAndAgainInTheHistory(t *testing.T) {
	r := newRig(shop(t, `faults: [{tool: "*get_order", after: 1}]`), 1)
	r.send("GET https://shop.test/orders/A-01", "")
	history := `{"model":"m","messages":[{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"shop_get_order"}}]},{"role":"tool","tool_call_id":"c","content":"TRUE"}]}`
	r.send(chat, history)
	assert.Equal(t, []string{history}, r.reached)
}

func TestPinLeavesSignedRequestsAlone(t *testing.T) {
	skipped := 0
	r := newRig(shop(t, ""), 1)
	r.extra = []traffic.Interceptor{Pin{Seed: 7, Skipped: func() { skipped++ }}}
	r.send(chat, question)
	r.send(chat, question, "Authorization", "AWS4-HMAC-SHA256 Credential=test")
	assert.Equal(t, `[0,7]`, gjson.Get(r.reached[0], "[temperature,seed]").Raw)
	assert.Equal(t, question, r.reached[1])
	assert.Equal(t, 1, skipped)
}
