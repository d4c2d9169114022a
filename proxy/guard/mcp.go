package guard

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/mcp"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// memory is how long a result counts against the next call, where no conversation says whether the two belong together.
const memory = 2 * time.Minute

type mcpCall struct {
	*step.ToolCall
	id json.RawMessage
}

type sessionKey struct{ caller, id string }

// session follows the MCP calls of a caller whose model traffic does not show them.
type session struct {
	streak streak
	server string
	// latest is the last call that was let through, until its result is in streak.
	latest *passed
	at     time.Time
}

// passed is a call with its reply, which may still be under way.
type passed struct {
	mcpCall
	body *alter.KeptBody
}

// onMCP answers a call that is one too many in its server's place.
func (g *Guard) onMCP(req *http.Request, seen *traffic.Request, call mcpCall, next http.RoundTripper) http.RoundTripper {
	key, server := sessionKey{caller: callerOf(seen)}, req.URL.Host+req.URL.Path
	if seen.Identity.Run == "" {
		key.id = req.Header.Get("Mcp-Session-Id")
	}
	if hint := g.judge(key, server, call); hint != "" {
		seen.Guarded, seen.Fault = true, ""
		return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
			return alter.Reply(req, http.StatusOK, alter.MCPFailure(call.id, 0, hint)), nil
		})
	}
	return alter.Tee(next, func(_ *http.Response, body *alter.KeptBody) {
		latest := &passed{call, body}
		g.update(key, func(s *session) {
			if s.settle(); s.server != server {
				s.streak = streak{}
			}
			s.server, s.latest, s.at = server, latest, time.Now()
		})
		body.Closed = func() {
			g.update(key, func(s *session) {
				if s.latest == latest {
					s.settle()
				}
			})
		}
	})
}

func (g *Guard) update(key sessionKey, change func(*session)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	s, _ := g.sessions.Get(key)
	change(&s)
	g.sessions.Add(key, s)
}

// judge goes by the caller's conversation where it can, since one client or session may serve many.
func (g *Guard) judge(key sessionKey, server string, call mcpCall) (hint string) {
	g.update(key, func(s *session) {
		known, _ := g.callers.Get(key.caller)
		if s.settle(); s.server != server || known.turn.After(s.at) || time.Since(s.at) > memory {
			s.streak = streak{}
		}
		if known.usesTools {
			hint = g.config.hintInstead(known.streak, call.ToolCall)
		} else if hint = g.config.hintInstead(s.streak, call.ToolCall); hint != "" {
			s.streak.identical++
		}
	})
	return hint
}

// settle counts the latest call. One without a result so far ends the streak.
func (s *session) settle() {
	if s.latest == nil {
		return
	}
	if result, ok := s.latest.result(); ok {
		s.streak = s.streak.after(s.latest.ToolCall, &result)
	} else {
		s.streak = streak{}
	}
	s.latest = nil
}

// result reads the reply as the tracer does.
func (p *passed) result() (result step.ToolResult, ok bool) {
	protocol := mcp.NewSession("", "")
	protocol.Feed(mcp.Message{FromClient: true, Payload: []byte(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"-"},"id":` + string(p.id) + `}`)})
	feed := func(_, message []byte) {
		for _, call := range protocol.Feed(mcp.Message{Payload: message}).Finished {
			result, ok = step.ToolResult{Content: call.Result, Failed: call.Status == step.StatusError}, true
		}
	}
	body := p.body.Bytes()
	if json.Valid(body) {
		feed(nil, body)
		return result, ok
	}
	var events wire.SSE
	events.Write(body, feed)
	events.Close(feed)
	return result, ok
}
