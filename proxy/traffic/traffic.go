// Package traffic is the seam between whatever carries an agent's requests
// (the live relay, a HAR file, the stdio wrapper) and whatever watches them.
package traffic

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/wirescore/wirescore/step"
)

// Identity is what a client said about its run, in its proxy credential, its
// base URL or X-Wirescore headers. Any part may be empty.
type Identity struct {
	Run          string
	Agent        string
	AgentVersion string
	Task         string
}

// Request is the head of a request, as the upstream receives it.
type Request struct {
	Identity Identity
	// Client is the caller's address without its port, if it is known.
	Client string
	Start  time.Time
	Method string
	URL    *url.URL
	Header http.Header
	// ContentLength is -1 if unknown.
	ContentLength int64
	// Stdio means that the exchange is a wrapped MCP server's session: one
	// Message for each line, with the server's name as the URL's host.
	Stdio bool
	Intervention
}

// Intervention is what interceptors did to an exchange. It is final once
// Response or End is called.
type Intervention struct {
	step.Marks
	// Refused means that the request was kept from its host.
	Refused bool
	// Call is the tool call that a plain HTTP request amounts to, when it was
	// answered by a mocked route. The response's body is the tool's result.
	Call *step.ToolCall
	// Results marks tool results that were rewritten inside a model request,
	// by their position among all the tool results in that request.
	Results map[int]step.Marks
}

// Observer watches exchanges. It must be safe for concurrent use and must never block.
type Observer interface {
	Begin(*Request) Exchange
}

// Exchange receives one request and its response. Calls never overlap, and End
// comes exactly once and last. Bodies arrive as they are on the wire, still
// compressed, in chunks that are valid only during the call. A chunk is shown
// before it is passed on.
type Exchange interface {
	RequestBody(chunk []byte)
	// RequestEnd says that the whole request body was shown. It comes for an empty body too.
	RequestEnd()
	Response(status int, header http.Header, at time.Time)
	ResponseBody(chunk []byte, at time.Time)
	// Message is one whole, decompressed WebSocket message or stdio line.
	Message(fromClient bool, payload []byte, at time.Time)
	// Gap says that some of the exchange could not be shown.
	Gap(step.Capture)
	// End's error is nil if the response was complete.
	End(err error, at time.Time)
}

// ErrClientGone ends an exchange whose client hung up.
var ErrClientGone = errors.New("the client hung up")

// Interceptor changes traffic on request: mocks, faults, replay and the guard.
// Without one, traffic is only watched.
type Interceptor interface {
	// Intercept may rewrite req before it is observed, and returns what shall
	// answer it: next, to leave it alone. It records what it does in
	// seen.Intervention. Observers see the response that the agent gets.
	Intercept(req *http.Request, seen *Request, next http.RoundTripper) http.RoundTripper
}

// MaxMessage is the size of the largest Message. A larger one is passed on, and leaves a Gap.
const MaxMessage = 32 << 20
