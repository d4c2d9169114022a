package wire

import (
	"net/http"

	"github.com/wirescore/wirescore/step"
)

// vendorBody is Bedrock's Invoke and Vertex's rawPredict, which carry the model
// vendor's own format. A model's id may be an opaque profile, so shape decides.
var vendorBody = format{
	operation: "chat",
	provider:  "aws.bedrock",
	history:   []string{"messages", "chat_history", "message", "prompt", "inputText"},
	message:   vendorMessage,
	event:     vendorEvent,
	sampling:  vendorSampling,
}

func vendorSampling(body value) (temperature, seed string) {
	switch {
	case body.Any("anthropic_version").Exists():
		return anthropicSampling(body)
	case body.Any("schemaVersion", "inferenceConfig").Exists(), untypedBlocks(body.Get("messages").First()):
		return converseSampling(body)
	case body.Get("textGenerationConfig").Exists():
		return "textGenerationConfig.temperature", ""
	case body.Any("messages", "message", "prompt").Exists():
		return "temperature", ""
	}
	return "", ""
}

// untypedBlocks reports whether a message has Nova's blocks, which are those of Converse.
func untypedBlocks(message value) bool {
	first := message.Get("content").First()
	return first.IsObject() && !first.Get("type").Exists()
}

func vendorMessage(m *messageBuilder, v value) {
	switch {
	case v.Get("role").Is("tool"), v.Get("tool_calls").Exists():
		chatMessage(m, v)
	case untypedBlocks(v):
		converseMessage(m, v)
	default:
		anthropicMessage(m, v)
		m.addText(v.Get("message")) // Cohere's history
	}
}

func vendorEvent(r *replyBuilder, name []byte, v value) {
	read := plainCompletion
	var metrics value
	for key, field := range v.Fields() {
		switch string(key) {
		case "type":
			if !field.Is("completion") {
				read = anthropicEvent
			}
		case "choices":
			read = chatEvent
		case "output":
			read = converseEvent
		case "messageStart", "contentBlockStart", "contentBlockDelta", "messageStop", "metadata":
			// Nova names a Converse event by the key around it.
			converseEvent(r, key, field)
		case "amazon-bedrock-invocationMetrics":
			metrics = field
		case "amazon-bedrock-guardrailAction":
			// A guardrail ends a stream without the usual last chunk.
			if field.Is("INTERVENED") {
				r.Complete, r.FinishReason = true, "guardrail_intervened"
			}
		}
	}
	read(r, name, v)
	if metrics.Exists() {
		r.Complete = true
		r.bedrockCounts(metrics.Get("inputTokenCount"), metrics.Get("outputTokenCount"),
			metrics.Get("cacheReadInputTokenCount"), metrics.Get("cacheWriteInputTokenCount"))
	}
}

// plainCompletion reads the models that only continue a prompt: Titan, Llama, Mistral, Cohere, AI21 and early Claude.
func plainCompletion(r *replyBuilder, _ []byte, v value) {
	for key, field := range v.Fields() {
		switch string(key) {
		case "results", "outputs", "generations":
			plainFields(r, field.First())
		case "completions":
			plainFields(r, field.First().Get("data"))
			r.finish(field.First().Get("finishReason", "reason"))
		case "embedding", "embeddings":
			r.Operation, r.known = embeddings.operation, true
		case "error":
			r.fail(field)
		}
	}
	plainFields(r, v)
}

func plainFields(r *replyBuilder, v value) {
	for key, field := range v.Fields() {
		switch string(key) {
		case "outputText", "generation", "completion", "text":
			r.known = true
			r.text.Add(field)
		case "completionReason", "stop_reason", "finish_reason":
			r.finish(field)
		case "tool_calls":
			for entry := range field.Items() {
				r.addCall(nil, entry.Get("name"), entry.Get("parameters"))
			}
		}
	}
	setCount(&r.plainUsage.InputTokens, v.Any("inputTextTokenCount", "prompt_token_count"))
	setCount(&r.plainUsage.OutputTokens, v.Any("tokenCount", "totalOutputTextTokenCount", "generation_token_count"))
}

func (r *replyBuilder) headerUsage(header http.Header) {
	if input := header.Get("X-Amzn-Bedrock-Input-Token-Count"); input != "" {
		r.bedrockCounts(value(input), value(header.Get("X-Amzn-Bedrock-Output-Token-Count")),
			value(header.Get("X-Amzn-Bedrock-Cache-Read-Input-Token-Count")),
			value(header.Get("X-Amzn-Bedrock-Cache-Write-Input-Token-Count")))
	}
}

// bedrockCounts uses Bedrock's own counts where the model gave none. The two can disagree.
func (r *replyBuilder) bedrockCounts(input, output, cacheRead, cacheWrite value) {
	if r.Usage == (step.Usage{}) && r.uncachedInput == nil {
		setCount(&r.uncachedInput, input)
		setCount(&r.CachedTokens, cacheRead)
		setCount(&r.CacheWriteTokens, cacheWrite)
	}
	if r.OutputTokens == nil {
		setCount(&r.OutputTokens, output)
	}
}
