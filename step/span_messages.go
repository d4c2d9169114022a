package step

import (
	"encoding/json"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
)

// messagesField holds messages as the GenAI conventions have them: [{role, parts}].
func messagesField[T any](key attribute.Key, at func(*T) *[]Message) field[T] {
	return field[T]{
		key:     key,
		content: true,
		get: func(t *T) (attribute.Value, bool) {
			if len(*at(t)) == 0 {
				return attribute.Value{}, false
			}
			var w jsonWriter
			w.open('[')
			for _, message := range *at(t) {
				w.message(&message, nil, "")
			}
			w.close(']')
			return w.value(), true
		},
		set: func(t *T, v attribute.Value) { *at(t) = ParseMessages(v.AsString()) },
	}
}

func outputMessage(s *Step) (attribute.Value, bool) {
	if s.Text == "" && s.Reasoning == "" && len(s.ToolCalls) == 0 && len(s.ProviderTools) == 0 {
		return attribute.Value{}, false
	}
	var w jsonWriter
	w.open('[')
	reply := Message{Role: RoleAssistant, Text: s.Text, Reasoning: s.Reasoning, ToolCalls: s.ToolCalls}
	w.message(&reply, s.ProviderTools, s.conventionalFinish())
	w.close(']')
	return w.value(), true
}

// conventionalFinish maps each provider's word to the few that the conventions allow.
func (s *Step) conventionalFinish() string {
	switch s.FinishReason {
	case "length", "max_tokens", "MAX_TOKENS", "max_output_tokens", "model_context_window_exceeded":
		return "length"
	case "content_filter", "content_filtered", "guardrail_intervened", "refusal", "SAFETY", "RECITATION":
		return "content_filter"
	}
	switch {
	case s.Status != StatusOK:
		return "error"
	case len(s.ToolCalls) > 0:
		return "tool_call"
	default:
		return "stop"
	}
}

func setOutputMessage(s *Step, v attribute.Value) {
	for _, item := range gjson.Parse(v.AsString()).ForEach {
		reply, providerTools := parseMessage(item)
		s.Text, s.Reasoning, s.ToolCalls, s.ProviderTools = reply.Text, reply.Reasoning, reply.ToolCalls, providerTools
		return // further messages are alternative choices
	}
}

func (w *jsonWriter) message(m *Message, providerTools []ProviderTool, finish string) {
	w.open('{')
	w.text("role", string(m.Role))
	w.key("parts", 0)
	w.open('[')
	w.textPart("reasoning", m.Reasoning)
	for _, tool := range providerTools {
		w.callPart("server_tool_call", tool.ToolCall)
		w.resultPart("server_tool_call_response", ToolResult{CallID: tool.ID, Content: tool.Result, Failed: tool.Failed})
	}
	for _, result := range m.ToolResults {
		w.resultPart("tool_call_response", result)
	}
	w.textPart("text", m.Text)
	for _, call := range m.ToolCalls {
		w.callPart("tool_call", call)
	}
	w.close(']')
	w.text("finish_reason", finish)
	w.close('}')
}

func (w *jsonWriter) textPart(kind, text string) {
	if text == "" {
		return
	}
	w.open('{')
	w.text("type", kind)
	w.text("content", text)
	w.close('}')
}

func (w *jsonWriter) callPart(kind string, call ToolCall) {
	w.open('{')
	w.text("type", kind)
	w.text("id", call.ID)
	w.text("name", call.Name)
	w.raw("arguments", call.Arguments)
	w.close('}')
}

func (w *jsonWriter) resultPart(kind string, result ToolResult) {
	w.open('{')
	w.text("type", kind)
	w.text("id", result.CallID)
	w.text("name", result.Name)
	w.text("response", result.Content)
	w.flag("is_error", result.Failed)
	w.close('}')
}

// ParseMessages reads messages in the form of the OpenTelemetry GenAI conventions.
func ParseMessages(text string) []Message {
	var messages []Message
	for _, item := range gjson.Parse(text).ForEach {
		message, _ := parseMessage(item)
		messages = append(messages, message)
	}
	return messages
}

func parseMessage(item gjson.Result) (m Message, providerTools []ProviderTool) {
	for key, value := range item.ForEach {
		switch key.Str {
		case "role":
			m.Role = Role(value.Str)
		case "parts":
			for _, item := range value.ForEach {
				providerTools = m.addPart(parsePart(item), providerTools)
			}
		}
	}
	return m, providerTools
}

func (m *Message) addPart(p part, providerTools []ProviderTool) []ProviderTool {
	switch p.kind {
	case "text":
		m.Text += p.content
	case "reasoning":
		m.Reasoning += p.content
	case "tool_call":
		m.ToolCalls = append(m.ToolCalls, p.ToolCall)
	case "tool_call_response":
		m.ToolResults = append(m.ToolResults, ToolResult{CallID: p.ID, Name: p.Name, Content: p.content, Failed: p.failed})
	case "server_tool_call":
		return append(providerTools, ProviderTool{ToolCall: p.ToolCall})
	case "server_tool_call_response":
		if last := len(providerTools) - 1; last >= 0 {
			providerTools[last].Result, providerTools[last].Failed = p.content, p.failed
		}
	}
	return providerTools
}

type part struct {
	ToolCall
	kind, content string
	failed        bool
}

func parsePart(item gjson.Result) (p part) {
	for key, value := range item.ForEach {
		switch key.Str {
		case "type":
			p.kind = value.Str
		case "id":
			p.ID = value.Str
		case "name":
			p.Name = value.Str
		case "arguments":
			p.Arguments = partArguments(value)
		case "content", "response", "result":
			p.content = value.String()
		case "is_error":
			p.failed = value.Bool()
		}
	}
	return p
}

// partArguments accepts an object, or the string of JSON that some libraries write.
func partArguments(value gjson.Result) json.RawMessage {
	if value.Type == gjson.String {
		return Arguments(value.Str)
	}
	return Arguments(value.Raw)
}
