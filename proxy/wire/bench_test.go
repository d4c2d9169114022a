package wire_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func BenchmarkSplitRequest(b *testing.B) {
	for name, sentence := range map[string]string{
		"prose":        `The quick brown fox jumps over the lazy dog now.\n`,
		"escaped JSON": `{\"id\":\"A-1042\",\"state\":\"open\",\"n\":123}, `,
	} {
		message := `{"role":"user","content":"` + strings.Repeat(sentence, 19) + `"},`
		body := []byte(`{"messages":[` + strings.Repeat(message, 204) + `{}],"model":"m"}`)
		e := endpoint(b, chatURL)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				_, _ = e.Request(body)
			}
		})
	}
}

func BenchmarkReply(b *testing.B) {
	const n = 200
	for _, c := range []struct{ name, url, body string }{
		{"whole", chatURL, `{"id":"chatcmpl-1","model":"gpt-4o","choices":[{"index":0,"message":{"role":"assistant","content":"` + strings.Repeat("word ", n) +
			`"},"finish_reason":"stop"}],"usage":{"prompt_tokens":812,"completion_tokens":200,"total_tokens":1012,"prompt_tokens_details":{"cached_tokens":640}}}`},
		{"chat", chatURL, strings.Repeat(sse(`{"id":"chatcmpl-AbCdEfGhIjKlMnOpQrStUvWxYz012","object":"chat.completion.chunk","created":1780000000,"model":"gpt-4o-2024-08-06",`+
			`"service_tier":"default","system_fingerprint":"fp_0123456789","choices":[{"index":0,"delta":{"content":" word"},"logprobs":null,"finish_reason":null}],"usage":null}`), n)},
		{"responses", responsesURL, strings.Repeat("event: response.output_text.delta\n"+sse(`{"type":"response.output_text.delta","sequence_number":17,`+
			`"item_id":"msg_0123456789abcdef0123456789abcdef0123456789abcdef","output_index":0,"content_index":0,"delta":" word","logprobs":[]}`), n)},
		{"anthropic", anthropicURL, strings.Repeat("event: content_block_delta\n"+sse(`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" word"}}`), n)},
		{"gemini", geminiURL, strings.Repeat(`data: {"candidates": [{"content": {"parts": [{"text": " word"}],"role": "model"},"index": 0}],"usageMetadata": {"promptTokenCount": 812,`+
			`"candidatesTokenCount": 20,"totalTokenCount": 832},"modelVersion": "gemini-2.5-pro","responseId": "AbCdEfGhIjKlMnOpQrStUv"}`+"\r\n\r\n", n)},
		{"converse", converseURL, frames(slices.Repeat([]string{"contentBlockDelta", `{"contentBlockIndex":0,"delta":{"text":" word"},"p":"abcdefghijklmnop"}`}, n)...)},
		{"ollama", ollamaURL, strings.Repeat(`{"model":"llama3","created_at":"2026-01-01T00:00:00.000000Z","message":{"role":"assistant","content":" word"},"done":false}`+"\n", n)},
	} {
		e, body := endpoint(b, c.url), []byte(c.body)
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				e.Reply(http.StatusOK, nil, body)
			}
		})
	}
}
