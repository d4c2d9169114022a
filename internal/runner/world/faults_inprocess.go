package world

import (
	"net/http"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// resultKey tells one tool result from another in every request that repeats
// it. An id alone would not: some APIs have none, and some reuse theirs.
type resultKey struct {
	callID, tool string
	content      uint64
	// repeat counts the identical results before this one in the request.
	repeat int
}

// rewriteResults applies faults to tools that run inside the agent, by changing what the model is told of them.
func (f *Faults) rewriteResults(req *http.Request, seen *traffic.Request, model *alter.ModelCall) {
	if model.Editable == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	repeats, edits, kinds := map[resultKey]int{}, map[int]step.ToolResult{}, map[int]string{}
	for position, answer := range model.History().Answers {
		call := answer.Call
		if answer.Orphan {
			if requested, _, ok := f.requested.Find("", answer.CallID); ok {
				call = requested
			}
		}
		key := resultKey{callID: answer.CallID, content: xxhash.Sum64String(answer.Content)}
		if answer.CallID == "" {
			key.tool = call.Name
		}
		repeats[key]++
		key.repeat = repeats[key]
		fired, known := f.results[key]
		if !known && call.Name != "" && !f.passesProxy(call.Name) {
			fired = f.draw(target{call: &call, inProcess: true})
		}
		if f.results[key] = fired; fired != nil {
			edits[position], kinds[position] = fired.rewritten(answer.ToolResult), string(fired.Kind)
		}
	}
	model.RewriteResults(req, seen, edits, func(position int, marks *step.Marks) { marks.Fault = kinds[position] })
}

func (f *Faults) passesProxy(name string) bool {
	for own := range f.onWire {
		if alter.SameTool(name, own) {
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
