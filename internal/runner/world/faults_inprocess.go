package world

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// maxReplies is how many of the model's latest replies are kept for their tool calls.
const maxReplies = 32

// resultKey tells one tool result from another in every request that repeats
// it. An id alone would not: some APIs have none, and some reuse theirs.
type resultKey struct {
	callID, tool string
	content      uint64
	// repeat counts the identical results before this one in the request.
	repeat int
}

// rewriteResults applies faults to tools that run inside the agent, by changing
// what the model is told of them. The agent's own history keeps the true result,
// so the same change is made again in each later request.
func (f *Faults) rewriteResults(req *http.Request, seen *traffic.Request, model modelCall) {
	if model.editable == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	calls, repeats := f.callsAnswered(model), map[resultKey]int{}
	replaceBody(req, model.RewriteToolResults(model.editable, func(position int, result step.ToolResult) (step.ToolResult, bool) {
		call := calls[position]
		key := resultKey{callID: result.CallID, content: xxhash.Sum64String(result.Content)}
		if result.CallID == "" {
			key.tool = call.Name
		}
		repeats[key]++
		key.repeat = repeats[key]
		fired, known := f.results[key]
		if !known && call.Name != "" && !f.passesProxy(call.Name) {
			fired = f.draw(target{call: &call, inProcess: true})
		}
		if f.results[key] = fired; fired == nil {
			return result, false
		}
		if seen.Results == nil {
			seen.Results = map[int]step.Marks{}
		}
		seen.Results[position] = step.Marks{Fault: string(fired.Kind)}
		return fired.rewritten(result), true
	}))
}

// callsAnswered gives the call behind each tool result of a request, by the result's position.
func (f *Faults) callsAnswered(model modelCall) map[int]step.ToolCall {
	request, _ := model.Request(model.editable) // a broken request has no results to rewrite
	answered := map[int]step.ToolCall{}
	var open []step.ToolCall
	for _, raw := range request.Messages {
		message := model.Message(raw)
		open = append(open, message.ToolCalls...)
		for _, result := range message.ToolResults {
			call := takeCall(&open, result)
			if call == nil {
				call = cmp.Or(f.requestedCall(result.CallID), &step.ToolCall{Name: result.Name})
			}
			answered[len(answered)] = *call
		}
	}
	return answered
}

// takeCall removes the call that a result answers: the one with its id, or without ids the first with its name.
func takeCall(open *[]step.ToolCall, result step.ToolResult) *step.ToolCall {
	for i, call := range *open {
		byID := call.ID != "" && result.CallID != ""
		if byID && call.ID == result.CallID || !byID && (result.Name == "" || call.Name == result.Name) {
			*open = append((*open)[:i], (*open)[i+1:]...)
			return &call
		}
	}
	return nil
}

// passesProxy allows for the prefixes that frameworks put before an MCP tool's name.
func (f *Faults) passesProxy(name string) bool {
	for own := range f.onWire {
		if name == own || strings.HasSuffix(name, "_"+own) {
			return true
		}
	}
	return false
}

func (f *fault) rewritten(result step.ToolResult) step.ToolResult {
	if f.fails() {
		_, message := f.failure()
		result.Content, result.Failed = "Error: "+message, true
	} else {
		result.Content = f.damage(result.Content)
	}
	return result
}

// noteRequested learns the calls in a model's reply, for APIs that keep the
// history themselves and so are sent a result without its call.
func (f *Faults) noteRequested(model modelCall, next http.RoundTripper) http.RoundTripper {
	return roundTrip(func(req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		kept := &keptBody{ReadCloser: resp.Body}
		f.mu.Lock()
		defer f.mu.Unlock()
		status, header := resp.StatusCode, resp.Header.Clone()
		f.replies = append(f.replies[max(0, len(f.replies)-maxReplies):], func() []step.ToolCall {
			body, _ := wire.Decompress(header.Get("Content-Encoding"), kept.bytes(), maxBody)
			return model.Reply(status, header, body).ToolCalls
		})
		resp.Body = kept
		return resp, nil
	})
}

// requestedCall looks through the replies so far, newest first.
func (f *Faults) requestedCall(id string) *step.ToolCall {
	for _, calls := range slices.Backward(f.replies) {
		for _, call := range calls() {
			if call.ID == id {
				return &call
			}
		}
	}
	return nil
}

// keptBody keeps what is read of a reply.
type keptBody struct {
	io.ReadCloser
	mu   sync.Mutex
	kept []byte
}

func (b *keptBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.kept = append(b.kept, p[:min(n, maxBody-len(b.kept))]...)
	return n, err
}

func (b *keptBody) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.kept
}
