package wire_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

func TestRecognise(t *testing.T) {
	for request, want := range map[string]string{
		"POST https://x.openai.azure.com/openai/deployments/d/chat/completions?api-version=1":          "chat azure.ai.openai d",
		"POST https://api.groq.com/openai/v1/chat/completions/":                                        "chat groq",
		"POST https://gateway.test/v1/projects/p/locations/l/publishers/anthropic/models/c:rawPredict": "chat gcp.vertex_ai c",
		"POST " + geminiURL: "generate_content gcp.gemini gemini-2.5-pro",
		"POST http://localhost/model/arn%3Aaws%3Abedrock%3A%3A1%3Aprofile%2Fp/converse": "chat aws.bedrock arn:aws:bedrock::1:profile/p",
		"POST http://localhost/api/generate":                                            "text_completion ollama",
		"GET " + responsesURL:                                                           "chat openai socket",
		"GET " + responsesURL + "/resp_1?stream=true":                                   "chat openai resp_1",
		"POST " + responsesURL + "/resp_1/cancel":                                       "chat openai resp_1",
		"DELETE " + responsesURL + "/resp_1":                                            "",
		"GET " + responsesURL + "/resp_1/input_items":                                   "",
		"POST " + responsesURL + "/input_tokens":                                        "",
		"GET " + chatURL:                                                                "",
		"POST https://api.anthropic.com/v1/messages/count_tokens":                       "",
		"POST https://g.test/v1/publishers/anthropic/models/count-tokens:rawPredict":    "",
		"POST https://mcp.test/messages?sessionId=1":                                    "",
		"POST https://tools.test/weather/invoke":                                        "",
	} {
		method, address, _ := strings.Cut(request, " ")
		u, err := url.Parse(address)
		require.NoError(t, err)
		e, ok := wire.Recognise(method, u)
		if assert.Equal(t, want != "", ok, request) && ok {
			got := e.Operation + " " + e.Provider + " " + e.Model + e.Fetch + map[bool]string{true: "socket"}[e.Socket]
			assert.Equal(t, want, strings.TrimSpace(got), request)
		}
	}
}

// conversations say the same in each format: a question with a picture, a call and its result.
var conversations = []struct {
	url, body string
	// temperature and seed are where the format has them.
	temperature, seed string
	hasErrorFlag      bool
}{
	{chatURL, `{"messages":[{"role":"developer","content":"Be brief."},{"role":"user","content":[{"type":"text","text":"What?"},{"type":"image_url","image_url":{"url":"data:x"}}]},
		{"role":"assistant","content":null,"tool_calls":[{"id":"c","function":{"name":"f","arguments":"{\"x\":1}"}}]},{"role":"tool","tool_call_id":"c","content":"42"}],
		"model":"m","tools":[{"type":"function","function":{"name":"f","description":"d","parameters":{"type":"object"}}}]}`, "temperature", "seed", false},
	{responsesURL, `{"model":"m","instructions":"Be brief.","input":[{"role":"user","content":[{"type":"input_text","text":"What?"},{"type":"input_image","image_url":"x"}]},
		{"type":"compaction_trigger"},{"type":"function_call","id":"fc","call_id":"c","name":"f","arguments":"{\"x\":1}"},{"type":"function_call_output","call_id":"c","output":[{"type":"input_text","text":"42"}]}],
		"tools":[{"type":"web_search"},{"type":"function","name":"f","description":"d","parameters":{"type":"object"}}]}`, "temperature", "", false},
	{anthropicURL, anthropicConversation, "temperature", "", true},
	{invokeURL, anthropicConversation, "temperature", "", true},
	{geminiURL, `{"system_instruction":{"parts":[{"text":"Be brief."}]},"generation_config":{},"contents":[{"parts":[{"text":"What?"},{"inline_data":{"mime_type":"image/png","data":"x"}}]},
		{"role":"model","parts":[{"function_call":{"id":"c","name":"f","args":{"x":1}}}]},{"role":"user","parts":[{"function_response":{"id":"c","response":{"result":"42"}}}]}],
		"tools":[{"function_declarations":[{"name":"f","description":"d","parameters":{"type":"object"}}]}],"toolConfig":{}}`,
		"generation_config.temperature", "generation_config.seed", true},
	{converseURL, converseConversation, "inferenceConfig.temperature", "", true},
	{invokeURL, converseConversation, "inferenceConfig.temperature", "", true},
	{ollamaURL, `{"model":"m","messages":[{"role":"system","content":"Be brief."},{"images":["x"],"role":"user","content":"What?"},
		{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"f","arguments":{"x":1}}}]},{"role":"tool","tool_call_id":"c","content":"42"}],
		"tools":[{"function":{"name":"f","description":"d","parameters":{"type":"object"}}}]}`, "options.temperature", "options.seed", false},
}

