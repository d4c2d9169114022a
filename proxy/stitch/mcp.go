package stitch

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/mcp"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

// session is one client's dealings with one MCP server, over however many exchanges.
type session struct {
	server *server
	// streamed means that every reply comes on one long exchange: stdio, or the old SSE transport.
	streamed bool

	mu       sync.Mutex
	protocol *mcp.Session
	flights  map[*mcp.Call]*flight
}

// mcpExchange follows one exchange of a session.
type mcpExchange struct {
	*exchange
	// session is nil for an event stream until that shows itself to be MCP's.
	session *session
	// greets means that the request is an initialize, whose reply may name the session.
	greets bool
	// carries means that this is the session's long exchange.
	carries bool
	ended   bool
	events  wire.SSE
	plain   watcher
}

func (x *exchange) watchMCP(body []byte) watcher {
	w := &mcpExchange{exchange: x, carries: x.req.Stdio}
	id := x.sessionKey(x.req.URL, x.req.Header.Get(sessionHeader))
	w.session, _ = x.t.sessions.Get(id)
	w.greets = rawjson.Parse(body).Get("method").Is("initialize") && (w.session == nil || !w.session.streamed)
	switch {
	case w.greets || w.carries:
		w.session = x.newSession(x.req.URL, w.carries)
	case w.session == nil:
		w.session = x.newSession(x.req.URL, false)
		if other, raced, _ := x.t.sessions.PeekOrAdd(id, w.session); raced {
			w.session = other
		}
	}
	if len(body) > 0 {
		w.message(true, body, x.req.Start)
	}
	if x.status != 0 {
		w.responded()
	}
	return w
}

func (x *exchange) sessionKey(u *url.URL, id string) key {
	who := x.req.Identity
	k := bySession.withText(who.Run).withText(u.Hostname()).withText(u.Port()).withText(u.Path).withText(u.RawQuery)
	if id != "" {
		return k.withText(id)
	}
	return k.withText(x.req.Client).withText(who.Agent).withText(who.Task)
}

func (x *exchange) newSession(u *url.URL, streamed bool) *session {
	transport := "tcp"
	if x.req.Stdio {
		transport = "pipe"
	}
	id := bySession.withText(x.req.Identity.Run).withText(u.Host).withText(u.Path)
	known, ok := x.t.servers.Get(id)
	if !ok {
		known = &server{}
		x.t.servers.Add(id, known)
	}
	return &session{server: known, streamed: streamed, protocol: mcp.NewSession(u.Host, transport), flights: map[*mcp.Call]*flight{}}
}

func (w *mcpExchange) responded() {
	if w.greets {
		w.t.sessions.Add(w.sessionKey(w.req.URL, w.header.Get(sessionHeader)), w.session)
	}
}

func (w *mcpExchange) chunk(chunk []byte, at time.Time) {
	switch {
	case w.plain != nil:
	case w.isEventStream() && w.header.Get("Content-Encoding") == "":
		w.events.Write(chunk, func(name, data []byte) { w.event(name, data, at) })
	case w.session != nil:
		w.reply.write(chunk, 0)
	}
}

func (w *mcpExchange) isEventStream() bool {
	return strings.HasPrefix(w.header.Get("Content-Type"), eventStream)
}

func (w *mcpExchange) event(name, data []byte, at time.Time) {
	switch {
	case w.plain != nil:
	case w.session != nil:
		w.message(false, data, at)
	case string(name) == "endpoint": // the old transport says where to post
		if posts, err := w.req.URL.Parse(strings.TrimSpace(string(data))); err == nil {
			w.session, w.carries = w.newSession(posts, true), true
			w.t.sessions.Add(w.sessionKey(posts, ""), w.session)
		}
	default:
		w.plain = w.watchPlain()
	}
}

