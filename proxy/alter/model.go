package alter

import (
	"net/http"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// ModelCall is a request that asks a model for something.
type ModelCall struct {
	Endpoint wire.Endpoint
	wire.Request
	// Editable is the body if it may be changed, which a signed or compressed one may not.
	Editable []byte
	// Continuable means that the provider may keep the history, so that a later request has results without their calls.
	Continuable bool
}

// ModelCallOf goes by the body as well as the path, since a mail service can have a /v1/messages too.
func ModelCallOf(req *http.Request) (ModelCall, bool) {
	endpoint, ok := wire.Recognise(req.Method, req.URL)
	if !ok || endpoint.Fetch != "" || endpoint.Socket {
		return ModelCall{}, false
	}
	sent := Peek(req)
	encoding := req.Header.Get("Content-Encoding")
	body, _ := wire.Decompress(encoding, sent, MaxBody) // the start of a body is enough to know it by
	call := ModelCall{Endpoint: endpoint}
	call.Request, _ = endpoint.Request(body)
	if encoding == "" && !isSigned(req) {
		call.Editable = sent
	}
	path := strings.TrimRight(req.URL.Path, "/")
	call.Continuable = strings.Contains(path, "/responses") || strings.HasSuffix(path, "/messages") && rawjson.Parse(body).Get("thread").Exists()
	isChat := strings.HasSuffix(path, "/chat/completions")
	return call, call.Model != "" || isChat && (len(call.Messages) > 0 || req.ContentLength > MaxBody)
}

// isSigned knows the signatures that cover a request's body.
func isSigned(req *http.Request) bool {
	scheme, _, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	return strings.Contains(strings.ToUpper(scheme), "HMAC") || strings.HasPrefix(scheme, "AWS4-") || scheme == "Signature" ||
		req.Header.Get("Signature") != "" || req.Header.Get("Content-Digest") != "" || req.URL.Query().Has("X-Amz-Signature")
}

// Answer is a tool's result in a model request, with the call that it answers.
type Answer struct {
	step.ToolResult
	Call step.ToolCall
	// Orphan means that the call is not in the request, so that Call has at most a name.
	Orphan bool
	// Turn counts the user's messages before the result.
	Turn int
	// Together means that the model asked for the call before it had seen the previous result.
	Together bool
}

// History is what a model request says of the tools used so far.
type History struct {
	// Answers are in the order of their positions in the request.
	Answers []Answer
	// Turns counts the user's messages, and Last is the request's last message.
	Turns int
	Last  step.Message
}

// History pairs each tool result of the request with its call.
func (m *ModelCall) History() (h History) {
	var open []step.ToolCall
	together := false
	for _, raw := range m.Messages {
		h.Last = m.Endpoint.Message(raw)
		if h.Last.Role == step.RoleUser && len(h.Last.ToolResults) == 0 {
			h.Turns++
		}
		open, together = append(open, h.Last.ToolCalls...), together && len(h.Last.ToolCalls) == 0
		for _, result := range h.Last.ToolResults {
			answer := Answer{ToolResult: result, Call: step.ToolCall{Name: result.Name}, Orphan: true, Turn: h.Turns, Together: together}
			if i := slices.IndexFunc(open, answer.answers); i >= 0 {
				answer.Call, answer.Orphan = open[i], false
				open = slices.Delete(open, i, i+1)
			}
			h.Answers, together = append(h.Answers, answer), true
		}
	}
	return h
}

// answers goes by the id, or without ids by the name.
func (a *Answer) answers(call step.ToolCall) bool {
	if call.ID != "" && a.CallID != "" {
		return call.ID == a.CallID
	}
	return a.Name == "" || call.Name == a.Name
}

// RewriteResults changes what the model is told of the tool results at some
// positions, and adds mark to what observers know of each. The agent's own
// history keeps the true result, so the caller makes the same change in each
// later request. A request that is not editable is left as it is.
func (m *ModelCall) RewriteResults(req *http.Request, seen *traffic.Request, edits map[int]step.ToolResult, mark func(position int, marks *step.Marks)) {
	if m.Editable == nil || len(edits) == 0 {
		return
	}
	if seen.Results == nil {
		seen.Results = map[int]step.Marks{}
	}
	ReplaceBody(req, m.Endpoint.RewriteToolResults(m.Editable, func(position int, _ step.ToolResult) (step.ToolResult, bool) {
		edited, ok := edits[position]
		if ok {
			marks := seen.Results[position]
			mark(position, &marks)
			seen.Results[position] = marks
		}
		return edited, ok
	}))
}

// SameTool allows for the prefix that a framework puts before an MCP tool's own name.
func SameTool(calledAs, own string) bool {
	prefix, ok := strings.CutSuffix(calledAs, own)
	return ok && (prefix == "" || strings.ContainsAny(prefix[len(prefix)-1:], "_-."))
}
