package wire

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

// Reply is a decoded model reply. Of a cut stream it holds what arrived.
type Reply struct {
	step.LLM
	// ErrorType is the HTTP status from 400 up, or else the provider's code for an
	// error inside the body. It is empty if the call did not fail.
	ErrorType string
	// Error is the provider's message. It is also set for a prompt that was blocked, which is no failure.
	Error string
	// Complete means that the reply reached its format's end, or its error.
	Complete bool
	// Pending means that a background response is still running; see [Endpoint.Fetch].
	Pending bool
	// Undecodable means that the body held nothing that the format knows.
	Undecodable    bool
	ConversationID string
}

// Failed reports whether the provider answered with an error.
func (r *Reply) Failed() bool { return r.ErrorType != "" }

// Reply decodes a whole, decompressed response body in any framing.
func (e Endpoint) Reply(status int, header http.Header, body []byte) Reply {
	r := replyBuilder{format: e.format}
	r.Operation, r.Provider = e.Operation, e.Provider
	if status >= http.StatusBadRequest {
		r.httpError(status, header, body)
		return r.Reply
	}
	r.readFrames(header.Get("Content-Type"), body)
	r.headerUsage(header)
	return r.reply()
}

// replyBuilder gathers a reply from its events. It keeps no slice of them.
type replyBuilder struct {
	Reply
	content
	format *format
	// known means that some event belonged to the format.
	known bool
	// The rest is the state of single formats.
	chat      chatState
	gemini    geminiState
	responses responsesState
	// uncachedInput is the input count of the APIs that report cached tokens beside it.
	uncachedInput *int64
	// plainUsage is what a prompt-only model says of itself. Bedrock's own counts come first.
	plainUsage step.Usage
}

func (r *replyBuilder) reply() Reply {
	r.gemini.flush(r)
	out := r.Reply
	out.Text, out.Reasoning = r.text.String(), r.reasoning.String()
	out.ToolCalls = r.clientCalls()
	for i := range r.calls {
		if k := &r.calls[i]; k.hosted {
			out.ProviderTools = append(out.ProviderTools, step.ProviderTool{ToolCall: k.toolCall(), Result: k.result, Failed: k.failed})
		}
	}
	if r.uncachedInput != nil {
		out.InputTokens = sum(r.uncachedInput, r.CachedTokens, r.CacheWriteTokens)
	}
	if out.Usage == (step.Usage{}) {
		out.Usage = r.plainUsage
	}
	out.Undecodable = !r.known && !r.Failed() && r.InputTokens == nil
	return out
}

// finish records the provider's reason for stopping, if v gives one.
func (r *replyBuilder) finish(v value) bool {
	if len(v.Inner()) == 0 {
		return false
	}
	r.FinishReason = v.String()
	return true
}

// keepFirst sets a field that many events repeat.
func keepFirst(field *string, v value) {
	if *field == "" {
		*field = v.String()
	}
}

// setCount stores a token count, if v is one.
func setCount(field **int64, v value) {
	if n, ok := v.Int(); ok && n >= 0 {
		*field = new(n)
	}
}

// sum adds the counts that are known. It is unknown if none is.
func sum(counts ...*int64) *int64 {
	var total *int64
	for _, n := range counts {
		if n == nil {
			continue
		}
		if total == nil {
			total = new(int64)
		}
		*total += *n
	}
	return total
}

// fail records an error that came inside a successful response.
func (r *replyBuilder) fail(problem value) {
	if !problem.Exists() || string(problem) == "{}" || string(problem) == `""` || string(problem) == "false" {
		return
	}
	code := problem.Get("code")
	if _, numeric := code.Int(); !numeric && len(code.Inner()) == 0 {
		code = problem.Any("type", "status")
	}
	r.failWith(code.String(), errorMessage(problem))
}

func (r *replyBuilder) failWith(code, message string) {
	// The type becomes a label, so it must not be free text.
	const longestCode = 64
	if code == "" || len(code) > longestCode || strings.ContainsAny(code, " \n") {
		code = "error"
	}
	r.ErrorType, r.Error, r.Complete, r.Pending = code, message, true, false
}

func (r *replyBuilder) httpError(status int, header http.Header, body []byte) {
	r.ErrorType, r.Complete = strconv.Itoa(status), true
	problem := rawjson.Parse(body)
	if strings.HasPrefix(header.Get("Content-Type"), "text/event-stream") {
		splitSSE(body, func(_, data []byte) { problem = rawjson.Parse(data) })
	}
	if problem.IsArray() {
		problem = problem.First()
	}
	awsType, _, _ := strings.Cut(header.Get("X-Amzn-Errortype"), ":")
	r.Error = cmp.Or(errorMessage(problem), rawjson.Clean(awsType), http.StatusText(status))
}

// errorMessage finds the words in any provider's error.
func errorMessage(problem value) string {
	if inner := problem.Get("error"); inner.IsObject() {
		problem = inner
	}
	if words := cmp.Or(problem.Any("message", "Message").String(), problem.Any("error", "detail").String()); words != "" {
		return words
	}
	if problem.IsString() {
		return problem.String()
	}
	// An error page from a gateway, most likely.
	const excerpt = 2048
	return rawjson.Clean(string(problem[:min(len(problem), excerpt)]))
}
