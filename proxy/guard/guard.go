// Package guard interrupts an agent that repeats a tool call to no purpose,
// with a hint to change course.
//
// A conversation's history says by itself which results deserve a hint, so the
// same hints come back on every turn, and no run id is needed.
package guard

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// maxCallers is how many runs or clients are remembered, and again how many MCP sessions.
const maxCallers = 8192

// Guard is a [traffic.Interceptor]. It goes last, so that it sees what the agent sees.
type Guard struct {
	config    Config
	requested *alter.Requested[streak]

	mu       sync.Mutex
	callers  *simplelru.LRU[string, caller]
	sessions *simplelru.LRU[sessionKey, session]
}

// caller is what a run, or without one a client, last told its model.
type caller struct {
	// usesTools means that its model calls tools natively, so that streak is that of a whole conversation.
	usesTools bool
	streak    streak
	// turn is when it last passed on a user's message.
	turn time.Time
}

// New does not look at Enabled. The config must be valid.
func New(config Config) *Guard {
	g := &Guard{config: config, requested: alter.NewRequested[streak]()}
	// These fail only on a size below 1.
	g.callers, _ = simplelru.NewLRU[string, caller](maxCallers, nil)
	g.sessions, _ = simplelru.NewLRU[sessionKey, session](maxCallers, nil)
	return g
}

// Intercept implements [traffic.Interceptor].
func (g *Guard) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	if req.Method != http.MethodPost {
		return next
	}
	if model, ok := alter.ModelCallOf(req); ok {
		return g.onModel(req, seen, &model, next)
	}
	if call, id := alter.MCPCallOf(req); id != nil {
		return g.onMCP(req, seen, mcpCall{call, id}, next)
	}
	return next
}

func callerOf(seen *traffic.Request) string {
	if seen.Identity.Run != "" {
		return seen.Identity.Run
	}
	return "\n" + seen.Client + "\n" + seen.Identity.Agent
}

// onModel adds hints to the results in a model request.
func (g *Guard) onModel(req *http.Request, seen *traffic.Request, model *alter.ModelCall, next http.RoundTripper) http.RoundTripper {
	if len(model.Messages) == 0 {
		return next
	}
	who, history := callerOf(seen), model.History()
	current, edits := g.review(who, &history)
	model.RewriteResults(req, seen, edits, func(_ int, marks *step.Marks) { marks.Guarded = true })

	g.mu.Lock()
	defer g.mu.Unlock()
	known, _ := g.callers.Get(who)
	known.usesTools, known.streak = len(model.Tools) > len("null") || len(history.Answers) > 0, current
	if history.Last.Role == step.RoleUser && !isObservation(history.Last.Text) {
		known.turn = time.Now()
	}
	g.callers.Add(who, known)
	return g.requested.Watch(who, model, current, next)
}

// isObservation knows how agents without native tool calls pass a result on as the user.
func isObservation(text string) bool {
	const start = 200
	return strings.Contains(text[:min(len(text), start)], "Observation")
}

// review gives the streak that a conversation ends in, and the results that need a hint.
func (g *Guard) review(who string, history *alter.History) (current streak, edits map[int]step.ToolResult) {
	edits = map[int]step.ToolResult{}
	turn := 0
	for position, answer := range history.Answers {
		if answer.Orphan {
			call, before, ok := g.requested.Find(who, answer.CallID)
			if !ok {
				current = streak{}
				continue
			}
			if answer.Call = call; position == 0 {
				current = before
			}
		}
		if answer.Turn != turn {
			current, turn = streak{}, answer.Turn
		}
		before := current
		// Calls that were made together are one attempt: the agent had not seen the first fail.
		if current = current.after(&answer.Call, &answer.ToolResult); answer.Together && before.failed && current.failed {
			current.identical, current.sameError = min(current.identical, before.identical), min(current.sameError, before.sameError)
		}
		// A call that was interrupted on its way to an MCP server has had its hint.
		if hint := g.config.hintAfter(current); hint != "" && !isHint(&answer.ToolResult) {
			answer.Content += "\n\n" + hint
			edits[position] = answer.ToolResult
		}
	}
	if history.Turns != turn {
		current = streak{}
	}
	return current, edits
}
