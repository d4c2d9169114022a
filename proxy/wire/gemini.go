package wire

import (
	"cmp"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

var gemini = format{
	operation: "generate_content",
	provider:  "gcp.gemini",
	history:   []string{"contents"},
	message:   geminiMessage,
	event:     geminiEvent,
	sampling:  geminiSampling,
}

// The names of the enums that a client can ask to have as integers. Vertex numbers some differently.
var (
	geminiFinishReasons = []string{
		"", "STOP", "MAX_TOKENS", "SAFETY", "RECITATION", "OTHER", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT",
		"SPII", "MALFORMED_FUNCTION_CALL", "IMAGE_SAFETY", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS",
	}
	vertexFinishReasons = []string{
		"", "STOP", "MAX_TOKENS", "SAFETY", "RECITATION", "OTHER", "BLOCKLIST", "PROHIBITED_CONTENT",
		"SPII", "MALFORMED_FUNCTION_CALL", "MODEL_ARMOR",
	}
	geminiBlockReasons = []string{"", "SAFETY", "OTHER", "BLOCKLIST", "PROHIBITED_CONTENT"}
)

func enumName(v value, names []string) string {
	if n, ok := v.Int(); ok && n >= 0 && n < int64(len(names)) {
		return names[n]
	}
	if strings.HasSuffix(string(v), `_UNSPECIFIED"`) {
		return ""
	}
	return v.String()
}

func geminiSampling(body value) (temperature, seed string) {
	config := "generationConfig"
	if body.Get("generation_config").Exists() {
		config = "generation_config"
	} else if body.Get("request").IsObject() {
		config = "request.generationConfig"
	}
	return config + ".temperature", config + ".seed"
}

func geminiMessage(m *messageBuilder, v value) {
	m.setRole(v.Get("role"))
	for part := range v.Get("parts").Each() {
		response := part.Any("functionResponse", "function_response")
		if !response.Exists() {
			geminiPart(&m.content, part)
			continue
		}
		result := step.ToolResult{CallID: response.Get("id").String(), Name: response.Get("name").String()}
		result.Content, result.Failed = geminiResult(response.Get("response"))
		m.addResult(result, response, writeGeminiResult)
	}
}

// geminiResult unwraps a result from the object that the API demands around it.
func geminiResult(response value) (content string, failed bool) {
	var name string
	var only value
	for key, field := range response.Fields() {
		if only != nil {
			return response.String(), false
		}
		name, only = string(key), field
	}
	switch name {
	case "output", "result", "content", "return_value":
		return only.String(), false
	case "error":
		if only.Exists() && string(only) != "false" && string(only) != `""` {
			return only.String(), true
		}
	}
	return response.String(), false
}

func writeGeminiResult(object []byte, r step.ToolResult) []byte {
	if r.Failed {
		return set(object, "response", map[string]string{"error": r.Content})
	}
	if data := rawjson.Parse([]byte(r.Content)); data.IsObject() && data.Copy() != nil {
		return set(object, "response", data.Copy())
	}
	return set(object, "response", map[string]string{"output": r.Content})
}

func geminiPart(c *content, part value) {
	var text value
	thought := false
	for key, field := range part.Fields() {
		if !field.Exists() {
			continue
		}
		switch string(key) {
		case "text":
			text = field
		case "thought":
			thought = field.True()
		case "functionCall", "function_call":
			c.addCall(field.Get("id"), field.Get("name"), field.Get("args"))
		case "executableCode", "executable_code":
			k := c.addCall(field.Get("id"), nil, field)
			k.name, k.hosted = "code_execution", true
		case "codeExecutionResult", "code_execution_result":
			if k := c.recentCall(func(k *call) bool { return k.hosted }); k != nil {
				outcome := field.Get("outcome")
				k.result, k.failed = field.Get("output").String(), !outcome.Is("OUTCOME_OK") && string(outcome) != "1"
			}
		case "toolCall":
			c.addCall(field.Get("id"), field.Get("toolType"), field.Get("args")).hosted = true
		case "toolResponse":
			c.hostedResult(field.Get("id").String(), field.Get("response").String(), false)
		case "inlineData", "inline_data", "fileData", "file_data":
			c.addPlaceholder(field.Any("mimeType", "mime_type").String())
		}
	}
	if thought {
		c.reasoning.Add(text)
	} else {
		c.addText(text)
	}
}

func geminiEvent(r *replyBuilder, _ []byte, v value) {
	// Gemini Code Assist wraps the usual reply.
	if key, _ := v.Key(1); string(key) == "response" {
		v = v.Get("response")
	}
	for key, field := range v.Fields() {
		switch string(key) {
		case "candidates":
			r.known = true
			for candidate := range field.Items() {
				geminiCandidate(r, candidate)
			}
		case "usageMetadata", "usage_metadata":
			// These are running totals, so only the last is read.
			if field.Any("promptTokenCount", "prompt_token_count", "candidatesTokenCount").Exists() {
				r.gemini.usage = append(r.gemini.usage[:0], field...)
			}
		case "modelVersion", "model_version":
			keepFirst(&r.ResponseModel, field)
		case "responseId", "response_id":
			keepFirst(&r.ResponseID, field)
		case "promptFeedback", "prompt_feedback":
			if reason := enumName(field.Any("blockReason", "block_reason"), geminiBlockReasons); reason != "" {
				// Like a filtered answer, this is the model's verdict and no fault of the API.
				r.FinishReason, r.Complete, r.known = reason, true, true
				r.Error = cmp.Or(field.Get("blockReasonMessage").String(), "the prompt was blocked")
			}
		case "error":
			r.fail(field)
		}
	}
}

func geminiCandidate(r *replyBuilder, candidate value) {
	var parts, finish, grounding value
	for key, field := range candidate.Fields() {
		switch string(key) {
		case "index":
			if string(field) != "0" {
				return
			}
		case "content":
			parts = field.Get("parts")
		case "finishReason", "finish_reason":
			finish = field
		case "groundingMetadata":
			grounding = field
		}
	}
	for part := range parts.Items() {
		if !r.gemini.addPartial(r, part.Get("functionCall")) {
			geminiPart(&r.content, part)
		}
	}
	if queries := grounding.Get("webSearchQueries"); queries.First().Exists() {
		r.gemini.queries = objectOf("queries", queries)
	}
	names := geminiFinishReasons
	if r.Provider == "gcp.vertex_ai" {
		names = vertexFinishReasons
	}
	if reason := enumName(finish, names); reason != "" {
		r.FinishReason, r.Complete = reason, true
	}
}

// geminiUsage takes a missing output count for zero, which the API leaves out.
func geminiUsage(r *replyBuilder, usage value) {
	var u step.Usage
	var toolInput *int64
	for key, field := range usage.Fields() {
		switch string(key) {
		case "promptTokenCount", "prompt_token_count":
			setCount(&u.InputTokens, field)
		case "toolUsePromptTokenCount", "tool_use_prompt_token_count":
			setCount(&toolInput, field)
		case "cachedContentTokenCount", "cached_content_token_count":
			setCount(&u.CachedTokens, field)
		case "candidatesTokenCount", "candidates_token_count":
			setCount(&u.OutputTokens, field)
		case "thoughtsTokenCount", "thoughts_token_count":
			setCount(&u.ReasoningTokens, field)
		}
	}
	if u.InputTokens == nil && u.OutputTokens == nil {
		return
	}
	u.InputTokens = sum(u.InputTokens, toolInput)
	u.OutputTokens = sum(u.OutputTokens, u.ReasoningTokens, new(int64))
	r.Usage = u
}
