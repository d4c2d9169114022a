package wire

import (
	"bytes"
	"cmp"

	"github.com/wirescore/wirescore/step"
)

var openAIChat = format{
	operation: "chat",
	provider:  "openai",
	history:   []string{"messages"},
	message:   chatMessage,
	event:     chatEvent,
	sampling:  samplingAt("temperature", "seed"),
}

// openAICompletions replies as Chat does, with text in place of a message.
var openAICompletions = format{
	operation: "text_completion",
	provider:  "openai",
	history:   []string{"prompt"},
	event:     chatEvent,
	sampling:  samplingAt("temperature", "seed"),
}

type chatState struct {
	// head is how the last chunk began, up to its choices. Most chunks repeat it.
	head []byte
	// sawDelta means that a chunk's message only repeats the deltas so far.
	sawDelta bool
}

func chatMessage(m *messageBuilder, v value) {
	m.setRole(v.Get("role"))
	if m.role != step.RoleTool {
		chatContent(&m.content, v, false)
		return
	}
	var result step.ToolResult
	for key, field := range v.Fields() {
		switch string(key) {
		case "tool_call_id":
			result.CallID = field.String()
		case "name", "tool_name":
			result.Name = field.String()
		case "content":
			result.Content = contentText(field)
		case "is_error":
			result.Failed = field.True()
		case "status":
			result.Failed = field.Is("error")
		}
	}
	m.addResult(result, v, func(object []byte, r step.ToolResult) []byte { return set(object, "content", r.Content) })
}

// chatContent reads a message or a delta. Ollama's messages have the same shape.
func chatContent(c *content, v value, delta bool) {
	var reasoning, details, images value
	for key, field := range v.Fields() {
		switch string(key) {
		case "content":
			chatParts(c, field)
		case "refusal":
			c.addText(field)
		case "audio":
			c.addText(field.Get("transcript"))
		case "images":
			images = field
		case "reasoning", "reasoning_content", "reasoning_text", "thinking":
			// Some servers send the same text under two of these names.
			if len(field.Inner()) > 0 {
				reasoning = field
			}
		case "reasoning_details":
			details = field
		case "tool_calls":
			for entry := range field.Each() {
				chatCall(c, entry, delta)
			}
		case "function_call":
			legacyCall(c, field)
		case "executed_tools":
			executedTools(c, field)
		}
	}
	for range images.Items() {
		c.addPlaceholder("image")
	}
	c.reasoning.Add(reasoning)
	if reasoning == nil {
		for detail := range details.Items() {
			c.reasoning.Add(detail.Any("text", "summary"))
		}
	}
}

// chatParts reads content that is a string or a list of parts, in Chat or in Responses.
func chatParts(c *content, v value) {
	if v.IsString() {
		c.addText(v)
		return
	}
	for part := range v.Each() {
		switch kind := part.Get("type"); {
		case part.IsString():
			c.addText(part)
		case kind.Is("thinking"):
			for thought := range part.Get("thinking").Each() {
				c.reasoning.AddPlain(contentText(thought))
			}
		case mediaKind(string(kind)) != "":
			c.addPlaceholder(string(kind))
		default:
			c.addText(part.Any("text", "refusal"))
		}
	}
}

func chatCall(c *content, entry value, delta bool) {
	var id, name, arguments value
	index := int64(-1)
	for key, field := range entry.Fields() {
		switch string(key) {
		case "index":
			if n, ok := field.Int(); ok {
				index = n
			}
		case "id":
			id = field
		case "function", "custom":
			if field.IsObject() {
				name, arguments = field.Get("name"), field.Any("arguments", "input")
			}
		}
	}
	var k *call
	if delta {
		k = continuedCall(c, index, id, name, arguments)
	}
	if k == nil {
		if len(id.Inner())+len(name.Inner())+len(arguments.Inner()) > 0 {
			c.addCall(id, name, arguments).index = index
		}
		return
	}
	keepFirst(&k.id, id)
	if part := name.Inner(); len(part) > 0 && string(part) != k.name {
		k.name += name.String()
	}
	k.addArguments(arguments)
}

