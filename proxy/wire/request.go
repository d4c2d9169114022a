package wire

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

// The errors of [Endpoint.Request].
var (
	// ErrNotModelCall means that some other API shares the path.
	ErrNotModelCall = errors.New("the request names neither a model nor a conversation")
	// ErrMalformed means that the body is cut short or is not a JSON object.
	ErrMalformed = errors.New("the request body is not a whole JSON object")
)

// Request is a model request, split but not decoded. Every request repeats the
// whole history, so the caller decodes only what it has not seen.
type Request struct {
	Model  string
	Stream bool
	// System is for [SystemText], Tools for [ToolDefinitions] and each of
	// Messages for [Endpoint.Message]. They are slices of the body.
	System   []byte
	Tools    []byte
	Messages [][]byte

	// With either id, the provider holds the history and Messages are only what is new.
	PreviousResponseID string
	ConversationID     string
	// Stored means that the request asks the provider to keep the history, where that is not the default.
	Stored bool
	// Lane tells apart the calls that share a WebSocket.
	Lane string
	// ForcesTool means that the request names the one tool that the model must call, as structured output does.
	ForcesTool bool
	// Warmup means that the request only prepares state and asks for no output.
	Warmup bool
}

// Request splits a request body in one pass. With [ErrMalformed] it still
// returns what came before the fault.
func (e Endpoint) Request(body []byte) (Request, error) {
	req := Request{Model: e.Model, Stream: e.streams || e.format.streamsByDefault}
	err := e.split(&req, rawjson.Parse(body), true)
	if err == nil && req.Model == "" && req.Messages == nil && req.PreviousResponseID == "" && req.ConversationID == "" {
		err = ErrNotModelCall
	}
	return req, err
}

func (e Endpoint) split(req *Request, body value, outermost bool) error {
	if !body.IsObject() {
		return ErrMalformed
	}
	for at := 1; ; {
		key, start := body.Key(at)
		if start == 0 {
			if closer, _, _ := rawjson.Next(body[at:]); len(closer) == 0 || closer[0] != '}' {
				return ErrMalformed
			}
			return nil
		}
		rest, ok := e.member(req, key, body[start:], outermost)
		if !ok {
			return ErrMalformed
		}
		at = len(body) - len(rest)
	}
}

// member reads the value at the start of data and returns what follows it.
func (e Endpoint) member(req *Request, key []byte, data value, outermost bool) (rest []byte, closed bool) {
	history := slices.Contains(e.format.history, string(key))
	if history && data.IsArray() {
		return req.splitHistory(data[1:])
	}
	v, rest, closed := rawjson.Next(data)
	switch {
	case !closed || !v.Exists():
	case history:
		req.Messages = append(req.Messages, v)
	case outermost && string(key) == "request" && e.format == &gemini:
		// Gemini Code Assist wraps the usual body.
		closed = e.split(req, v, false) == nil
	default:
		req.option(key, v)
	}
	return rest, closed
}

func (req *Request) splitHistory(data []byte) (rest []byte, closed bool) {
	req.Messages = slices.Grow(req.Messages, min(len(data)/512+4, 256))
	for {
		if data = trimSeparators(data); len(data) > 0 && data[0] == ']' {
			return data[1:], true
		}
		var item value
		if item, data, closed = rawjson.Next(data); !closed {
			return nil, false
		}
		req.Messages = append(req.Messages, item)
	}
}

func trimSeparators(data []byte) []byte {
	for len(data) > 0 && (data[0] <= ' ' || data[0] == ',') {
		data = data[1:]
	}
	return data
}

// option reads a member that is not the history. No two APIs use one of these names differently.
func (req *Request) option(key []byte, v value) {
	switch string(key) {
	case "model":
		// Gemini's bodies repeat the URL's model as a resource name.
		if model := v.String(); model != "models/"+req.Model {
			req.Model = cmp.Or(model, req.Model)
		}
	case "stream":
		req.Stream = v.True()
	case "system", "instructions", "systemInstruction", "system_instruction", "preamble":
		req.System = v
	case "tools", "functions":
		req.Tools = v
	case "tool_choice", "function_call":
		req.ForcesTool = v.Any("name", "function").Exists()
	case "toolConfig":
		req.ForcesTool = v.Get("toolChoice", "tool").Exists()
		if tools := v.Get("tools"); tools.Exists() {
			req.Tools = tools
		}
	case "previous_response_id":
		req.PreviousResponseID = v.String()
	case "thread": // Anthropic's way to keep the history
		req.Stored, req.PreviousResponseID = v.IsObject(), v.Get("previous_message_id").String()
	case "conversation":
		req.ConversationID = idOf(v)
	case "stream_id":
		req.Lane = v.String()
	case "generate":
		req.Warmup = !v.True()
	}
}

// idOf reads a reference that is either an id or an object with one.
func idOf(v value) string {
	if v.IsObject() {
		v = v.Get("id")
	}
	return v.String()
}

// SystemText returns the text of [Request.System].
func SystemText(raw []byte) string {
	v := value(raw)
	if parts := v.Get("parts"); parts.Exists() {
		v = parts
	}
	if !v.IsArray() {
		return contentText(v)
	}
	var lines []string
	for block := range v.Items() {
		if text := contentText(block); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

// ToolDefinitions returns the tools in [Request.Tools] that the client runs.
func ToolDefinitions(raw []byte) []step.ToolDefinition {
	var tools []step.ToolDefinition
	for entry := range value(raw).Each() {
		// Gemini's declarations and the namespaces of Responses group several tools.
		if group := entry.Any("functionDeclarations", "function_declarations", "tools"); group.Exists() {
			for member := range group.Each() {
				tools = appendDefinition(tools, member)
			}
			continue
		}
		if wrapped := entry.Any("function", "custom", "toolSpec"); wrapped.IsObject() {
			entry = wrapped
		}
		tools = appendDefinition(tools, entry)
	}
	return tools
}

func appendDefinition(tools []step.ToolDefinition, v value) []step.ToolDefinition {
	var tool step.ToolDefinition
	for key, field := range v.Fields() {
		switch string(key) {
		case "name":
			tool.Name = field.String()
		case "description":
			tool.Description = field.String()
		case "inputSchema":
			tool.InputSchema = field.Get("json").Copy()
		case "parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema":
			if field.Exists() {
				tool.InputSchema = field.Copy()
			}
		case "output_schema":
			tool.OutputSchema = field.Copy()
		}
	}
	if tool.Name == "" {
		return tools
	}
	return append(tools, tool)
}
