package foreign

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/step"
)

// maxNesting bounds how deep wrappers and content parts are followed.
const maxNesting = 8

// parseMessages reads messages as libraries serialise them: in the GenAI
// conventions' form, or as they were given to a provider or a framework. Text
// that is none of these is one message of the given role.
func parseMessages(text string, role step.Role) []step.Message {
	if text == "" {
		return nil
	}
	if value, ok := structured(text); ok {
		return appendMessages(nil, value, role, maxNesting)
	}
	return []step.Message{{Role: role, Text: text}}
}

func structured(text string) (gjson.Result, bool) {
	text = strings.TrimSpace(text)
	if text == "" || (text[0] != '[' && text[0] != '{') || !gjson.Valid(text) {
		return gjson.Result{}, false
	}
	return gjson.Parse(text), true
}

// object is a JSON object's members, read in one pass.
type object map[string]gjson.Result

func (o object) get(keys ...string) gjson.Result {
	for _, key := range keys {
		if value := o[key]; value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

func (o object) text(keys ...string) string { return o.get(keys...).String() }

func appendMessages(messages []step.Message, value gjson.Result, role step.Role, depth int) []step.Message {
	switch {
	case depth == 0:
		return messages
	case value.IsArray():
		for _, item := range value.Array() {
			messages = appendMessages(messages, item, role, depth-1)
		}
		return messages
	case !value.IsObject():
		return messages
	}
	fields := object(value.Map())
	if inner := fields.get("messages", "contents", "choices", "candidates", "generations", "message", "kwargs"); inner.Type == gjson.JSON {
		return appendMessages(messages, inner, role, depth-1)
	}
	if content := fields["content"]; content.IsObject() && content.Get("parts").Exists() {
		return appendMessages(messages, content, role, depth-1)
	}
	if fields.text("object") == "response" {
		return appendMessages(messages, fields["output"], role, depth-1)
	}
	return appendMessage(messages, readMessage(fields, role))
}

func appendMessage(messages []step.Message, m step.Message) []step.Message {
	if m.Text == "" && m.Reasoning == "" && len(m.ToolCalls)+len(m.ToolResults) == 0 {
		return messages
	}
	return append(messages, m)
}

func readMessage(fields object, role step.Role) step.Message {
	m := step.Message{Role: cmp.Or(readRole(fields.text("role", "type")), role)}
	if !addTypedPart(&m, fields, maxNesting) {
		addContent(&m, fields.get("parts", "content", "text"), maxNesting)
	}
	for _, call := range fields["tool_calls"].Array() {
		m.ToolCalls = append(m.ToolCalls, readCall(call.Map()))
	}
	settleResult(&m, fields.text("tool_call_id", "id"), fields.text("name"))
	if fields.text("status") == "error" && len(m.ToolResults) == 1 {
		m.ToolResults[0].Failed = true
	}
	return m
}

// settleResult turns the text of a tool's message into its result. Agents that
// act in text send results back as the user.
func settleResult(m *step.Message, callID, name string) {
	observation := m.Role == step.RoleUser && (strings.HasPrefix(m.Text, "Observation:") || strings.HasPrefix(m.Text, "Call id:"))
	if (m.Role == step.RoleTool || observation) && len(m.ToolResults) == 0 {
		content := strings.TrimSpace(strings.TrimPrefix(m.Text, "Observation:"))
		m.ToolResults = []step.ToolResult{{CallID: callID, Name: name, Content: content}}
		m.Role, m.Text = step.RoleTool, ""
	}
}

func readRole(word string) step.Role {
	switch strings.TrimPrefix(strings.ToLower(word), "messagerole.") {
	case "system", "developer":
		return step.RoleSystem
	case "user", "human":
		return step.RoleUser
	case "assistant", "model", "ai", "tool-call", "tool_call", "function_call", "reasoning":
		return step.RoleAssistant
	case "tool", "function", "tool-response", "tool_response", "function_call_output":
		return step.RoleTool
	}
	return ""
}

func addContent(m *step.Message, content gjson.Result, depth int) {
	switch {
	case depth == 0:
	case content.IsArray():
		for _, part := range content.Array() {
			addContent(m, part, depth-1)
		}
	case content.IsObject():
		addPart(m, content, depth)
	default:
		addText(m, content.String(), depth)
	}
}

// addText also reads the parts that some libraries serialise into a string.
func addText(m *step.Message, text string, depth int) {
	if parts, ok := structured(text); ok && isPart(parts.Get("0")) {
		addContent(m, parts, depth-1)
		return
	}
	m.Text = joinLines(m.Text, text)
}

func isPart(value gjson.Result) bool {
	switch value.Get("type").Str {
	case "text", "input_text", "output_text", "tool_use", "tool_result", "thinking":
		return true
	}
	fields := object(value.Map())
	return len(fields) == 1 && fields.get("text", "toolUse", "toolResult").Exists()
}

func addPart(m *step.Message, part gjson.Result, depth int) {
	fields := object(part.Map())
	if addTypedPart(m, fields, depth) {
		return
	}
	if call := fields.get("function_call", "functionCall", "toolUse"); call.IsObject() {
		m.ToolCalls = append(m.ToolCalls, readCall(call.Map()))
	} else if result := fields.get("function_response", "functionResponse", "toolResult"); result.IsObject() {
		m.ToolResults = append(m.ToolResults, readResult(result.Map(), depth))
	} else if text := fields.get("text", "content"); fields["thought"].Bool() {
		m.Reasoning = joinLines(m.Reasoning, text.String())
	} else if text.Type == gjson.String && fields.text("type") != "blob" {
		m.Text = joinLines(m.Text, text.Str)
	} else if m.Role == step.RoleTool {
		m.Text = joinLines(m.Text, part.Raw)
	}
}

func addTypedPart(m *step.Message, fields object, depth int) bool {
	switch fields.text("type") {
	case "tool_call", "tool-call", "tool_use", "function_call":
		m.ToolCalls = append(m.ToolCalls, readCall(fields))
	case "tool_call_response", "tool-result", "tool_result", "function_call_output":
		m.ToolResults = append(m.ToolResults, readResult(fields, depth))
	case "reasoning", "thinking":
		m.Reasoning = joinLines(m.Reasoning, fields.text("content", "thinking", "text"))
	default:
		return false
	}
	return true
}

func (o object) callID() string {
	return o.text("call_id", "tool_call_id", "tool_use_id", "toolUseId", "toolCallId", "id")
}

func readCall(fields object) step.ToolCall {
	id := fields.callID()
	if function := fields["function"]; function.IsObject() {
		fields = function.Map()
	}
	return step.ToolCall{ID: id, Name: fields.text("name", "toolName"), Arguments: step.Arguments(fields.text("arguments", "args", "input"))}
}

func readResult(fields object, depth int) step.ToolResult {
	content, failed := resultText(fields.get("response", "result", "output", "content"), depth-1)
	return step.ToolResult{
		CallID: fields.callID(), Name: fields.text("name", "toolName"), Content: content,
		Failed: failed || fields.flagsFailure(),
	}
}

func (o object) flagsFailure() bool {
	return o.get("is_error", "isError").Bool() || o.text("status") == "error"
}

// resultText takes a tool's result out of the envelope that MCP or a framework put around it.
func resultText(value gjson.Result, depth int) (text string, failed bool) {
	if depth <= 0 {
		return value.String(), false
	}
	if value.IsArray() && isPart(value.Get("0")) {
		m := step.Message{Role: step.RoleTool}
		addContent(&m, value, depth)
		if len(m.ToolResults) > 0 {
			return m.ToolResults[0].Content, m.ToolResults[0].Failed
		}
		return m.Text, false
	}
	fields := object(value.Map())
	inner := fields.get("kwargs", "data", "output", "result")
	switch {
	case fields.get("tool_call_id", "toolUseId", "isError").Exists() && fields["content"].Exists(), isPart(fields["content"].Get("0")):
		inner = fields["content"]
	case inner.Get("tool_call_id").Exists(), inner.Get("kwargs.tool_call_id").Exists():
	case fields["output"].Exists() && fields["kwargs"].Exists():
		inner = fields["output"]
	case len(fields) == 1 && fields["result"].Exists():
	default:
		return value.String(), false
	}
	text, failed = resultText(inner, depth-1)
	return text, failed || fields.flagsFailure()
}

func joinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}