const (
	anthropicConversation = `{"model":"m","system":[{"type":"text","text":"Be brief.","cache_control":{"type":"ephemeral"}}],"messages":[
		{"role":"user","content":[{"type":"text","text":"What?"},{"type":"image","source":{}}]},{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"f","input":{"x":1}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"42"}]}]}],"tools":[{"name":"f","description":"d","input_schema":{"type":"object"}}]}`
	converseConversation = `{"system":[{"text":"Be brief."},{"cachePoint":{"type":"default"}}],"messages":[{"role":"user","content":[{"text":"What?"},{"image":{}}]},
		{"role":"assistant","content":[{"toolUse":{"toolUseId":"c","name":"f","input":{"x":1}}}]},{"role":"user","content":[{"toolResult":{"toolUseId":"c","content":[{"json":42}]}}]}],
		"toolConfig":{"tools":[{"toolSpec":{"name":"f","description":"d","inputSchema":{"json":{"type":"object"}}}}]}}`
)

func history(t *testing.T, e wire.Endpoint, body []byte) (messages []step.Message) {
	t.Helper()
	req, err := e.Request(body)
	require.NoError(t, err)
	if system := wire.SystemText(req.System); system != "" {
		messages = append(messages, step.Message{Role: step.RoleSystem, Text: system})
	}
	for _, raw := range req.Messages {
		if m := e.Message(raw); m.Role != "" {
			messages = append(messages, m)
		}
	}
	return messages
}

func TestEveryFormatGivesTheSameConversation(t *testing.T) {
	for _, c := range conversations {
		e := endpoint(t, c.url)
		assert.Equal(t, []step.Message{
			{Role: step.RoleSystem, Text: "Be brief."},
			{Role: step.RoleUser, Text: "What?\n[image]"},
			{Role: step.RoleAssistant, ToolCalls: []step.ToolCall{call("c", "f", `{"x":1}`)}},
			{Role: step.RoleTool, ToolResults: []step.ToolResult{{CallID: "c", Content: "42"}}},
		}, history(t, e, []byte(c.body)), c.url)

		req, _ := e.Request([]byte(c.body))
		assert.NotEmpty(t, req.Model, c.url)
		assert.Equal(t, []step.ToolDefinition{{Name: "f", Description: "d", InputSchema: []byte(`{"type":"object"}`)}}, wire.ToolDefinitions(req.Tools), c.url)
	}
}

func TestAnItemReferenceIsTheModelsOwn(t *testing.T) {
	message := endpoint(t, responsesURL).Message([]byte(`{"type":"item_reference","id":"msg_1"}`))
	assert.Equal(t, step.Message{Role: step.RoleAssistant}, message)
}

func TestRewriteToolResults(t *testing.T) {
	for _, c := range conversations {
		e, body := endpoint(t, c.url), []byte(c.body)
		want := history(t, e, body)
		want[3].ToolResults[0].Content, want[3].ToolResults[0].Failed = "no \"luck\"\n", c.hasErrorFlag

		rewritten := e.RewriteToolResults(body, func(position int, r step.ToolResult) (step.ToolResult, bool) {
			return step.ToolResult{Content: "no \"luck\"\n", Failed: true}, position == 0 && r.Content == "42"
		})
		assert.True(t, json.Valid(rewritten), c.url)
		assert.Equal(t, want, history(t, e, rewritten), c.url)
		assert.Equal(t, c.body, string(body), "the original is left alone")
		assert.Equal(t, c.body, string(e.RewriteToolResults(body, func(_ int, r step.ToolResult) (step.ToolResult, bool) { return r, false })))
	}
}

