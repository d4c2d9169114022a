package alter

import (
	"maps"
	"net/http"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/wirescore/wirescore/step"
)

// maxRequested is how many of the latest tool calls are remembered.
const maxRequested = 4096

// Requested learns the tool calls in a model's replies, for APIs that keep the
// history themselves and so are sent a result without its call. Each call comes
// back with a note about the request that led to it. It is safe for concurrent use.
type Requested[Note any] struct {
	calls *lru.Cache[requestedKey, requestedCall[Note]]
	mu    sync.Mutex
	// underWay holds the replies that have not ended, on which an agent may act all the same.
	underWay map[*KeptBody]unreadReply
}

type requestedKey struct{ owner, id string }

type requestedCall[Note any] struct {
	step.ToolCall
	note Note
}

type unreadReply struct {
	owner string
	learn func()
}

// NewRequested knows no call yet.
func NewRequested[Note any]() *Requested[Note] {
	calls, _ := lru.New[requestedKey, requestedCall[Note]](maxRequested) // fails only on a size below 1
	return &Requested[Note]{calls: calls, underWay: map[*KeptBody]unreadReply{}}
}

// Watch learns from the reply of next, if the conversation can go on at the provider.
func (r *Requested[Note]) Watch(owner string, model *ModelCall, note Note, next http.RoundTripper) http.RoundTripper {
	if !model.Continuable {
		return next
	}
	endpoint := model.Endpoint
	return Tee(next, func(resp *http.Response, body *KeptBody) {
		status, header := resp.StatusCode, resp.Header.Clone()
		learn := func() {
			for _, call := range endpoint.Reply(status, header, body.Bytes()).ToolCalls {
				r.calls.Add(requestedKey{owner, call.ID}, requestedCall[Note]{call, note})
			}
		}
		body.Closed = func() {
			learn()
			r.mu.Lock()
			defer r.mu.Unlock()
			delete(r.underWay, body)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.underWay[body] = unreadReply{owner, learn}
	})
}

// Find gives the call with an id.
func (r *Requested[Note]) Find(owner, id string) (step.ToolCall, Note, bool) {
	r.mu.Lock()
	unread := slices.Collect(maps.Values(r.underWay))
	r.mu.Unlock()
	key := requestedKey{owner, id}
	for _, reply := range unread {
		if reply.owner == owner && !r.calls.Contains(key) {
			reply.learn()
		}
	}
	found, ok := r.calls.Get(key)
	return found.ToolCall, found.note, ok
}
