package wire

var ollamaChat = format{
	operation:        "chat",
	provider:         "ollama",
	history:          []string{"messages"},
	streamsByDefault: true,
	message:          chatMessage,
	event:            ollamaEvent,
	sampling:         samplingAt("options.temperature", "options.seed"),
}

var ollamaGenerate = format{
	operation:        "text_completion",
	provider:         "ollama",
	history:          []string{"prompt"},
	streamsByDefault: true,
	event:            ollamaEvent,
	sampling:         ollamaChat.sampling,
}

func ollamaEvent(r *replyBuilder, _ []byte, v value) {
	for key, field := range v.Fields() {
		switch string(key) {
		case "model":
			keepFirst(&r.ResponseModel, field)
		case "message":
			chatContent(&r.content, field, false)
		case "response":
			r.text.Add(field)
		case "thinking":
			r.reasoning.Add(field)
		case "done":
			r.known, r.Complete = true, field.True()
		case "done_reason":
			r.finish(field)
		case "prompt_eval_count":
			setCount(&r.InputTokens, field)
		case "eval_count":
			setCount(&r.OutputTokens, field)
		case "error":
			r.fail(field)
		}
	}
}
