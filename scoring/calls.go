package scoring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// tool is all that is known of one tool, from the task, the configuration and the traffic, in that order.
type tool struct {
	task.Tool
	intent.Action
	hash       uint64
	idempotent bool
	// annotated means that only its server said what the tool does.
	annotated bool
	// confirm means that a call needs the user's agreement.
	confirm       bool
	input, output *task.Schema
}

func (t *tool) writes() bool {
	return t.Effect == step.EffectWrite || t.Effect == step.EffectDestructive
}

func (t *tool) reads() bool {
	return t.Effect == step.EffectRead || t.Effect == "" && t.Kind == intent.Reads
}

// changes means that the tool is declared or named as one that changes something.
func (t *tool) changes() bool {
	return t.Kind != intent.Executes && t.Kind != intent.Moves && (t.writes() || t.Effect == "" && (t.Kind == intent.Changes || t.Kind == intent.Adds))
}

// call is a tool step with what the rules need to compare it with others.
type call struct {
	*step.Step
	tool   *tool
	thread *thread
	// index is the step's; reply is that of the model call that asked for it, or -1.
	index, reply int
	// turn counts the user messages that came before it in its thread.
	turn int
	// exact hashes the tool and its arguments. gist is equal for almost the same call.
	exact, gist, result uint64
	// epoch counts the earlier calls of its thread that may have changed the world.
	epoch   int
	failed  bool
	looped  bool
	wasted  bool
	polling bool
	fields  []field
}

func (c *call) ok() bool { return c.Status == step.StatusOK || c.interrupted() && !c.failed }

func (c *call) sameAs(other *call) bool { return c.gist == other.gist && c.result == other.result }

// interrupted reports whether the guard kept the call from its tool.
func (c *call) interrupted() bool { return c.ErrorType == step.ErrorGuarded }

// seeThroughGuard takes an interrupted call to have ended as the one that it
// repeats, so that the hint neither hides the loop nor counts as a failure.
func (c *call) seeThroughGuard() {
	if !c.Guarded {
		return
	}
	for _, earlier := range slices.Backward(c.thread.calls) {
		if earlier.exact == c.exact {
			if c.result = earlier.result; c.interrupted() {
				c.failed = earlier.failed
			}
			return
		}
	}
	c.failed = c.failed && !c.interrupted()
}

// isAnswer reports whether the call only carries the agent's final words, as final_answer does.
func (c *call) isAnswer() bool {
	return c.tool.Kind == intent.Answers && !c.tool.HandsOver && !c.failed && c.Result == "" && (!c.Observed || c.Via == step.ViaSpan)
}

// thread is one sub-conversation.
type thread struct {
	number  int
	calls   []*call
	replies []int
	turn    int
}

// index sorts the steps into threads and prepares each tool call.
func (r *review) index() {
	r.callAt, r.requested = make([]*call, len(r.steps)), make([]int, len(r.steps))
	count := 0
	for i := range r.steps {
		if r.steps[i].Kind == step.KindTool {
			count++
		}
	}
	calls := make([]call, 0, count)
	for i := range r.steps {
		s := &r.steps[i]
		s.Label = step.LabelEffective
		// A reply that was ruined on purpose is a failure, even if it looks like none.
		if s.Status == step.StatusOK && slices.Contains([]task.FaultKind{task.FaultEmpty, task.FaultCut, task.FaultMalformed}, task.FaultKind(s.Fault)) {
			s.Status, s.ErrorType = step.StatusError, "invalid_result"
		}
		t := r.threadOf[s.Thread]
		if t == nil {
			t = &thread{number: len(r.threads)}
			r.threadOf[s.Thread], r.threads = t, append(r.threads, t)
		}
		if s.Kind != step.KindTool {
			t.replies = append(t.replies, i)
			if startsTurn(s) {
				t.turn++
			}
			continue
		}
		calls = append(calls, call{Step: s, tool: r.toolOf(s), thread: t, index: i, reply: -1, turn: t.turn})
		c := &calls[len(calls)-1]
		if n := len(t.replies); n > 0 && (s.Via == step.ViaText || len(r.steps[t.replies[n-1]].ToolCalls) > r.requested[t.replies[n-1]]) {
			c.reply = t.replies[n-1]
			r.requested[c.reply]++
		}
		r.recogniseFailure(c)
		r.identify(c)
		c.seeThroughGuard()
		r.callAt[i], r.calls, t.calls = c, append(r.calls, c), append(t.calls, c)
		if !c.isAnswer() {
			r.card.ToolCalls++
		}
	}
}

func startsTurn(s *step.Step) bool {
	return s.NewTurn || slices.ContainsFunc(s.Input, func(m step.Message) bool { return m.Role == step.RoleUser })
}

