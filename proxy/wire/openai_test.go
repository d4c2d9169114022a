package wire_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/wire"
)

func chatReplies() []replyCase {
	calls := func(entries string) string { return delta(`"tool_calls":[` + entries + `]`) }
	return []replyCase{
		{name: "cached tokens are inside OpenAI's input", url: chatURL,
			body: `{"choices":[{"message":{"content":"hi","tool_calls":[{"id":"a","function":{"name":"f","arguments":"{oops"}},{"id":"b","custom":{"name":"sql","input":"SELECT 1"}}]},"finish_reason":"stop"}],
				"usage":{"prompt_tokens":17903,"completion_tokens":9,"total_tokens":17912,"prompt_tokens_details":{"cached_tokens":17817},"completion_tokens_details":{"reasoning_tokens":4}}}`,
			want: outcome{Text: "hi", Finish: "stop", Calls: []string{`a f "{oops"`, `b sql "SELECT 1"`}, Tokens: "17903 9 17817 ? 4"}},
		{name: "interleaved calls, two in one chunk, and no usage", url: chatURL,
			body: sse(calls(`{"index":0,"id":"a","function":{"name":"f","arguments":""}},{"index":1,"id":"b","function":{"name":"g","arguments":"{\"y\""}}`),
				calls(`{"index":2,"id":"c","function":{"name":"h"}}`), calls(`{"index":0,"function":{"arguments":"{\"x\":"}}`),
				calls(`{"index":1,"function":{"arguments":":2}"}},{"index":0,"function":{"arguments":"1}"}}`), "[DONE]"),
			want: outcome{Calls: []string{`a f {"x":1}`, `b g {"y":2}`, `c h {}`}}},
		{name: "a new id starts a call although the index repeats", url: chatURL,
			body: sse(calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\":"}}`), calls(`{"index":0,"id":"b","function":{"name":"f","arguments":"{"}}`),
				calls(`{"index":0,"function":{"arguments":"}"}}`), calls(`{"index":0,"id":"a","function":{"arguments":"1}"}}`), "[DONE]"),
			want: outcome{Calls: []string{`a f {"x":1}`, `b f {}`}}},
		{name: "id and name repeated in every fragment", url: chatURL,
			body: sse(calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\":{}"}}`), calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"}"}}`),
				calls(`{"index":0,"id":"a","function":{"name":"f","arguments":""}}`), "[DONE]"),
			want: outcome{Calls: []string{`a f {"x":{}}`}}},
		{name: "whole calls without id or index", url: chatURL,
			body: sse(calls(`{"id":"","function":{"name":"f","arguments":"{\"x\":1}"}}`), calls(`{"id":"","function":{"name":"f","arguments":"{\"x\":2}"}}`), "[DONE]"),
			want: outcome{Calls: []string{`f {"x":1}`, `f {"x":2}`}}},
		{name: "legacy function call", url: chatURL,
			body: sse(delta(`"function_call":{"name":"f","arguments":""}`), delta(`"function_call":{"arguments":"{\"x\":1}"}`), "[DONE]"),
			want: outcome{Calls: []string{`f {"x":1}`}}},
		{name: "zero-filled fields", url: chatURL,
			body: sse(`{"id":"","choices":[{"index":0,"delta":{"content":"a","function_call":{"name":"","arguments":""},"tool_calls":null},"finish_reason":""}],"error":null}`),
			want: outcome{Text: "a", Cut: true}},
		{name: "a character split between chunks, and invalid UTF-8", url: chatURL,
			body: sse(delta(`"content":"\ud83d"`), delta(`"content":"\ude00 `+"\xff"+`"`), "[DONE]"), want: outcome{Text: "😀 \ufffd"}},
		{name: "only the first choice", url: chatURL,
			body: sse(`{"choices":[{"delta":{"content":"b"},"index":1}]}`, delta(`"content":"a"`), "[DONE]"), want: outcome{Text: "a"}},
		{name: "DeepSeek", url: chatURL,
			body: sse(delta(`"reasoning_content":"hm","reasoning":"hm"`), `{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_cache_hit_tokens":8}}`, "[DONE]"),
			want: outcome{Reasoning: "hm", Tokens: "9 2 8"}},
		{name: "Groq", url: chatURL,
			body: sse(delta(`"executed_tools":[{"index":0,"type":"search","arguments":"{}"}]`), delta(`"executed_tools":[{"index":0,"type":"search","output":"found"}]`),
				`{"choices":[{"delta":{},"finish_reason":"stop"}],"x_groq":{"usage":{"prompt_tokens":3,"completion_tokens":4}}}`),
			want: outcome{Finish: "stop", Tokens: "3 4", Hosted: []string{"search {} -> found"}}},
		{name: "Mistral", url: chatURL,
			body: `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"a"}]}}]}`,
			want: outcome{Text: "a", Reasoning: "hm"}},
		{name: "Perplexity", url: chatURL,
			body: sse(`{"choices":[{"message":{"content":"a"},"delta":{"content":"a"}}]}`, `{"choices":[{"message":{"content":"ab"},"delta":{"content":"b"},"finish_reason":"stop"}]}`),
			want: outcome{Text: "ab", Finish: "stop"}},
		{name: "thinking that only the total counts", url: chatURL,
			body: `{"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":45}}`, want: outcome{Tokens: "10 35 ? ? 30"}},
		{name: "error inside a chat stream", url: chatURL,
			body: sse(delta(`"reasoning_details":[{"text":"hm"}],"content":"a"`), `{"error":{"code":502,"message":"gone"},"choices":[{"delta":{},"finish_reason":"error"}]}`),
			want: outcome{Text: "a", Reasoning: "hm", Finish: "error", Error: "502: gone"}},
		{name: "error event without JSON", url: chatURL, body: "event: error\ndata: overloaded\n\n", want: outcome{Error: "error: overloaded"}},
		{name: "HTTP error", url: chatURL, status: 429, body: `{"error":{"message":"slow down","code":null}}`, want: outcome{Error: "429: slow down"}},
		{name: "gateway's page", url: chatURL, status: 502, body: "<h1>Bad</h1>", want: outcome{Error: "502: <h1>Bad</h1>"}},
		{name: "not the format", url: chatURL, body: "<html>", want: outcome{Cut: true, Undecodable: true}},
		{name: "completions", url: "http://h/v1/completions", body: `{"choices":[{"text":"a","finish_reason":"length"}]}`, want: outcome{Text: "a", Finish: "length"}},
		{name: "embeddings", url: "http://h/v1/embeddings", body: `{"data":[{"embedding":[0.1]}],"usage":{"total_tokens":7}}`, want: outcome{Tokens: "7"}},
	}
}

