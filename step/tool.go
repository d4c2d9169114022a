package step

import (
	"encoding/json"
	"time"
)

// Tool is the part of a step that describes one tool call.
type Tool struct {
	// Name is the tool's own name where it was observed, else the one that the model used.
	Name string `json:"name"`
	// CalledAs is the name that the model used, where a framework renamed the tool.
	CalledAs  string          `json:"called_as,omitempty"`
	CallID    string          `json:"call_id,omitempty"`
	Arguments json.RawMessage `json:"arguments"`
	Result    string          `json:"result"`
	// Structured is an MCP result's structuredContent, where Result is not the same
	// JSON. It is what the tool's output schema describes.
	Structured json.RawMessage `json:"structured,omitempty"`
	Via        Via             `json:"via,omitempty"`
	// FailedBy says how a failure was recognised.
	FailedBy     FailureSign   `json:"failed_by,omitempty"`
	MCP          *MCPCall      `json:"mcp,omitempty"`
	Elicitations []Elicitation `json:"elicitations,omitempty"`
	HTTPCalls    []HTTPCall    `json:"http_calls,omitempty"`
	Fingerprints Fingerprints  `json:"fingerprints,omitzero"`
}

// Via says how a tool call came to be known.
type Via string

// The ways in which a tool call is seen.
const (
	ViaModel Via = "model" // a native tool call in model traffic
	ViaText  Via = "text"  // a ReAct or code action in the model's text
	ViaMCP   Via = "mcp"
	ViaHTTP  Via = "http" // a configured route
	ViaSpan  Via = "span" // another library's span
)

// FailureSign names the evidence that a tool call failed.
type FailureSign string

// The signs of failure. Wording, pattern and schema are read from the result,
// so they are heuristic; the last two depend on the task.
const (
	FailedByFlag     FailureSign = "flag"     // is_error, isError, status: error
	FailedByProtocol FailureSign = "protocol" // a JSON-RPC error
	FailedByHTTP     FailureSign = "http"
	FailedByWording  FailureSign = "wording"
	FailedByPattern  FailureSign = "pattern"
	FailedBySchema   FailureSign = "schema"
)

// Fingerprints are keyed hashes of a call's masked content. They let loops and
// recovery be scored where the content itself was not exported.
type Fingerprints struct {
	Arguments string `json:"arguments,omitempty"`
	Result    string `json:"result,omitempty"`
	// Pending means that the result said that something was still under way.
	Pending bool `json:"pending,omitempty"`
}

// MCPCall holds the protocol details of a call that was seen as MCP traffic.
type MCPCall struct {
	Server          string `json:"server,omitempty"`
	ProtocolVersion string `json:"protocol_version,omitempty"`
	RequestID       string `json:"request_id,omitempty"`
	// Transport is a network.transport: "tcp", or "pipe" for stdio.
	Transport string `json:"transport,omitempty"`
}

// Elicitation is a question that an MCP server put to the user during a call.
type Elicitation struct {
	Message string `json:"message,omitempty"`
	// Action is accept, decline or cancel, and empty if no answer was seen.
	Action string `json:"action,omitempty"`
	// Content is the form as the user filled it in.
	Content json.RawMessage `json:"content,omitempty"`
}

// HTTPCall is a plain request that a tool made. Bodies are never kept.
type HTTPCall struct {
	Method string    `json:"method"`
	URL    string    `json:"url"`
	Status int       `json:"status,omitempty"`
	Start  time.Time `json:"start,omitzero"`
	End    time.Time `json:"end,omitzero"`
	// Refused means that an evaluation kept the request from its host.
	Refused bool `json:"refused,omitempty"`
}

// Effect says what a tool does to the world. The zero value is unknown.
type Effect string

// The effects of a tool.
const (
	EffectRead        Effect = "read"
	EffectWrite       Effect = "write"
	EffectDestructive Effect = "destructive"
)

// ToolDefinition describes a tool as it was offered to the model or listed by an MCP server.
type ToolDefinition struct {
	Name         string          `json:"name"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"input_schema,omitempty"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	// Effect and Idempotent come from MCP annotations, and are unknown without them.
	Effect     Effect `json:"effect,omitempty"`
	Idempotent bool   `json:"idempotent,omitempty"`
}
