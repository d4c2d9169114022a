package scripted

import (
	"encoding/json"
	"net/http"

	"github.com/aws/smithy-go/eventstream"
)

var (
	bedrockRateLimit = object{"message": "Too many requests, please wait before trying again."}
	bedrockMetadata  = object{
		"usage":   object{"inputTokens": InputTokens, "outputTokens": OutputTokens, "totalTokens": InputTokens + OutputTokens},
		"metrics": object{"latencyMs": 1},
	}
)

func converse(r reply) object {
	var content []object
	if r.Text != "" {
		content = append(content, object{"text": r.Text})
	}
	for _, call := range r.Calls {
		content = append(content, object{"toolUse": object{"toolUseId": call.id, "name": call.Tool, "input": json.RawMessage(call.Arguments)}})
	}
	return with(bedrockMetadata, object{
		"output": object{"message": object{"role": "assistant", "content": content}}, "stopReason": r.stop("tool_use", "end_turn"),
	})
}

func streamConverse(w http.ResponseWriter, r reply) {
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	encoder := eventstream.NewEncoder()
	send := func(kind string, payload object) {
		frame := eventstream.Message{Payload: encode(payload)}
		frame.Headers.Set(":message-type", eventstream.StringValue("event"))
		frame.Headers.Set(":event-type", eventstream.StringValue(kind))
		frame.Headers.Set(":content-type", eventstream.StringValue("application/json"))
		_ = encoder.Encode(w, frame)
		_ = http.NewResponseController(w).Flush()
	}
	send("messageStart", object{"role": "assistant"})
	index := 0
	if r.Text != "" {
		for _, piece := range pieces(r.Text) {
			send("contentBlockDelta", object{"contentBlockIndex": index, "delta": object{"text": piece}})
		}
		send("contentBlockStop", object{"contentBlockIndex": index})
		index++
	}
	for i, call := range r.Calls {
		at := object{"contentBlockIndex": index + i}
		send("contentBlockStart", with(at, object{"start": object{"toolUse": object{"toolUseId": call.id, "name": call.Tool}}}))
		for _, piece := range pieces(call.Arguments) {
			send("contentBlockDelta", with(at, object{"delta": object{"toolUse": object{"input": piece}}}))
		}
		send("contentBlockStop", at)
	}
	send("messageStop", object{"stopReason": r.stop("tool_use", "end_turn")})
	send("metadata", bedrockMetadata)
}
