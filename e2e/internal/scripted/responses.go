package scripted

import (
	"fmt"
	"maps"
	"net/http"

	"github.com/coder/websocket"
)

func responseItems(r reply) []object {
	var items []object
	if r.Text != "" {
		items = append(items, object{
			"type": "message", "id": fmt.Sprint("msg_", r.serial), "role": "assistant", "status": "completed",
			"content": []object{outputText(r.Text)},
		})
	}
	for _, call := range r.Calls {
		items = append(items, object{
			"type": "function_call", "id": "fc_" + call.id, "call_id": call.id, "status": "completed",
			"name": call.Tool, "arguments": call.Arguments,
		})
	}
	return items
}

func outputText(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []object{}}
}

func response(r reply) object {
	return object{
		"id": fmt.Sprint("resp_", r.serial), "object": "response", "created_at": 1, "status": "completed",
		"model": r.request.Get("model").Str, "previous_response_id": r.request.Get("previous_response_id").Value(),
		"output": responseItems(r), "parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
		"usage": object{
			"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens,
			"input_tokens_details":  object{"cached_tokens": 0, "cache_write_tokens": 0},
			"output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
}

func with(base, changes object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	return changed
}

func responseEvents(r reply) []object {
	var events []object
	add := func(kind string, fields object) {
		events = append(events, with(fields, object{"type": "response." + kind, "sequence_number": len(events)}))
	}
	add("created", object{"response": with(response(r), object{"status": "in_progress", "output": []object{}, "usage": nil})})
	for i, item := range responseItems(r) {
		at := object{"output_index": i, "item_id": item["id"]}
		if arguments, isCall := item["arguments"].(string); isCall {
			add("output_item.added", object{"output_index": i, "item": with(item, object{"status": "in_progress", "arguments": ""})})
			for _, piece := range pieces(arguments) {
				add("function_call_arguments.delta", with(at, object{"delta": piece}))
			}
			add("function_call_arguments.done", with(at, object{"arguments": arguments, "name": item["name"]}))
		} else {
			at["content_index"] = 0
			add("output_item.added", object{"output_index": i, "item": with(item, object{"status": "in_progress", "content": []object{}})})
			add("content_part.added", with(at, object{"part": outputText("")}))
			for _, piece := range pieces(r.Text) {
				add("output_text.delta", with(at, object{"delta": piece, "logprobs": []object{}}))
			}
			add("output_text.done", with(at, object{"text": r.Text, "logprobs": []object{}}))
			add("content_part.done", with(at, object{"part": outputText(r.Text)}))
		}
		add("output_item.done", object{"output_index": i, "item": item})
	}
	add("completed", object{"response": response(r)})
	return events
}

func streamResponse(w http.ResponseWriter, r reply) {
	for _, event := range responseEvents(r) {
		writeEvent(w, event)
	}
}

// serveSocket answers each response.create message until the client leaves or the script ends.
func (m *Model) serveSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{CompressionMode: websocket.CompressionContextTakeover})
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	for {
		_, message, err := socket.Read(r.Context())
		if err != nil {
			return
		}
		next, err := m.next(message)
		if err != nil {
			return
		}
		events := responseEvents(next)
		if next.RateLimited {
			events = []object{with(openAIRateLimit, object{"type": "error", "status": http.StatusTooManyRequests})}
		}
		for _, event := range events {
			if socket.Write(r.Context(), websocket.MessageText, encode(event)) != nil {
				return
			}
		}
	}
}
