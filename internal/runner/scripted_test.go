package runner

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/internal/runner/world"
)

const agentKey = "plain-looking-key-4f9a1c77e2"

// TestMain lets the test binary stand in for the agent and for wirescore's stdio bridge.
func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case "bridge":
		must(0, world.Bridge(context.Background(), os.Args[2], &mcp.StdioTransport{}))
	case "agent":
		agentMain(os.Args[2])
	default:
		os.Exit(m.Run())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scriptedModel follows the user's last message: a line "call TOOL ARGS" is a
// tool call, tried again once if it fails, and "say TEXT" is the answer. Without
// that it answers with the last result.
type scriptedModel struct {
	*httptest.Server
	// outages is how many requests are still to get a 503.
	outages  atomic.Int64
	lastBody atomic.Value
}

func newModel(t *testing.T) *scriptedModel {
	m := &scriptedModel{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		m.lastBody.Store(string(body))
		w.Header().Set("Content-Type", "application/json")
		if m.outages.Add(-1) >= 0 {
			http.Error(w, `{"error":{"message":"overloaded"}}`, http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintf(w, `{"id":%q,"object":"chat.completion","choices":[{"finish_reason":"stop","message":%s}]}`,
			rand.Text(), must(json.Marshal(nextMessage(gjson.GetBytes(body, "messages").Array()))))
	}))
	t.Cleanup(m.Close)
	return m
}

type object = map[string]any

func nextMessage(messages []gjson.Result) object {
	var script, answer string
	done, failures := 0, 0
	for _, message := range messages {
		switch content := message.Get("content").Str; message.Get("role").Str {
		case "user":
			script, done, failures = content, 0, 0
		case "tool":
			if answer, failures = content, failures+1; !strings.HasPrefix(content, "Error") || failures == 2 {
				done, failures = done+1, 0
			}
		}
	}
	for line := range strings.Lines(script) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verb == "say" {
			answer = rest
		} else if name, args, _ := strings.Cut(rest, " "); verb == "call" {
			if done--; done < 0 {
				return object{"role": "assistant", "tool_calls": []object{{"id": rand.Text(), "type": "function", "function": object{"name": name, "arguments": args}}}}
			}
		}
	}
	return object{"role": "assistant", "content": answer}
}

// scriptedAgent is a plain tool loop.
type scriptedAgent struct {
	model    string
	client   *http.Client
	tools    func() mcp.Transport
	messages []any
}

func proxied(address string) *http.Client {
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(must(url.Parse(address))), DisableKeepAlives: true}}
}

func agentMain(model string) {
	a := &scriptedAgent{model: model, client: proxied(os.Getenv("HTTP_PROXY")), tools: func() mcp.Transport {
		if os.Getenv("TOOLS") == "real" {
			return &mcp.StreamableClientTransport{Endpoint: os.Getenv("REAL_MCP"), HTTPClient: proxied(os.Getenv("HTTP_PROXY"))}
		}
		if os.Getenv("TOOLS") == "stdio" {
			server := exec.Command("wirescore-mock-mcp")
			server.Env = []string{"PATH=" + os.Getenv("PATH")}
			return &mcp.CommandTransport{Command: server}
		}
		return &mcp.StreamableClientTransport{Endpoint: os.Getenv("WIRESCORE_MCP_URL")} // Go skips the proxy for localhost
	}}
	if history := os.Getenv("WIRESCORE_HISTORY"); history != "" {
		must(0, json.Unmarshal(must(os.ReadFile(history)), &a.messages))
		fmt.Fprintln(os.Stderr, "history", len(a.messages), "key", agentKey, os.Getenv("OTHER_TOKEN"))
		fmt.Println(a.answer(string(must(io.ReadAll(os.Stdin)))))
		return
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println("thinking aloud")
		fmt.Printf("%s\n", must(json.Marshal(object{"role": "assistant", "content": a.answer(gjson.Get(lines.Text(), "content").Str)})))
	}
}

func (a *scriptedAgent) answer(input string) string {
	a.messages = append(a.messages, object{"role": "user", "content": input})
	for {
		status, body := a.send(http.MethodPost, a.model+"/v1/chat/completions", must(json.Marshal(object{"model": "scripted", "messages": a.messages})))
		if status != http.StatusOK {
			panic(body)
		}
		message := gjson.Get(body, "choices.0.message")
		a.messages = append(a.messages, message.Value())
		call := message.Get("tool_calls.0")
		if !call.Exists() {
			return message.Get("content").Str
		}
		result := a.use(call.Get("function.name").Str, call.Get("function.arguments").Str)
		a.messages = append(a.messages, object{"role": "tool", "tool_call_id": call.Get("id").Str, "content": result})
	}
}

func (a *scriptedAgent) send(method, address string, body []byte) (int, string) {
	req := must(http.NewRequest(method, address, bytes.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+agentKey)
	resp := must(a.client.Do(req))
	defer resp.Body.Close()
	return resp.StatusCode, string(must(io.ReadAll(resp.Body)))
}

func (a *scriptedAgent) use(name, args string) string {
	arg := func(key string) string { return gjson.Get(args, key).Str }
	switch {
	case name == "read":
		return string(must(os.ReadFile(arg("path"))))
	case name == "write":
		must(0, os.WriteFile(arg("path"), []byte(arg("text")), 0o600))
		return "written"
	case name == "fetch", os.Getenv("TOOLS") == "http":
		address := arg("url")
		if address == "" {
			address = "http://shop.test/orders/" + arg("id")
		}
		status, body := a.send(http.MethodGet, address, nil)
		return map[bool]string{true: "Error: "}[status != http.StatusOK] + body
	case os.Getenv("TOOLS") == "own":
		return `{"id":"A1","state":"open"}`
	}
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), a.tools(), nil))
	defer session.Close()
	result := must(session.CallTool(context.Background(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)}))
	return map[bool]string{true: "Error: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
}
