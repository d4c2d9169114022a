package stitch_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

func rpc(id int, method string, params object) object {
	return object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}
}

func rpcResult(id int, result object) object {
	return object{"jsonrpc": "2.0", "id": id, "result": result}
}

func toolCall(name string, arguments object) object {
	return rpc(1, "tools/call", object{"name": name, "arguments": arguments})
}

func toolResult(text string) object {
	return rpcResult(1, object{"content": []object{{"type": "text", "text": text}}})
}

func (r *rig) listTools() {
	tools := []object{{"name": "getTicket", "annotations": object{"readOnlyHint": true}}}
	r.post(mcpURL, rpc(1, "tools/list", nil), rpcResult(1, object{"tools": tools}))
}

func TestAnMCPCallJoinsTheRunThatAskedForIt(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.listTools()
	first, second := calls("a", "desk_get_ticket", `{"id": 1}`), calls("b", "mcp__desk__getTicket", `{"id": "2"}`)
	r.chat(user("One"), first)
	r.chat(user("Two"), second)
	r.post(mcpURL, toolCall("getTicket", object{"id": 2, "verbose": false}), toolResult("two"))
	r.post(mcpURL, toolCall("getTicket", object{"id": 1}), toolResult("one"))
	r.chat(user("One"), first, result("a", "one"), says("Done"))

	runs := r.expect("llm desk_get_ticket mcp:getTicket llm", "llm mcp:getTicket")
	observed := runs[0].Steps[2]
	assert.Equal(t, []string{"a", "desk_get_ticket", "one"}, []string{observed.CallID, observed.CalledAs, observed.Result})
	assert.Equal(t, "two", runs[1].Steps[1].Result)
	require.Len(t, runs[1].Tools, 1)
	assert.Equal(t, step.EffectRead, runs[1].Tools[0].Effect)
}

func TestANameThatWasCutIsMatchedByItsArguments(t *testing.T) {
	const cut = "usr_local_bin_wirescore_mcp_python_home_me_servers_desk_4f496311"
	r := newRig(t, stitch.Config{})
	r.chat(user("One"), calls("a", cut, `{"id":1}`))
	r.post(mcpURL, toolCall("getTicket", object{"id": 1}), toolResult("one"))
	assert.Equal(t, cut, r.expect("llm mcp:getTicket")[0].Steps[1].CalledAs)
}

func TestMCPWithoutAModel(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.post(mcpURL, rpc(1, "initialize", nil), rpcResult(1, object{"protocolVersion": "2025-06-18"}))
	r.listTools()
	assert.Zero(t, r.Stats().OpenRuns, "a session alone is no run")

	r.post(mcpURL, toolCall("a", nil), toolResult("fine"))
	r.answer(r.send(http.MethodPost, mcpURL, toolCall("b", nil)), http.StatusServiceUnavailable, "down")
	r.send(http.MethodPost, mcpURL, toolCall("c", nil)).End(errors.New("connection refused"), r.tick())
	r.done.Fault = "error"
	r.post(mcpURL, toolCall("d", nil), rpcResult(1, object{"isError": true}))
	r.send(http.MethodPost, mcpURL, toolCall("e", nil)).End(traffic.ErrClientGone, r.tick())
	r.wait(time.Hour)
	assert.Zero(t, r.Stats().OpenRuns, "a call that the client gave up on is not in flight")
	steps := r.expect("mcp:a mcp:b! mcp:c! mcp:d! mcp:e?")[0].Steps
	assert.Equal(t, []string{"", "error", "error"}, []string{steps[2].Fault, steps[3].Fault, steps[4].Fault})
}

func TestStdioCallsFromACodeAction(t *testing.T) {
	r := newRig(t, stitch.Config{})
	server := r.send(http.MethodPost, "stdio://desk", nil)
	r.chat(system(codePrompt), user("Go"), says("<code>for c in cities: weather(c)"))
	server.Message(true, encode(toolCall("weather", object{"city": "Oslo"})), r.tick())
	server.Message(false, encode(toolResult("sunny")), r.tick())
	server.Message(true, encode(toolCall("weather", object{"city": "Rome"})), r.tick())
	server.End(nil, r.tick())
	assert.Equal(t, "pipe", r.expect("llm python_interpreter? mcp:weather mcp:weather?")[0].Steps[2].MCP.Transport)
}

func TestPlainRequestsGoUnderTheirToolStep(t *testing.T) {
	r := newRig(t, stitch.Config{})
	get := func(address string) { r.answer(r.send(http.MethodGet, address, nil), http.StatusOK, "a private page") }
	get("https://shop.test/no-run-yet")
	r.Open("run", step.Labels{})
	r.identity.Run = "run"
	get("https://shop.test/start")
	both := calls("a", "order", `{"id":"A1"}`, "b", "order", `{"id":"B2"}`)
	r.chat(user("Go"), both)
	get("https://shop.test/orders/B2")
	r.done.Refused = true
	r.answer(r.ask(user("A forbidden model")), http.StatusForbidden, "")
	r.done.Refused = false
	r.chat(user("Go"), both, result("a", "open"), result("b", "open"), says("Done"))

	run := r.expect("llm order order llm")[0]
	require.Len(t, run.HTTPCalls, 1)
	assert.Equal(t, "https://shop.test/start", run.HTTPCalls[0].URL)
	assert.True(t, run.Steps[1].HTTPCalls[0].Refused)
	assert.Equal(t, "https://shop.test/orders/B2", run.Steps[2].HTTPCalls[0].URL)
	assert.Len(t, r.Spans.Ended(), 4+3+1)
	assert.NotContains(t, r.exported(), "private")
}

func TestAPlainRequestIsNotGuessedAt(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.chat(user("One"), calls("a", "order", "{}"))
	r.chat(user("Two"), calls("b", "order", "{}"))
	r.answer(r.send(http.MethodGet, "https://shop.test/orders", nil), http.StatusOK, "")
	r.expect("llm order?", "llm order?")
	assert.NotContains(t, r.exported(), "shop.test")
}

func TestRoutes(t *testing.T) {
	r := newRig(t, stitch.Config{Routes: []stitch.Route{
		{Method: "post", Host: "*.shop.test", Path: "/orders/{id}/cancel", Tool: "cancel", Effect: step.EffectDestructive},
		{Host: "files.test", Path: "/*", Tool: "fetch"},
	}})
	r.chat(user("Go"), calls("a", "cancel", `{"id":"A1"}`))
	r.answer(r.send(http.MethodPost, "https://api.shop.test/orders/A1/cancel?notify=no", object{"why": 1}), http.StatusConflict, "shipped")
	r.post("https://api.shop.test/orders/A1/cancel/more", "{}", "{}")
	r.answer(r.send(http.MethodGet, "https://files.test/a/b.png", nil), http.StatusOK, "\xff\xfe")
	r.done.Call = &step.ToolCall{Name: "mocked"}
	r.post("https://mock.test/", "{}", "fine")

	runs := r.expect("llm http:cancel! http:fetch http:mocked")
	s := runs[0].Steps[1]
	assert.JSONEq(t, `{"id":"A1","notify":"no","why":1}`, string(s.Arguments))
	assert.Equal(t, []string{"a", "shipped", "409"}, []string{s.CallID, s.Result, s.ErrorType})
	assert.Equal(t, []step.ToolDefinition{{Name: "cancel", Effect: step.EffectDestructive}}, runs[0].Tools)
	assert.Equal(t, "[2 bytes that are not text]", runs[0].Steps[2].Result)
}