func TestRewriteChangesOnlyTheChosenResult(t *testing.T) {
	const body = ` {"messages": [ {"role":"user","content":[{"type":"tool_result","content":"a"} , {"type":"tool_result","content":"b"}]} ] }`
	got := endpoint(t, anthropicURL).RewriteToolResults([]byte(body), func(position int, _ step.ToolResult) (step.ToolResult, bool) {
		return step.ToolResult{Content: "c"}, position == 1
	})
	assert.Equal(t, strings.Replace(body, `"b"`, `"c"`, 1), string(got))
}

func TestPinSampling(t *testing.T) {
	for _, c := range conversations {
		pinned := endpoint(t, c.url).PinSampling([]byte(c.body), new(0.5), new(int64(7)))
		assert.Equal(t, "0.5", gjson.GetBytes(pinned, c.temperature).Raw, c.url)
		if c.seed == "" {
			assert.NotContains(t, string(pinned), "seed", c.url)
		} else {
			assert.Equal(t, "7", gjson.GetBytes(pinned, c.seed).Raw, c.url)
		}
	}
	mistral := endpoint(t, "https://api.mistral.ai/v1/chat/completions")
	assert.JSONEq(t, `{"model":"m","random_seed":7}`, string(mistral.PinSampling([]byte(`{"model":"m"}`), nil, new(int64(7)))))

	const thinking = `{"model":"m","thinking":{"type":"enabled"}}`
	assert.JSONEq(t, thinking, string(endpoint(t, anthropicURL).PinSampling([]byte(thinking), new(0.0), nil)))
}

func TestRequestOptionsAndErrors(t *testing.T) {
	for _, c := range []struct {
		url, body string
		want      wire.Request
		err       error
	}{
		{responsesURL, `{"conversation":{"id":"conv_1"},"stream":true}`, wire.Request{ConversationID: "conv_1", Stream: true}, nil},
		{ollamaURL, `{"model":"m"}`, wire.Request{Model: "m", Stream: true}, nil},
		{ollamaURL, `{"model":"m","stream":false}`, wire.Request{Model: "m"}, nil},
		{responsesURL, `{"survey":1}`, wire.Request{}, wire.ErrNotModelCall},
		{chatURL, `{"model":"m","messages":[{},{"role":"us`, wire.Request{Model: "m", Messages: [][]byte{[]byte("{}")}}, wire.ErrMalformed},
		{chatURL, `{"model":"m"`, wire.Request{Model: "m"}, wire.ErrMalformed},
		{chatURL, `model=m`, wire.Request{}, wire.ErrMalformed},
	} {
		got, err := endpoint(t, c.url).Request([]byte(c.body))
		assert.ErrorIs(t, err, c.err, c.body)
		assert.Equal(t, c.want, got, c.body)
	}
}

func TestDataInAToolResultIsNotMistakenForBlocks(t *testing.T) {
	for _, data := range []string{`[{"type":"file","name":"a.txt"}]`, `{"text":"hi","from":"bot"}`, `[1,2]`, `[]`, `["a","b"]`} {
		m := wire.OpenAIChat().Message([]byte(`{"role":"tool","content":` + data + `}`))
		assert.Equal(t, data, m.ToolResults[0].Content)
	}
}

func FuzzRequest(f *testing.F) {
	for _, c := range conversations {
		f.Add([]byte(c.body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, address := range allURLs {
			e := endpoint(t, address)
			req, _ := e.Request(body)
			decoded := []any{wire.SystemText(req.System), wire.ToolDefinitions(req.Tools)}
			for _, raw := range req.Messages {
				decoded = append(decoded, e.Message(raw))
			}
			_, err := json.Marshal(decoded)
			require.NoError(t, err)
			changed := e.RewriteToolResults(body, func(int, step.ToolResult) (step.ToolResult, bool) { return step.ToolResult{Failed: true}, true })
			changed = e.PinSampling(changed, new(0.0), new(int64(1)))
			require.True(t, json.Valid(changed) || !json.Valid(body), "%s", changed)
		}
	})
}
