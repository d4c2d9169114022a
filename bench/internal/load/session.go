// Package load makes up an agent's traffic, and plays both its ends: the client and the upstream.
package load

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Model is the model that every request names.
const Model = "gpt-4o-mini"

const (
	chatPath = "/v1/chat/completions"
	mcpPath  = "/mcp"
	// ticketPrefix marks the number by which the upstream knows a request. It is
	// in the body, since a gateway does not pass headers on.
	ticketPrefix = "bench-ticket-"
)

// Session is the traffic of one run.
type Session struct {
	calls []*call
	// Steps is how many the run has.
	Steps int
}

// call is a request and the reply that it will get.
type call struct {
	ticket  string
	path    string
	request []byte
	// reply has one piece for each event of a stream. It is empty for an MCP notification.
	reply      [][]byte
	streamed   bool
	mcpSession string
	// says is the reply's text or tool arguments, which even a gateway must keep.
	says string
	// pause and crowd make a stream slow.
	pause time.Duration
	crowd *Crowd
	// intact is set by the upstream if the request came byte for byte.
	intact atomic.Bool
}

var tickets atomic.Int64

func newCall(path string) *call {
	return &call{path: path, ticket: fmt.Sprintf("%s%010d", ticketPrefix, tickets.Add(1))}
}

// chat is a conversation in OpenAI's format.
type chat struct {
	writer
	Session
	messages [][]byte
}

var (
	systemPrompts = sync.OnceValue(func() (prompts [8]json.RawMessage) {
		for i := range prompts {
			prompts[i] = encode(object{"role": "system", "content": newWriter(uint64(i)).prose(700)})
		}
		return prompts
	})
	chatTools = sync.OnceValue(func() json.RawMessage {
		var list []object
		for _, t := range tools {
			list = append(list, object{"type": "function", "function": object{"name": t.name, "description": t.description, "parameters": t.schema()}})
		}
		return encode(list)
	})
)

func newChat(seed uint64) *chat {
	c := &chat{writer: newWriter(seed)}
	c.messages = [][]byte{systemPrompts()[c.IntN(len(systemPrompts()))]}
	c.add(object{"role": "user", "content": c.prose(300 + c.IntN(300))})
	return c
}

func (c *chat) add(message object) { c.messages = append(c.messages, encode(message)) }

func (c *chat) ask(options string) *call {
	next := newCall(chatPath)
	next.request = fmt.Appendf(nil, `{"messages":[%s],"model":%q,"tools":%s,%s"user":%q}`,
		bytes.Join(c.messages, []byte(",")), Model, []byte(chatTools()), options, next.ticket)
	c.calls, c.Steps = append(c.calls, next), c.Steps+1
	return next
}

func usage(request []byte, output int) string {
	return fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,"prompt_tokens_details":{"cached_tokens":0}}`,
		len(request)/4, output, len(request)/4+output)
}

func (c *chat) answer(message object, says, finish string) {
	next := c.ask("")
	c.add(message)
	next.says, next.reply = says, [][]byte{fmt.Appendf(nil,
		`{"id":%q,"object":"chat.completion","created":1790000000,"model":%q,"choices":[{"index":0,"message":%s,"logprobs":null,"finish_reason":%q}],"usage":%s}`,
		c.id("chatcmpl-"), Model, c.messages[len(c.messages)-1], finish, usage(next.request, len(says)/4))}
}

func converse(seed uint64, toolCalls, resultBytes int) *chat {
	c := newChat(seed)
	for range toolCalls {
		id := c.id("call_")
		name, arguments, result, _ := c.use(resultBytes)
		c.answer(object{"role": "assistant", "content": nil, "tool_calls": []object{
			{"id": id, "type": "function", "function": object{"name": name, "arguments": string(arguments)}},
		}}, string(arguments), "tool_calls")
		c.add(object{"role": "tool", "tool_call_id": id, "content": result})
		c.Steps++
	}
	text := c.prose(200 + c.IntN(300))
	c.answer(object{"role": "assistant", "content": text}, text, "stop")
	return c
}

// Conversation calls tools, one a turn, and then answers. With no tool calls it is one request of about 2 KB.
func Conversation(seed uint64, toolCalls, resultBytes int) Session {
	return converse(seed, toolCalls, resultBytes).Session
}

// Transcript is a [Conversation] as a line for `wirescore score`.
func Transcript(seed uint64, toolCalls, resultBytes int) []byte {
	return fmt.Appendf(nil, "{\"messages\":[%s]}\n", bytes.Join(converse(seed, toolCalls, resultBytes).messages, []byte(",")))
}

// Stream is one request of about 2 KB whose reply has that many events of text, back to back.
func Stream(seed uint64, events int) Session {
	c := newChat(seed)
	next := c.ask(`"stream":true,"stream_options":{"include_usage":true},`)
	head := fmt.Sprintf(`data: {"id":%q,"object":"chat.completion.chunk","created":1790000000,"model":%q,"choices":`, c.id("chatcmpl-"), Model)
	event := func(delta, finish string) {
		next.reply = append(next.reply, []byte(head+`[{"index":0,"delta":{`+delta+`},"logprobs":null,"finish_reason":`+finish+"}],\"usage\":null}\n\n"))
	}
	var says strings.Builder
	for role := `"role":"assistant",`; len(next.reply) < events; role = "" {
		word := " " + c.word()
		says.WriteString(word)
		event(role+`"content":`+string(encode(word)), "null")
	}
	event("", `"stop"`)
	next.reply = append(next.reply, []byte(head+`[],"usage":`+usage(next.request, events)+"}\n\n"), []byte("data: [DONE]\n\n"))
	next.says, next.streamed = says.String(), true
	return c.Session
}

// SlowStream is a [Stream] that stops after its first event until its whole crowd is open, and then pauses between events.
func SlowStream(seed uint64, events int, pause time.Duration, crowd *Crowd) Session {
	s := Stream(seed, events)
	s.calls[0].pause, s.calls[0].crowd = pause, crowd
	return s
}

// MCP is a session over Streamable HTTP that lists the tools and then calls them.
func MCP(seed uint64, toolCalls int) Session {
	w := newWriter(seed)
	s, id := Session{Steps: toolCalls}, w.id("")
	exchange := func(method string, params, result object) {
		next := newCall(mcpPath)
		params["_meta"] = object{"ticket": next.ticket}
		request := object{"jsonrpc": "2.0", "method": method, "params": params}
		if result != nil {
			request["id"] = len(s.calls)
			next.reply = [][]byte{encode(object{"jsonrpc": "2.0", "id": len(s.calls), "result": result})}
		}
		next.request, next.mcpSession = encode(request), id
		s.calls = append(s.calls, next)
	}
	exchange("initialize",
		object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}},
		object{"protocolVersion": "2025-06-18", "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "shop", "version": "1"}})
	exchange("notifications/initialized", object{}, nil)
	var list []object
	for _, t := range tools {
		list = append(list, object{"name": t.name, "description": t.description, "inputSchema": t.schema(), "annotations": object{"readOnlyHint": true}})
	}
	exchange("tools/list", object{}, object{"tools": list})
	for range toolCalls {
		name, arguments, result, failed := w.use(1000)
		exchange("tools/call", object{"name": name, "arguments": arguments},
			object{"content": []object{{"type": "text", "text": result}}, "isError": failed})
	}
	return s
}
