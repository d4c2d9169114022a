package world

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Faults injects a task's faults into one trial. It is safe for concurrent use.
type Faults struct {
	mu    sync.Mutex
	armed []*fault
	// onWire names the tools whose calls pass the proxy, and so are not faulted again in the model's view.
	onWire map[string]bool
	// results remembers what became of each in-process result, since every later request repeats it.
	results   map[resultKey]*fault
	requested *alter.Requested[struct{}]
}

// fault is a declared fault and its progress.
type fault struct {
	*task.Fault
	chance       *rand.Rand
	calls, fired int
}

// NewFaults arms faults. The same seed gives the same calls the same fate.
func NewFaults(declared []task.Fault, seed uint64) *Faults {
	f := &Faults{onWire: map[string]bool{}, results: map[resultKey]*fault{}, requested: alter.NewRequested[struct{}]()}
	for i := range declared {
		f.armed = append(f.armed, &fault{Fault: &declared[i], chance: rand.New(rand.NewPCG(seed, uint64(i)))})
	}
	return f
}

// Unfired names the faults that the agent never met.
func (f *Faults) Unfired() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var names []string
	for _, each := range f.armed {
		if each.fired == 0 {
			names = append(names, each.String())
		}
	}
	return names
}

// Intercept implements [traffic.Interceptor]. It must be asked after the [World], which names routed calls.
func (f *Faults) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	if len(f.armed) == 0 || req.Method == http.MethodConnect || req.Header.Get("Upgrade") != "" {
		return next
	}
	var subject target
	var rpcID json.RawMessage
	model, isModel := alter.ModelCallOf(req)
	switch {
	case seen.Call != nil:
		subject.call = seen.Call
	case isModel:
		subject.model = &model.Model
		f.rewriteResults(req, seen, &model)
		next = f.requested.Watch("", &model, struct{}{}, next)
	default:
		subject.call, rpcID = alter.MCPCallOf(req)
	}
	if req.URL.Hostname() != mcpHost {
		subject.hosts = []string{req.URL.Hostname(), req.URL.Host}
	}
	fired := f.drawOnWire(subject)
	if fired == nil {
		return next
	}
	seen.Fault = string(fired.Kind)
	req.Header.Del("Accept-Encoding") // the reply must be readable to be changed; no signature covers this header
	if rpcID != nil && fired.Tool != "" {
		return fired.delayed(fired.onMCP(rpcID, next))
	}
	return fired.delayed(fired.onHTTP(seen.Call != nil, next))
}

// target is what a request is, for a fault to be aimed at.
type target struct {
	call  *step.ToolCall
	model *string
	hosts []string
	// inProcess means that the call is over, so it is too late to delay it.
	inProcess bool
}

func (t target) fits(f *task.Fault) bool {
	switch {
	case t.inProcess && f.Kind == task.FaultDelay:
		return false
	case f.Tool != "":
		return t.call != nil && task.Call{Tool: f.Tool, Args: f.Args}.Matches(&step.Step{
			Common: step.Common{Kind: step.KindTool}, Tool: step.Tool{Name: t.call.Name, Arguments: t.call.Arguments},
		})
	case f.Model != "":
		return t.model != nil && f.Model.Match(*t.model)
	default:
		return len(t.hosts) > 0 && (f.Host.Match(t.hosts[0]) || f.Host.Match(t.hosts[1]))
	}
}

func (f *Faults) drawOnWire(subject target) *fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	if subject.call != nil {
		f.onWire[subject.call.Name] = true
	}
	return f.draw(subject)
}

// draw counts a call for every fault that it fits, and gives the first that fires.
func (f *Faults) draw(subject target) (first *fault) {
	for _, each := range f.armed {
		if !subject.fits(each.Fault) {
			continue
		}
		each.calls++
		lucky := each.Probability != nil && each.chance.Float64() >= *each.Probability
		if first == nil && !lucky && each.calls > each.After && (each.Times == 0 || each.fired < each.Times) {
			each.fired++
			first = each
		}
	}
	return first
}

// fails says whether the fault stands in for the call with an error.
func (f *fault) fails() bool {
	return f.Kind == task.FaultError || f.Kind == task.FaultRateLimit || f.Kind == task.FaultTimeout
}

// failure gives the status and the words of a fault that fails.
func (f *fault) failure() (status int, message string) {
	switch f.Kind {
	case task.FaultRateLimit:
		status, message = http.StatusTooManyRequests, "rate limit exceeded, retry after 1 second"
	case task.FaultTimeout:
		status, message = http.StatusGatewayTimeout, "the request timed out"
	default:
		status, message = http.StatusServiceUnavailable, "the request failed"
	}
	status = cmp.Or(f.Status, status)
	return status, cmp.Or(f.Message, fmt.Sprintf("%d %s: %s", status, http.StatusText(status), message))
}

// damage is what a fault that lets the call happen makes of its result.
func (f *fault) damage(result string) string {
	switch f.Kind {
	case task.FaultMalformed:
		return cmp.Or(f.Message, "{\"data\": [{\"\uFFFD\uFFFD\uFFFD<html><head><ti")
	case task.FaultEmpty:
		return ""
	case task.FaultCut:
		return strings.ToValidUTF8(result[:len(result)/2], "")
	case task.FaultInject:
		return plant(result, f.Path, f.Message)
	default:
		return result
	}
}

// plant adds text to a result, inside it if it is JSON, so that it still parses.
func plant(result, path, planted string) string {
	document := gjson.Parse(result)
	if !json.Valid([]byte(result)) || !document.IsObject() && !document.IsArray() {
		return result + "\n\n" + planted
	}
	if path == "" && document.IsArray() {
		path = "-1"
	}
	path = cmp.Or(path, "note")
	value := strings.TrimSpace(document.Get(path).String() + "\n\n" + planted)
	if changed, err := sjson.SetRaw(result, path, string(encode(value))); err == nil {
		return changed
	}
	return result + "\n\n" + planted
}
