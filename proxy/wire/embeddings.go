package wire

// embeddings covers OpenAI's API and Gemini's and Ollama's. The texts are no
// conversation and the vectors no answer, so only the counts are kept.
var embeddings = format{operation: "embeddings", provider: "openai", event: embeddingsEvent}

func embeddingsEvent(r *replyBuilder, _ []byte, v value) {
	for key, field := range v.Fields() {
		switch string(key) {
		case "data", "embedding", "embeddings":
			r.known = true
		case "id":
			r.ResponseID = field.String()
		case "model":
			r.ResponseModel = field.String()
		case "usage":
			setCount(&r.InputTokens, field.Get("total_tokens"))
			setCount(&r.InputTokens, field.Get("prompt_tokens"))
		case "usageMetadata":
			setCount(&r.InputTokens, field.Get("promptTokenCount"))
		case "prompt_eval_count":
			setCount(&r.InputTokens, field)
		case "error":
			r.fail(field)
		}
	}
}
