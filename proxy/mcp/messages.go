package mcp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wirescore/wirescore/step"
)

const (
	methodCallTool = "tools/call"
	methodElicit   = "elicitation/create"
	metaPrefix     = "io.modelcontextprotocol/"
)

// envelope is one JSON-RPC message. Its id keeps the quotes of a string, since 1 and "1" differ.
type envelope struct {
	id, method              string
	params, result, problem value
}

func readEnvelope(v value) (e envelope) {
	for key, field := range v.Fields() {
		switch string(key) {
		case "id":
			e.id = requestID(field)
		case "method":
			e.method = field.String()
		case "params":
			e.params = field
		case "result":
			e.result = field
		case "error":
			e.problem = field
		}
	}
	return e
}

func requestID(v value) string {
	if v.IsString() {
		return `"` + v.String() + `"`
	}
	return strings.TrimSuffix(v.String(), ".0")
}

// meta reads one of the protocol's own keys in _meta. Some encoders escape the slash.
func meta(holder value, name string) value {
	return holder.Get("_meta").Any(metaPrefix+name, strings.Replace(metaPrefix, "/", `\/`, 1)+name)
}

func (s *Session) request(m Message, e envelope) {
	s.version = cmp.Or(meta(e.params, "protocolVersion").String(), s.version)
	r := request{fromClient: m.FromClient, id: e.id, method: e.method, channel: m.Channel}
	switch {
	case e.method == methodCallTool:
		r.call = s.callTool(m, e)
	case e.method == methodElicit:
		if r.call = s.asker(m, e.params); r.call != nil {
			r.call.ask(e.id, e.params)
		}
	case strings.HasPrefix(e.method, "tasks/") && m.FromClient:
		if r.call = s.taskCall(e.params); r.call != nil {
			r.call.answerAll(e.params.Get("inputResponses"))
		}
	}
	if len(s.requests) >= maxOpen {
		oldest := s.requests[0]
		s.requests = slices.Delete(s.requests, 0, 1)
		if oldest.method == methodCallTool {
			s.evict(oldest.call, m.At)
		}
	}
	s.requests = append(s.requests, r)
}

// callTool starts a call, or continues one that had asked for input.
func (s *Session) callTool(m Message, e envelope) *Call {
	name, arguments := e.params.Get("name").String(), e.params.Get("arguments")
	if call := s.continued(name, arguments, e.params); call != nil {
		call.awaitsInput, call.exchange = false, m.Channel
		call.answerAll(e.params.Get("inputResponses"))
		return call
	}
	if len(s.calls) >= maxOpen {
		s.evict(s.calls[0], m.At)
	}
	call := &Call{TraceParent: e.params.Get("_meta", "traceparent").String(), Channel: m.Channel, exchange: m.Channel}
	call.Common = step.Common{Kind: step.KindTool, Status: step.StatusUnanswered, Start: m.At, Observed: true}
	call.Tool = step.Tool{Name: name, Arguments: callArguments(arguments), Via: step.ViaMCP, MCP: &step.MCPCall{
		Server: s.server, ProtocolVersion: s.version, RequestID: strings.Trim(e.id, `"`), Transport: s.transport,
	}}
	s.calls = append(s.calls, call)
	s.update.Started = append(s.update.Started, call)
	return call
}

func (s *Session) evict(call *Call, at time.Time) {
	call.Capture = step.CaptureTruncated
	s.finish(call, at)
}

// continued finds the call that a request repeats with the input that it asked for.
func (s *Session) continued(name string, arguments, params value) *Call {
	if !params.Any("inputResponses", "requestState").Exists() {
		return nil
	}
	state, repeated := params.Get("requestState").String(), callArguments(arguments)
	waiting := func(c *Call) bool { return c.awaitsInput && c.Name == name && c.requestState == state }
	same := s.latestCall(func(c *Call) bool { return waiting(c) && sameJSON(c.Arguments, repeated) })
	if same != nil {
		return same
	}
	return s.latestCall(waiting)
}

// asker finds the call on whose behalf a server asks. Without a task or a
// channel to go by, as over stdio, it is the newest one that is not asking already.
func (s *Session) asker(m Message, params value) *Call {
	return cmp.Or(
		s.taskCall(meta(params, "related-task")),
		s.latestCall(func(c *Call) bool { return c.exchange == m.Channel && len(c.asked) == 0 }),
		s.latestCall(func(c *Call) bool { return c.exchange == m.Channel }),
		s.latestCall(func(c *Call) bool { return len(c.asked) == 0 }),
		s.latestCall(func(*Call) bool { return true }))
}

func (s *Session) taskCall(task value) *Call {
	id := task.Get("taskId").String()
	if id == "" {
		return nil
	}
	return s.latestCall(func(c *Call) bool { return c.taskID == id })
}

func (s *Session) notification(m Message, e envelope) {
	switch e.method {
	case "notifications/cancelled":
		id := requestID(e.params.Get("requestId"))
		if id == "" {
			return
		}
		if r, ok := s.answered(m.FromClient, id, m.Channel); ok && r.method == methodCallTool {
			r.call.cancel(e.params.Get("reason").String())
			s.finish(r.call, m.At)
		}
	case "notifications/tasks/status", "notifications/tasks":
		if call := s.taskCall(e.params); call != nil && call.followTask(e.params, m.At) {
			s.finish(call, m.At)
		}
	}
}

func (s *Session) response(m Message, e envelope) {
	r, ok := s.answered(!m.FromClient, e.id, m.Channel)
	if !ok {
		return
	}
	s.nameServer(meta(e.result, "serverInfo"))
	switch {
	case r.method == "initialize", r.method == "server/discover":
		s.nameServer(e.result.Get("serverInfo"))
		s.version = cmp.Or(e.result.Get("protocolVersion").String(), s.version)
	case r.method == "tools/list":
		for tool := range e.result.Get("tools").Items() {
			s.update.Tools = append(s.update.Tools, definition(tool))
		}
	case r.call != nil && r.call.receive(r, e, m.At):
		s.finish(r.call, m.At)
	}
}

func (s *Session) nameServer(info value) {
	s.server = cmp.Or(info.Get("name").String(), s.server)
}
