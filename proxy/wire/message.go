package wire

import (
	"cmp"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

// Message decodes one of [Request.Messages]. A message that holds nothing but
// tool results has the tool role in every format, and an item that is no
// message at all has no role.
func (e Endpoint) Message(raw []byte) step.Message {
	var m messageBuilder
	e.decodeMessage(&m, raw)
	return m.message()
}

func (e Endpoint) decodeMessage(m *messageBuilder, v value) {
	switch {
	case v.IsString():
		m.role = step.RoleUser
		m.text.Add(v)
	case v.IsObject() && e.format.message != nil:
		e.format.message(m, v)
	}
}

// content is what messages and replies have in common, so that one function per format reads both.
type content struct {
	text, reasoning rawjson.Text
	calls           []call
	// separated puts each block of text on its own line. A model's blocks are
	// joined as they are, since citations split them in mid-sentence.
	separated bool
}

func (c *content) addText(v value) {
	if c.separated && len(v.Inner()) > 0 {
		c.text.Break()
	}
	c.text.Add(v)
}

// addPlaceholder stands in for an image, a sound or a file.
func (c *content) addPlaceholder(kind string) {
	if c.separated {
		c.text.Break()
		c.text.AddPlain(placeholder(kind))
	}
}

// call is a tool call that may still be arriving.
type call struct {
	// index is the stream's own number for the call, or -1.
	index    int64
	id, name string
	// whole holds arguments that came as one value, and fragments those that came as text.
	whole     []byte
	fragments rawjson.Text
	// hosted means that the provider runs the tool; result and failed are then its outcome.
	hosted bool
	result string
	failed bool
}

// addCall starts a call. The pointer is good until the next one starts.
func (c *content) addCall(id, name, arguments value) *call {
	c.calls = append(c.calls, call{index: -1, id: id.String(), name: name.String()})
	added := &c.calls[len(c.calls)-1]
	added.addArguments(arguments)
	return added
}

// callAt returns the latest call with a stream index, or nil.
func (c *content) callAt(index int64) *call {
	return c.recentCall(func(k *call) bool { return k.index == index })
}

// recentCall looks back only so far, which keeps the cost of a stream linear.
func (c *content) recentCall(match func(*call) bool) *call {
	const window = 1024
	for i := len(c.calls) - 1; i >= max(0, len(c.calls)-window); i-- {
		if match(&c.calls[i]) {
			return &c.calls[i]
		}
	}
	return nil
}

// hostedResult gives a provider-run call its outcome.
func (c *content) hostedResult(id, result string, failed bool) {
	if k := c.recentCall(func(k *call) bool { return k.id == id }); k != nil {
		k.hosted, k.result, k.failed = true, result, failed
	}
}

func (k *call) addArguments(v value) {
	if v.IsString() {
		k.fragments.Add(v)
	} else if v.Exists() {
		k.whole = append(k.whole[:0], v...)
	}
}

func (k *call) toolCall() step.ToolCall {
	text := k.fragments.String()
	if text == "" {
		text = rawjson.Clean(string(k.whole))
	}
	return step.ToolCall{ID: k.id, Name: k.name, Arguments: step.Arguments(text)}
}

func (c *content) clientCalls() []step.ToolCall {
	var calls []step.ToolCall
	for i := range c.calls {
		if k := &c.calls[i]; !k.hosted {
			calls = append(calls, k.toolCall())
		}
	}
	return calls
}

type messageBuilder struct {
	content
	role    step.Role
	results []step.ToolResult
	// sources says where each result stands, for [Endpoint.RewriteToolResults].
	sources []resultSource
}

func (m *messageBuilder) setRole(v value) {
	switch strings.ToLower(string(v.Inner())) {
	case "system", "developer":
		m.role = step.RoleSystem
	case "assistant", "model", "chatbot":
		m.role = step.RoleAssistant
	case "tool", "function", "ipython":
		m.role = step.RoleTool
	default:
		m.role = step.RoleUser
	}
	m.separated = m.role != step.RoleAssistant
}

func (m *messageBuilder) addResult(result step.ToolResult, object value, write resultWriter) {
	m.results = append(m.results, result)
	m.sources = append(m.sources, resultSource{object, write})
}

func (m *messageBuilder) message() step.Message {
	out := step.Message{
		Role:        m.role,
		Text:        m.text.String(),
		Reasoning:   m.reasoning.String(),
		ToolCalls:   m.clientCalls(),
		ToolResults: m.results,
	}
	if out.ToolResults != nil && out.Text == "" && out.ToolCalls == nil {
		out.Role = step.RoleTool
	}
	return out
}

// contentText flattens a tool result or a system prompt: a string, or blocks in any format's style.
func contentText(v value) string {
	if v.IsString() {
		return v.String()
	}
	var lines []string
	blocks := 0
	for block := range v.Each() {
		text, ok := blockText(block, v.IsArray())
		if !ok {
			// Not content blocks, but data that a tool returned.
			return v.String()
		}
		if blocks++; text != "" {
			lines = append(lines, text)
		}
	}
	if blocks == 0 {
		return v.String()
	}
	return strings.Join(lines, "\n")
}

func blockText(block value, listed bool) (text string, ok bool) {
	kind, members := "", 0
	var body value
	for key, field := range block.Fields() {
		members++
		switch name := string(key); name {
		case "type":
			kind = field.String()
		case "text", "json":
			body = field
		case "image", "document", "video", "audio", "cachePoint", "guardContent":
			if field.IsObject() {
				kind = cmp.Or(kind, name)
			}
		}
	}
	switch {
	case body != nil && (members == 1 || strings.HasSuffix(kind, "text")):
		return body.String(), true
	case kind == "cachePoint":
		return "", true
	case kind == "guardContent":
		return block.Get("guardContent", "text", "text").String(), true
	case listed && (kind == "search_result" || kind == "tool_reference"):
		return block.String(), true
	case mediaKind(kind) != "" && block.Any(mediaMembers...).Exists():
		return placeholder(kind), true
	case listed && kind == "document":
		return placeholder(kind), true
	}
	return "", false
}

// mediaMembers hold a block's bytes or their address, which tells it from data that has a "type".
var mediaMembers = []string{
	"source", "data", "image", "image_url", "document", "video", "audio", "input_audio",
	"file", "file_id", "file_data", "file_url",
}

// mediaKind reduces a block type or a media type to image, audio, video or file.
func mediaKind(name string) string {
	for _, kind := range [...]string{"image", "audio", "video", "file"} {
		if strings.Contains(name, kind) {
			return kind
		}
	}
	switch {
	case strings.Contains(name, "screenshot"):
		return "image"
	case strings.Contains(name, "document"):
		return "file"
	}
	return ""
}

func placeholder(name string) string { return "[" + cmp.Or(mediaKind(name), "file") + "]" }