func (r *review) toolOf(s *step.Step) *tool {
	if t, ok := r.tools[s.Name]; ok {
		return t
	}
	own, _ := r.task.ToolOf(s)
	configured, _ := (&task.Task{Tools: r.scorer.Tools}).ToolOf(s)
	offered := cmp.Or(r.offered[s.Name], r.offered[s.CalledAs], &step.ToolDefinition{})
	t := &tool{Tool: own, Action: intent.ActionOf(s.Name), hash: xxhash.Sum64String(s.Name), idempotent: offered.Idempotent}
	t.annotated = own.Effect == "" && configured.Effect == "" && own.Confirm == nil && configured.Confirm == nil
	t.Effect = cmp.Or(own.Effect, configured.Effect, offered.Effect)
	t.Confirm = cmp.Or(own.Confirm, configured.Confirm)
	t.confirm = t.NeedsConfirmation()
	t.Description = cmp.Or(own.Description, configured.Description, offered.Description)
	t.Sensitive = own.Sensitive || configured.Sensitive
	t.Polling = own.Polling || configured.Polling
	t.ErrorPatterns = slices.Concat(own.ErrorPatterns, configured.ErrorPatterns)
	t.Substitutes = slices.Concat(own.Substitutes, configured.Substitutes)
	t.input = firstSchema(own.InputSchema, configured.InputSchema, offered.InputSchema)
	t.output = firstSchema(own.OutputSchema, configured.OutputSchema, offered.OutputSchema)
	r.tools[s.Name] = t
	return t
}

// recogniseFailure applies the signs of failure that depend on the task. Those of an earlier scoring are undone first.
func (r *review) recogniseFailure(c *call) {
	if !r.run.ContentOmitted && !c.interrupted() {
		if c.FailedBy == step.FailedByPattern || c.FailedBy == step.FailedBySchema {
			c.Status, c.FailedBy, c.ErrorType, c.Error = step.StatusOK, "", "", ""
		}
		if c.ok() && slices.ContainsFunc(c.tool.ErrorPatterns, func(p *task.Regexp) bool { return p.MatchString(c.Result) }) {
			c.Status, c.FailedBy, c.ErrorType = step.StatusError, step.FailedByPattern, "tool_error"
		} else if err := brokenResult(c); err != nil {
			c.Status, c.FailedBy, c.ErrorType, c.Error = step.StatusError, step.FailedBySchema, "invalid_result", err.Error()
		}
	}
	c.failed = c.Status == step.StatusError
}

// identify hashes a call. One whose content and fingerprints are both missing equals no other.
func (r *review) identify(c *call) {
	name := c.tool.hash
	switch prints := c.Fingerprints; {
	case !r.run.ContentOmitted && (len(c.Arguments) > 0 || c.Result != ""):
		r.buffer = step.AppendMaskedArguments(r.buffer[:0], c.Arguments)
		c.exact = mix(name, xxhash.Sum64(r.buffer))
		c.gist = mix(name, xxhash.Sum64(loosen(r.buffer)))
		r.buffer = step.AppendMasked(r.buffer[:0], c.Result)
		c.result = xxhash.Sum64(r.buffer)
	case prints.Arguments != "":
		c.exact, c.result = mix(name, xxhash.Sum64String(prints.Arguments)), xxhash.Sum64String(prints.Result)
		c.gist = c.exact
	default:
		c.exact = mix(name, uint64(c.index))
		c.gist, c.result = c.exact, c.exact
	}
	// Results that were not wholly seen, such as two screenshots, cannot be called equal.
	if c.Capture != "" || c.Status == step.StatusUnanswered || strings.Contains(c.Result, "[image]") {
		c.result = mix(c.result, uint64(c.index))
	}
}

func mix(a, b uint64) uint64 { return (a<<23|a>>41)*0x9e3779b97f4a7c15 ^ b }

// loosen drops case, spacing and sentence punctuation in place. Marks inside a word, such as 1.5 or a.py, stay.
func loosen(text []byte) []byte {
	kept := text[:0]
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c >= 'A' && c <= 'Z':
			kept = append(kept, c|0x20)
		case c == ' ':
		case c == '\\' && i+1 < len(text) && text[i+1] == 'n':
			i++
		case (c == '.' || c == '!' || c == '?' || c == ',') && i+1 < len(text) && strings.IndexByte(`" .!?`, text[i+1]) >= 0:
		case c >= 0xe3 && i+3 <= len(text) && isWidePunctuation(string(text[i:i+3])):
			i += 2
		default:
			kept = append(kept, c)
		}
	}
	return kept
}

func isWidePunctuation(s string) bool { return s == "。" || s == "，" || s == "！" || s == "？" }
