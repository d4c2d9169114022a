package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
)

var geminiRateLimit = object{"error": object{"code": http.StatusTooManyRequests, "message": "Quota exceeded.", "status": "RESOURCE_EXHAUSTED"}}

func geminiCandidate(parts []object) object {
	return object{"index": 0, "content": object{"role": "model", "parts": parts}}
}

// geminiContent gives calls no ids, which the API leaves optional.
func geminiContent(r reply) object {
	var parts []object
	if r.Text != "" {
		parts = append(parts, object{"text": r.Text})
	}
	for _, call := range r.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Tool, "args": json.RawMessage(call.Arguments)}})
	}
	return object{
		"responseId": fmt.Sprint("gemini-", r.serial),
		"candidates": []object{with(geminiCandidate(parts), object{"finishReason": "STOP"})},
		"usageMetadata": object{
			"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens,
		},
	}
}

func streamGemini(w http.ResponseWriter, r reply) {
	text := pieces(r.Text)
	for ; len(text) > 1; text = text[1:] {
		writeEvent(w, object{"candidates": []object{geminiCandidate([]object{{"text": text[0]}})}})
		r.Text = text[1]
	}
	writeEvent(w, geminiContent(r))
}
