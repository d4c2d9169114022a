package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
)

var (
	anthropicRateLimit  = object{"type": "error", "error": object{"type": "rate_limit_error", "message": "Rate limit reached."}}
	anthropicThreadLost = object{"type": "error", "error": object{
		"type": "not_found_error", "message": "No such thread.", "details": object{"error_code": "thread_not_found"},
	}}
)

func anthropicBlocks(r reply) []object {
	var blocks []object
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	for _, call := range r.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": call.id, "name": call.Tool, "input": json.RawMessage(call.Arguments)})
	}
	return blocks
}

func anthropicMessage(r reply) object {
	return object{
		"id": fmt.Sprint("msg_", r.serial), "type": "message", "role": "assistant", "model": r.request.Get("model").Str,
		"content": anthropicBlocks(r), "stop_reason": r.stop("tool_use", "end_turn"),
		"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
}

func streamAnthropic(w http.ResponseWriter, r reply) {
	message := anthropicMessage(r)
	writeEvent(w, object{"type": "message_start", "message": with(message, object{
		"content": []object{}, "stop_reason": nil, "usage": object{"input_tokens": InputTokens, "output_tokens": 1},
	})})
	for i, block := range anthropicBlocks(r) {
		empty, kind, field, content := object{"text": ""}, "text_delta", "text", r.Text
		if input, isCall := block["input"].(json.RawMessage); isCall {
			empty, kind, field, content = object{"input": object{}}, "input_json_delta", "partial_json", string(input)
		}
		writeEvent(w, object{"type": "content_block_start", "index": i, "content_block": with(block, empty)})
		for _, piece := range pieces(content) {
			writeEvent(w, object{"type": "content_block_delta", "index": i, "delta": object{"type": kind, field: piece}})
		}
		writeEvent(w, object{"type": "content_block_stop", "index": i})
	}
	writeEvent(w, object{"type": "message_delta", "delta": object{"stop_reason": message["stop_reason"]}, "usage": object{"output_tokens": OutputTokens}})
	writeEvent(w, object{"type": "message_stop"})
}
