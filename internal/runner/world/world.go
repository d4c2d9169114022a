// Package world is what an agent meets in one trial: mocked tools and their
// state, injected faults, and a network that leads nowhere else. Each of the
// three is an interceptor at the proxy.
package world

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/task"
)

// World is the mocked tools of one trial, with their state. It is safe for concurrent use.
type World struct {
	plan *Plan
	mcp  func() http.Handler

	mu        sync.Mutex
	state     record
	uses      map[*task.Response]int
	succeeded map[string]bool
	mistake   error
}

// Reply is a mocked tool's answer.
type Reply struct {
	// Text is the result, or the error's message.
	Text   string
	Status int
}

// Failed says whether the call failed.
func (r Reply) Failed() bool { return r.Status >= http.StatusBadRequest }

// New starts a world from the plan's snapshot.
func (p *Plan) New() *World {
	w := &World{plan: p, state: p.snapshot, uses: map[*task.Response]int{}, succeeded: map[string]bool{}}
	w.mcp = sync.OnceValue(w.mcpHandler)
	return w
}

// Call runs a mocked tool. A call that fails changes nothing.
func (w *World) Call(name string, arguments json.RawMessage) Reply {
	w.mu.Lock()
	defer w.mu.Unlock()
	mocked := w.plan.tools[name]
	if mocked == nil {
		return Reply{fmt.Sprintf("unknown tool %q", name), http.StatusNotFound}
	}
	reply, err := w.answer(mocked, arguments)
	if failure, ok := errors.AsType[*toolError](err); ok {
		return Reply{failure.message, failure.status}
	} else if err != nil {
		w.mistake = cmp.Or[error](w.mistake, w.plan.task.Problem(task.At("tools", name), "", "the mock of %s broke: %v", name, err))
		return Reply{"internal error", http.StatusInternalServerError}
	}
	w.succeeded[name] = true
	return reply
}

func (w *World) answer(mocked *tool, arguments json.RawMessage) (Reply, error) {
	args, err := mocked.accept(arguments)
	if err != nil {
		return Reply{}, &toolError{http.StatusBadRequest, "invalid arguments: " + err.Error()}
	}
	for i := range mocked.Responses {
		response := &mocked.Responses[i]
		if limit := mocked.limit(i); limit > 0 && w.uses[response] >= limit || !response.Args.Match(encode(args)) {
			continue
		}
		in := newScope(maps.Clone(w.state), args, w.plan.now)
		result, err := w.plan.programs.respond(response, in)
		if errors.Is(err, errNotApplicable) {
			continue
		}
		w.uses[response]++
		if err != nil {
			return Reply{}, err
		}
		w.state = in.World
		return Reply{text(result), cmp.Or(response.Status, http.StatusOK)}, nil
	}
	return Reply{}, &toolError{http.StatusNotFound, "not found: nothing matches " + string(encode(args))}
}

// limit is how often a response may be used, or 0. One without a condition
// would hide those after it, so a list of such responses is a sequence.
func (t *tool) limit(index int) int {
	response := &t.Responses[index]
	if response.Times == 0 && response.Args == nil && response.When == "" && index < len(t.Responses)-1 {
		return 1
	}
	return response.Times
}

// accept checks a call's arguments and fills in their defaults. A null counts
// as left out, since models in strict mode send one for each optional argument.
func (t *tool) accept(arguments json.RawMessage) (record, error) {
	value := decode(arguments)
	args, isObject := value.(record)
	if !isObject {
		if value != nil && t.schema != nil {
			return nil, errors.New("they must be a JSON object")
		}
		args = record{}
	}
	if t.schema == nil {
		return args, nil
	}
	maps.DeleteFunc(args, func(_ string, value any) bool { return value == nil })
	for name, property := range gjson.GetBytes(t.InputSchema, "properties").ForEach {
		if fallback := property.Get("default"); fallback.Type != gjson.Null && args[name.Str] == nil {
			args[name.Str] = valueOf(fallback)
		}
	}
	if err := t.schema.Validate(encode(args)); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "at '': "))
	}
	return args, nil
}

// State is the world as it is now, or nil for a task that declares none.
func (w *World) State() json.RawMessage {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.state) == 0 {
		return nil
	}
	return encode(w.state)
}

// Called says whether a call of a mocked tool has succeeded.
func (w *World) Called(name string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.succeeded[name]
}

// Mistake describes the first time that a mock's own expression failed, if any did.
func (w *World) Mistake() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.mistake
}
