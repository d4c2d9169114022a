// Package mcp follows Model Context Protocol traffic, of any revision and over
// any transport, and turns its tool calls into steps.
package mcp

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

type value = rawjson.Value

// maxOpen bounds a session's unanswered requests, and its unfinished calls.
const maxOpen = 4096

// statelessRevision is the first revision without sessions, in which closing a stream cancels its request.
const statelessRevision = "2026-07-28"

// Message is one JSON-RPC payload: a request, a response, a notification or a batch of them.
type Message struct {
	FromClient bool
	// Payload is not kept.
	Payload []byte
	At      time.Time
	// Channel is a comparable value that stands for the HTTP exchange, if there is
	// one. A response pairs with a request on its own channel first, so clients
	// without sessions can share a Session although their ids collide.
	Channel any
	// ProtocolVersion is the MCP-Protocol-Version header, if there is one.
	ProtocolVersion string
}

// Update is what a message brought.
type Update struct {
	// Started calls are unanswered so far. Each is later returned as finished, exactly once.
	Started  []*Call
	Finished []*Call
	Tools    []step.ToolDefinition
}

// Session pairs the messages between a client and one server. It is not safe for concurrent use.
type Session struct {
	server, transport, version string
	// Both lists are in order of arrival.
	requests []request
	calls    []*Call
	update   Update
}

// request awaits its response. Ids are unique only for one sender.
type request struct {
	fromClient bool
	id, method string
	channel    any
	// call is the tool call that the request serves, if any.
	call *Call
}

// NewSession follows a server that goes by the given name until it tells its
// own. Transport is a network.transport: "tcp", or "pipe" for stdio.
func NewSession(server, transport string) *Session {
	return &Session{server: server, transport: transport}
}

// Sniff reports whether a payload is JSON-RPC 2.0. The start of one is usually enough.
func Sniff(payload []byte) bool {
	v := rawjson.Parse(payload)
	if v.IsArray() {
		v = v.First()
	}
	return v.Get("jsonrpc").Is("2.0")
}

// Feed reads one message. Anything that is not JSON-RPC is ignored.
func (s *Session) Feed(m Message) Update {
	s.version = cmp.Or(rawjson.Clean(m.ProtocolVersion), s.version)
	for v := range rawjson.Parse(m.Payload).Each() {
		switch e := readEnvelope(v); {
		case e.method != "" && e.id != "":
			s.request(m, e)
		case e.method != "":
			s.notification(m, e)
		case e.result != nil || e.problem.Exists():
			s.response(m, e)
		}
	}
	return s.take()
}

// Fail ends the calls that an HTTP error left unanswered on a channel.
func (s *Session) Fail(channel any, status int, body []byte, at time.Time) []*Call {
	const excerpt = 2048
	message := cmp.Or(
		rawjson.Parse(body).Get("error", "message").String(),
		rawjson.Clean(string(bytes.TrimSpace(body[:min(len(body), excerpt)]))),
		http.StatusText(status))
	for _, call := range s.abandon(channel) {
		call.fail(strconv.Itoa(status), step.FailedByHTTP, message)
		s.finish(call, at)
	}
	return s.take().Finished
}

// Hangup says that a channel's response ended. Its unanswered calls end too,
// unless their revision lets the client resume the stream and get the answer there.
func (s *Session) Hangup(channel any, at time.Time) []*Call {
	if s.version == "" || s.version >= statelessRevision {
		for _, call := range s.abandon(channel) {
			s.finish(call, at)
		}
		return s.take().Finished
	}
	for _, r := range s.requests {
		if r.channel == channel && r.method == methodCallTool {
			r.call.End = at
		}
	}
	return nil
}

// Close ends every call that is still open.
func (s *Session) Close(at time.Time) []*Call {
	open := s.calls
	s.calls, s.requests = nil, nil
	for _, call := range open {
		s.finish(call, cmp.Or(call.End, at))
	}
	return s.take().Finished
}

// Open counts the calls that a client is still waiting for.
func (s *Session) Open() int {
	open := 0
	for _, call := range s.calls {
		if call.End.IsZero() {
			open++
		}
	}
	return open
}

func (s *Session) take() Update {
	update := s.update
	s.update = Update{}
	return update
}

// abandon forgets the client's requests on a channel, and returns the tool calls among them.
func (s *Session) abandon(channel any) (calls []*Call) {
	s.requests = slices.DeleteFunc(s.requests, func(r request) bool {
		mine := r.fromClient && r.channel == channel
		if mine && r.method == methodCallTool {
			calls = append(calls, r.call)
		}
		return mine
	})
	return calls
}

func (s *Session) finish(call *Call, at time.Time) {
	if call.finished {
		return
	}
	call.finished, call.End, call.MCP.Server = true, at, s.server
	s.calls = slices.DeleteFunc(s.calls, func(c *Call) bool { return c == call })
	s.requests = slices.DeleteFunc(s.requests, func(r request) bool { return r.call == call })
	s.update.Finished = append(s.update.Finished, call)
}

// answered removes and returns the request that has an id, preferring one on the given channel.
func (s *Session) answered(fromClient bool, id string, channel any) (request, bool) {
	found := -1
	for i := range s.requests {
		r := &s.requests[i]
		if r.fromClient != fromClient {
			continue
		}
		// A server that could not read a request answers with a null id, which only the channel can place.
		if r.channel == channel && (r.id == id || id == "" && channel != nil && r.method == methodCallTool && s.transport != "pipe") {
			found = i
			break
		}
		if r.id == id {
			found = i
		}
	}
	if found < 0 {
		return request{}, false
	}
	r := s.requests[found]
	s.requests = slices.Delete(s.requests, found, found+1)
	return r, true
}

// latestCall returns the newest open call that matches, or nil.
func (s *Session) latestCall(match func(*Call) bool) *Call {
	for _, call := range slices.Backward(s.calls) {
		if match(call) {
			return call
		}
	}
	return nil
}
