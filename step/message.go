package step

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Role says who wrote a message.
type Role string

// The roles of a message. Developer messages count as system messages.
const (
	RoleSystem    Role = "system"
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Message is one message of a conversation, in any provider's format.
type Message struct {
	Role        Role         `json:"role"`
	Text        string       `json:"text,omitempty"`
	Reasoning   string       `json:"reasoning,omitempty"`
	ToolCalls   []ToolCall   `json:"tool_calls,omitempty"`
	ToolResults []ToolResult `json:"tool_results,omitempty"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is always valid JSON; see [Arguments].
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// ToolResult is what an agent told its model about a tool call.
type ToolResult struct {
	CallID  string `json:"call_id,omitempty"`
	Name    string `json:"name,omitempty"`
	Content string `json:"content"`
	// Failed is the format's own error flag, where it has one.
	Failed bool `json:"failed,omitempty"`
}

// Arguments turns the text of a call's arguments into valid JSON: no text is
// the empty object, and text that is not JSON becomes a JSON string.
func Arguments(text string) json.RawMessage {
	if strings.TrimSpace(text) == "" {
		return json.RawMessage("{}")
	}
	if validJSON(text) {
		return json.RawMessage(text)
	}
	return gjson.AppendJSONString(nil, text)
}

// validJSON refuses nesting that encoding/json could not write back. gjson is
// four times faster but has no such limit, so it gets only what cannot reach it.
func validJSON(text string) bool {
	const maxDepth = 9000
	if strings.Count(text, "[")+strings.Count(text, "{") <= maxDepth {
		return gjson.Valid(text)
	}
	// The padding stands for the levels of the document that the value will sit in.
	const padding = 1000
	return json.Valid([]byte(text)) && json.Valid([]byte(strings.Repeat("[", padding)+text+strings.Repeat("]", padding)))
}