// continuedCall finds the call that a fragment belongs to, or nil if it starts
// one. The index alone is not enough: some servers give every call index 0, or none.
func continuedCall(c *content, index int64, id, name, arguments value) *call {
	k := c.recentCall(func(k *call) bool { return index < 0 || k.index == index })
	named := len(name.Inner()) > 0
	if k != nil && len(id.Inner()) > 0 && k.id != "" && !id.Is(k.id) {
		if earlier := c.recentCall(func(k *call) bool { return id.Is(k.id) && (index < 0 || k.index == index) }); earlier != nil {
			return earlier
		}
		if named {
			return nil
		}
	}
	if k == nil && !named && len(id.Inner()) > 0 {
		return c.recentCall(func(k *call) bool { return id.Is(k.id) })
	}
	if k != nil && named && k.name != "" && k.finished() && (!name.Is(k.name) || !id.Is(k.id) || k.id == "" || len(arguments.Inner()) > 0) {
		return nil
	}
	return k
}

// finished reports whether the arguments so far are a whole object.
func (k *call) finished() bool {
	if k.whole != nil {
		return true
	}
	return bytes.HasSuffix(bytes.TrimSpace(k.fragments), []byte{'}'}) && value(step.Arguments(k.fragments.String())).IsObject()
}

func legacyCall(c *content, v value) {
	name, arguments := v.Get("name"), v.Get("arguments")
	if len(name.Inner()) > 0 {
		c.addCall(nil, name, arguments)
	} else if k := c.callAt(-1); k != nil {
		k.addArguments(arguments)
	}
}

// executedTools reads Groq's own tools, which a stream sends again once they have output.
func executedTools(c *content, tools value) {
	for tool := range tools.Items() {
		index, _ := tool.Get("index").Int()
		k := c.recentCall(func(k *call) bool { return k.hosted && k.index == index })
		if k == nil {
			k = c.addCall(nil, tool.Get("type"), tool.Get("arguments"))
		}
		k.index, k.hosted, k.result = index, true, cmp.Or(tool.Get("output").String(), k.result)
	}
}

func chatEvent(r *replyBuilder, _ []byte, v value) {
	from := 1
	if head := r.chat.head; len(head) > 0 && bytes.HasPrefix(v, head) {
		from = len(head)
	}
	for key, field := range v.FieldsFrom(from) {
		switch string(key) {
		case "id":
			keepFirst(&r.ResponseID, field)
		case "model":
			keepFirst(&r.ResponseModel, field)
		case "choices":
			r.known = true
			if start := v.Offset(key) - 1; start > from && r.Streamed {
				r.chat.head = append(r.chat.head[:0], v[:start]...)
			}
			for choice := range field.Items() {
				chatChoice(r, choice)
			}
		case "usage":
			openAIUsage(r, field)
		case "x_groq":
			openAIUsage(r, field.Get("usage"))
			r.fail(field.Get("error"))
		case "error":
			r.fail(field)
		case "object":
			if field.Is("error") {
				r.fail(v)
			}
		}
	}
}

// chatChoice reads the first choice. An agent that asks for more goes on with that one.
func chatChoice(r *replyBuilder, choice value) {
	var delta, message, text, finish, problem value
	for key, field := range choice.Fields() {
		switch string(key) {
		case "index":
			if field.Exists() && string(field) != "0" {
				return
			}
		case "delta":
			delta = field
		case "message":
			message = field
		case "text":
			text = field
		case "finish_reason":
			finish = field
		case "stop_reason":
			if finish == nil {
				finish = field
			}
		case "usage":
			openAIUsage(r, field)
		case "error":
			problem = field
		}
	}
	switch {
	case delta.IsObject() && (r.Streamed || !message.IsObject()):
		r.chat.sawDelta = true
		chatContent(&r.content, delta, true)
	case message.IsObject() && !r.chat.sawDelta:
		chatContent(&r.content, message, false)
	default:
		r.text.Add(text)
	}
	r.fail(problem)
	if r.finish(finish) {
		r.Complete = true
		if r.FinishReason == "error" && !r.Failed() {
			r.failWith("error", "the provider ended the reply with an error")
		}
	}
}
