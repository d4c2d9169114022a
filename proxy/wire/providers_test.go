package wire_test

import "net/http"

func otherReplies() []replyCase {
	const (
		start = `{"type":"message_start","message":{"id":"m","content":[],"usage":{"input_tokens":5,"cache_read_input_tokens":128955,"cache_creation_input_tokens":1253,"output_tokens":1}}}`
		text  = `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"a"}}`
	)
	parts := func(list string) string { return `{"candidates":[{"content":{"parts":[` + list + `]}}]}` }
	return []replyCase{
		{name: "Anthropic's cache counts add up, once", url: anthropicURL,
			body: sse(start, text, `{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"t","name":"f","input":{}}}`,
				`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"u","name":"g","input":{}}}`,
				`{"type":"content_block_delta","index":1,"delta":{"partial_json":"{\"x\":1}"}}`, `{"type":"content_block_delta","index":2,"delta":{"partial_json":""}}`,
				`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":5,"cache_read_input_tokens":null,"output_tokens":40}}`, `{"type":"message_stop"}`),
			want: outcome{Text: "a", Finish: "tool_use", Calls: []string{`t f {"x":1}`, "u g {}"}, Tokens: "130213 40 128955 1253"}},
		{name: "a cut stream keeps its counts", url: anthropicURL, body: sse(start, text) + `data: {"type":"message_st`,
			want: outcome{Text: "a", Tokens: "130213 1 128955 1253", Cut: true}},
		{name: "Anthropic overloaded mid-stream", url: anthropicURL, body: sse(text, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`),
			want: outcome{Text: "a", Error: "overloaded_error: Overloaded"}},
		{name: "Anthropic's own tools and an advisor", url: anthropicURL,
			body: `{"type":"message","content":[{"type":"thinking","thinking":"hm"},{"type":"server_tool_use","id":"s","name":"web_search","input":{}},
				{"type":"web_search_tool_result","tool_use_id":"s","content":[{"type":"web_search_result","title":"T","url":"u","encrypted_content":"zz"}]}],
				"usage":{"input_tokens":10,"output_tokens":2,"iterations":[{"type":"message","input_tokens":10,"output_tokens":2},{"type":"advisor_message","input_tokens":100,"output_tokens":20}]}}`,
			want: outcome{Reasoning: "hm", Hosted: []string{"s web_search {} -> T u"}, Tokens: "110 22"}},
		{name: "Gemini's JSON array with integer enums", url: geminiURL,
			body: "[" + parts(`{"text":"hm","thought":true},{"text":"a"}`) + ",\r\n" + `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f"}}]},"finishReason":1}],
				"usageMetadata":{"promptTokenCount":9,"cachedContentTokenCount":4,"candidatesTokenCount":2,"thoughtsTokenCount":3}}]`,
			want: outcome{Text: "a", Reasoning: "hm", Finish: "STOP", Calls: []string{"f {}"}, Tokens: "9 5 4 ? 3"}},
		{name: "Gemini's array, cut", url: geminiURL, body: "[" + parts(`{"text":"a"}`) + ",", want: outcome{Text: "a", Cut: true}},
		{name: "Gemini's array with an error", url: geminiURL, body: "[" + parts(`{"text":"a"}`) + `,{"error":{"code":503,"message":"busy","status":"UNAVAILABLE"}}]`,
			want: outcome{Text: "a", Error: "503: busy"}},
		{name: "Gemini's error after its events", url: geminiURL, body: sse(parts(`{"text":"a"}`)) + "{\n \"error\": {\n  \"code\": 500,\n  \"message\": \"oops\"\n }\n}\n",
			want: outcome{Text: "a", Error: "500: oops"}},
		{name: "blocked prompt", url: geminiURL, body: sse(`{"promptFeedback":{"blockReason":"SAFETY"}}`), want: outcome{Finish: "SAFETY", Error: ": the prompt was blocked"}},
		{name: "Gemini runs code", url: geminiURL,
			body: parts(`{"executableCode":{"code":"1/0"}},{"codeExecutionResult":{"outcome":"OUTCOME_FAILED","output":"no"}}`),
			want: outcome{Hosted: []string{`code_execution {"code":"1/0"} failed no`}}},
		{name: "Vertex splits arguments", url: vertexURL,
			body: sse(parts(`{"functionCall":{"name":"f","willContinue":true}}`),
				parts(`{"functionCall":{"partialArgs":[{"jsonPath":"$.to[0].city","stringValue":"Os","willContinue":true}],"willContinue":true}}`),
				parts(`{"functionCall":{"partialArgs":[{"jsonPath":"$.to[0].city","stringValue":"lo"},{"jsonPath":"$['a.b']","numberValue":2},{"jsonPath":"$.n","nullValue":null}],"willContinue":true}}`),
				parts(`{"functionCall":{}},{"functionCall":{"name":"g","args":{"x":1}}}`), `{"candidates":[{"finishReason":9}]}`),
			want: outcome{Finish: "MALFORMED_FUNCTION_CALL", Calls: []string{`f {"to":[{"city":"Oslo"}],"a.b":2,"n":null}`, `g {"x":1}`}}},
		{name: "Converse stream", url: converseURL,
			body: frames("messageStart", `{}`, "contentBlockDelta", `{"delta":{"reasoningContent":{"text":"hm"}}}`, "contentBlockDelta", `{"delta":{"text":"a"}}`,
				"contentBlockStart", `{"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"t","name":"f"}}}`,
				"contentBlockDelta", `{"contentBlockIndex":2,"delta":{"toolUse":{"input":"{\"x\":1}"}}}`, "messageStop", `{"stopReason":"tool_use"}`,
				"metadata", `{"usage":{"inputTokens":1,"outputTokens":2,"cacheReadInputTokens":10,"cacheWriteInputTokens":100}}`),
			want: outcome{Text: "a", Reasoning: "hm", Finish: "tool_use", Calls: []string{`t f {"x":1}`}, Tokens: "111 2 10 100"}},
		{name: "Converse exception", url: converseURL, body: frames("contentBlockDelta", `{"delta":{"text":"a"}}`, "throttlingException", `{"message":"slow"}`),
			want: outcome{Text: "a", Error: "throttlingException: slow"}},
		{name: "Invoke prefers the model's counts", url: invokeURL,
			body: frames("chunk", start, "chunk", text, "chunk", `{"type":"message_stop","amazon-bedrock-invocationMetrics":{"inputTokenCount":7,"outputTokenCount":7}}`),
			want: outcome{Text: "a", Tokens: "130213 1 128955 1253"}},
		{name: "Invoke streams Nova", url: invokeURL,
			body: frames("chunk", `{"contentBlockDelta":{"delta":{"text":"a"}}}`, "chunk", `{"messageStop":{"stopReason":"end_turn"}}`, "chunk", `{"metadata":{"usage":{"inputTokens":1,"outputTokens":2}}}`),
			want: outcome{Text: "a", Finish: "end_turn", Tokens: "1 2"}},
		{name: "Invoke counts in headers", url: invokeURL, body: `{"outputs":[{"text":"a","stop_reason":"stop"}]}`,
			header: http.Header{"X-Amzn-Bedrock-Input-Token-Count": {"3"}, "X-Amzn-Bedrock-Output-Token-Count": {"4"}},
			want:   outcome{Text: "a", Finish: "stop", Tokens: "3 4"}},
		{name: "Ollama streams a call", url: ollamaURL,
			body: `{"message":{"thinking":"hm"},"done":false}` + "\n" + `{"message":{"tool_calls":[{"function":{"name":"f","arguments":{"x":1}}}]},"done":false}` + "\n" +
				`{"message":{"tool_calls":[{"function":{"name":"f","arguments":{"x":2}}}]},"done":true,"done_reason":"stop","eval_count":4}` + "\n",
			want: outcome{Reasoning: "hm", Finish: "stop", Calls: []string{`f {"x":1}`, `f {"x":2}`}, Tokens: "? 4"}},
		{name: "Ollama, cut after one line", url: ollamaURL, body: `{"message":{"content":"a"},"done":false}`, want: outcome{Text: "a", Cut: true}},
		{name: "Ollama fails mid-stream", url: ollamaURL, body: `{"message":{"content":"a"},"done":false}` + "\n" + `{"error":"out of memory"}`,
			want: outcome{Text: "a", Error: "error: out of memory"}},
	}
}
