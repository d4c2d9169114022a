package scripted

import (
	"fmt"
	"net/http"
)

var (
	openAIRateLimit = object{"error": object{"message": "Rate limit reached.", "type": "requests", "code": "rate_limit_exceeded"}}
	chatUsage       = object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
)

func chatEnvelope(r reply, kind string, choices ...object) object {
	return object{
		"id": fmt.Sprint("chatcmpl-", r.serial), "object": kind, "created": 1, "model": r.request.Get("model").Str,
		"choices": append([]object{}, choices...),
	}
}

func chatCompletion(r reply) object {
	message := object{"role": "assistant", "content": nil}
	if r.Text != "" {
		message["content"] = r.Text
	}
	var calls []object
	for _, call := range r.Calls {
		calls = append(calls, object{"id": call.id, "type": "function", "function": object{"name": call.Tool, "arguments": call.Arguments}})
		message["tool_calls"] = calls
	}
	completion := chatEnvelope(r, "chat.completion", object{"index": 0, "message": message, "finish_reason": r.stop("tool_calls", "stop")})
	completion["usage"] = chatUsage
	return completion
}

func streamChat(w http.ResponseWriter, r reply) {
	const kind = "chat.completion.chunk"
	send := func(delta object, finish any) {
		writeEvent(w, chatEnvelope(r, kind, object{"index": 0, "delta": delta, "finish_reason": finish}))
	}
	send(object{"role": "assistant"}, nil)
	for _, piece := range pieces(r.Text) {
		send(object{"content": piece}, nil)
	}
	for i, call := range r.Calls {
		send(object{"tool_calls": []object{{"index": i, "id": call.id, "type": "function", "function": object{"name": call.Tool, "arguments": ""}}}}, nil)
		for _, piece := range pieces(call.Arguments) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	send(object{}, r.stop("tool_calls", "stop"))
	if r.request.Get("stream_options.include_usage").Bool() {
		last := chatEnvelope(r, kind)
		last["usage"] = chatUsage
		writeEvent(w, last)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