func responsesReplies() []replyCase {
	const (
		created   = `{"type":"response.created","response":{"id":"resp_1","status":"in_progress","output":[]}}`
		text      = `{"type":"response.output_text.delta","delta":"a"}`
		announced = `{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","id":"fc_1","call_id":"c","name":"f","arguments":""}}`
		function  = `{"type":"function_call","id":"fc_1","call_id":"c","name":"f","arguments":"{\"x\":1}"}`
		message   = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"ab"}]}`
	)
	return []replyCase{
		{name: "responses with every kind of item", url: responsesURL,
			body: `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"error":null,"output":[{"type":"reasoning","summary":[{"text":"hm"}]},
				{"type":"web_search_call","id":"w","action":{"query":"q"}},{"type":"mcp_call","id":"m","name":"t","arguments":"{}","error":"no"},
				{"type":"shell_call","call_id":"s","action":{"commands":["ls"]}},` + function + "," + message + `],
				"usage":{"input_tokens":9,"output_tokens":5,"input_tokens_details":{"cached_tokens":8},"output_tokens_details":{"reasoning_tokens":2}}}`,
			want: outcome{Text: "ab", Reasoning: "hm", Finish: "max_output_tokens", Tokens: "9 5 8 ? 2",
				Calls: []string{`s shell {"commands":["ls"]}`, `c f {"x":1}`}, Hosted: []string{`w web_search {"query":"q"} -> `, "m t {} failed no"}}},
		{name: "the last event repeats the stream", url: responsesURL,
			body: sse(created, text, announced, `{"type":"response.completed","response":{"status":"completed","output":[`+message+","+function+`]}}`),
			want: outcome{Text: "ab", Finish: "completed", Calls: []string{`c f {"x":1}`}}},
		{name: "the last event has no output", url: responsesURL,
			body: sse(created, text, `{"type":"response.output_item.done","output_index":0,"item":`+message+`}`, announced,
				`{"type":"response.output_item.done","output_index":1,"item":`+function+`}`, `{"type":"response.completed","response":{"status":"completed","output":[]}}`),
			want: outcome{Text: "ab", Finish: "completed", Calls: []string{`c f {"x":1}`}}},
		{name: "cut responses stream", url: responsesURL,
			body: sse(created, text, announced, `{"type":"response.function_call_arguments.delta","output_index":1,"delta":"{\"x"}`),
			want: outcome{Text: "a", Calls: []string{`c f "{\"x"`}, Cut: true}},
		{name: "failed response", url: responsesURL,
			body: sse(created, `{"type":"response.failed","response":{"status":"failed","error":{"code":"server_error","message":"oops"}}}`),
			want: outcome{Finish: "failed", Error: "server_error: oops"}},
		{name: "responses error event", url: responsesURL, body: sse(created, `{"type":"error","code":"rate_limit_exceeded","message":"slow"}`),
			want: outcome{Error: "rate_limit_exceeded: slow"}},
		{name: "background response", url: responsesURL, body: `{"id":"resp_1","status":"queued","output":[],"usage":null}`,
			want: outcome{Finish: "queued", Pending: true}},
		{name: "cut stream of a background response", url: responsesURL,
			body: sse(`{"type":"response.created","response":{"id":"resp_1","background":true,"status":"queued"}}`, text),
			want: outcome{Text: "a", Cut: true, Pending: true}},
	}
}

func TestSocketKeepsLanesApart(t *testing.T) {
	var s wire.Socket
	req, ok := s.Request([]byte(`{"type":"response.create","stream_id":"a","model":"m","generate":false,"previous_response_id":"resp_0","input":"hi"}`))
	require.True(t, ok)
	assert.Equal(t, wire.Request{Model: "m", Stream: true, Lane: "a", Warmup: true, PreviousResponseID: "resp_0", Messages: [][]byte{[]byte(`"hi"`)}}, req)
	_, ok = s.Request([]byte(`{"type":"response.steer"}`))
	assert.False(t, ok)

	done := map[string]outcome{}
	for _, event := range []string{
		`{"type":"response.output_text.delta","stream_id":"a","delta":"one"}`,
		`{"type":"response.output_text.delta","stream_id":"b","delta":"two"}`,
		`{"type":"error","status":400,"error":{"code":"previous_response_not_found","message":"gone"}}`,
		`{"type":"response.completed","stream_id":"a","response":{"status":"completed","usage":{"input_tokens":1,"output_tokens":2}}}`,
	} {
		if lane, reply := s.Event([]byte(event)); reply != nil {
			done[lane] = summarise(*reply)
		}
	}
	assert.Equal(t, map[string]outcome{
		"":  {Error: "400: gone"},
		"a": {Text: "one", Finish: "completed", Tokens: "1 2"},
	}, done)
	assert.Equal(t, outcome{Text: "two", Cut: true}, summarise(s.Unfinished("b")))
	assert.Equal(t, outcome{Cut: true}, summarise(s.Unfinished("a")))
}