func (w *mcpExchange) message(fromClient bool, payload []byte, at time.Time) {
	s := w.session
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	update := s.protocol.Feed(mcp.Message{FromClient: fromClient, Payload: payload, At: at, Channel: w, ProtocolVersion: w.req.Header.Get(versionHeader)})
	if len(update.Tools) > 0 {
		for i := range update.Tools {
			w.t.opts.Redactor.Tool(&update.Tools[i])
		}
		s.server.list(update.Tools)
		w.t.offer(w.req.Identity.Run, s.server)
	}
	for _, call := range update.Started {
		f := new(w.newFlight(step.KindTool, at))
		f.step.Name, f.step.Arguments, f.step.Via = call.Name, call.Arguments, step.ViaMCP
		if call.TraceParent != "" {
			f.link = linkIn(http.Header{"Traceparent": {call.TraceParent}})
		}
		s.flights[call] = f
		req := *w.req
		req.Start = at
		w.t.beginTool(&req, f, w.sessionKey(req.URL, req.Header.Get(sessionHeader)), s.server, nil)
	}
	w.finish(update.Finished, at)
}

// finish needs the session's lock.
func (w *mcpExchange) finish(calls []*mcp.Call, at time.Time) {
	for _, call := range calls {
		f := w.session.flights[call]
		if f == nil {
			continue
		}
		delete(w.session.flights, call)
		s := call.Step
		s.Start, s.Sequence, s.Thread, s.CallID, s.CalledAs = f.step.Start, f.step.Sequence, f.step.Thread, f.step.CallID, f.step.CalledAs
		s.Kind, s.Observed, s.Via, s.Marks = step.KindTool, true, step.ViaMCP, f.step.Marks
		if call.Channel == w && (w.status != 0 || w.ended) {
			s.Marks = w.req.Marks
		}
		if s.Guarded {
			s.ErrorType, s.FailedBy = step.ErrorGuarded, ""
		}
		if w.events.Dropped > 0 {
			w.Gap(step.CaptureTruncated)
		}
		// A reply that was too large for us did reach the client.
		if w.gap != "" && s.Status == step.StatusUnanswered {
			s.Status = step.StatusOK
			w.t.noteGap(&s, w.gap)
		}
		w.t.endCall(f, &s, at)
	}
}

func (w *mcpExchange) end(err error, at time.Time) {
	w.ended = true
	body, gap := w.reply.content(w.header)
	w.Gap(gap)
	if w.isEventStream() {
		each := func(name, data []byte) { w.event(name, data, at) }
		w.events.Write(body, each)
		w.events.Close(each)
	} else if len(body) > 0 && gap == "" {
		w.message(false, body, at)
	}
	if w.session != nil {
		w.hangUp(body, err, at)
		return
	}
	if w.plain == nil {
		w.plain = w.watchPlain()
	}
	w.plain.end(err, at)
}

// hangUp ends the calls whose replies could only have come on this exchange.
func (w *mcpExchange) hangUp(body []byte, err error, at time.Time) {
	s := w.session
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case w.carries || w.req.Method == http.MethodDelete && w.req.Header.Get(sessionHeader) != "":
		w.finish(s.protocol.Close(at), at)
		if !w.carries {
			w.t.sessions.Remove(w.sessionKey(w.req.URL, w.req.Header.Get(sessionHeader)))
		}
	case w.status >= http.StatusBadRequest:
		w.finish(s.protocol.Fail(w, w.status, body, at), at)
	case w.status == 0 && err != nil && !errors.Is(err, traffic.ErrClientGone):
		w.finish(s.protocol.Fail(w, http.StatusBadGateway, []byte(err.Error()), at), at)
	case w.status != http.StatusAccepted && !s.streamed:
		w.finish(s.protocol.Hangup(w, at), at)
	}
	for call, f := range s.flights {
		if call.Channel == w {
			w.t.leave(f, w.req.Marks, !call.End.IsZero())
		}
	}
}

// offer gives an explicit run the tools of a server that it has listed and may never call.
func (t *Tracer) offer(runID string, s *server) {
	t.lock()
	defer t.unlock()
	if r := t.named[runID]; r != nil {
		r.servers = withOnce(r.servers, s)
	}
}
