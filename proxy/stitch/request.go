package stitch

import (
	"slices"
	"strings"

	"github.com/wirescore/wirescore/step"
)

// request is a model request as stitching sees it: a hash for each message,
// and the means to decode the few that matter.
type request struct {
	// scope keeps apart the conversations of different runs, agents and tasks.
	scope    uint64
	explicit bool
	// raw hashes each message after the system prompt, and chain[i] the first i of them.
	raw     []uint64
	chain   []key
	decoded []*step.Message
	decode  func(int) step.Message

	prompt *prompt
	tools  *toolset
	// previous and conversation name history that the provider keeps.
	previous, conversation string
	// stores means that a later request may name this one's response as its previous.
	stores bool
	// forcesTool means that a call in the reply may be just a way to get structured output.
	forcesTool bool
	// resent means that the SDK calls this attempt a retry.
	resent bool
	// The last stretch of assistant messages, which should echo a reply. It is empty, at 0, if there is none.
	echoStart, echoEnd int
}

// prepare does the work that needs no lock: all that a request usually needs.
func (q *request) prepare() {
	n := len(q.raw)
	q.chain, q.decoded = make([]key, n+1), make([]*step.Message, n)
	q.chain[0] = byHistory.with(q.scope)
	for i, h := range q.raw {
		q.chain[i+1] = q.chain[i].with(h)
	}
	q.echoEnd = n
	for q.echoEnd > 0 && q.message(q.echoEnd-1).Role != step.RoleAssistant {
		q.echoEnd--
	}
	// Parallel calls of the Responses API come as one item each; the bound
	// spares agents that send nothing but assistant messages.
	const longestEcho = 32
	q.echoStart = q.echoEnd
	for q.echoStart > max(q.echoEnd-longestEcho, 0) && q.message(q.echoStart-1).Role == step.RoleAssistant {
		q.echoStart--
	}
}

func (q *request) message(i int) *step.Message {
	if q.decoded[i] == nil {
		q.decoded[i] = new(q.decode(i))
	}
	return q.decoded[i]
}

// assistantAt joins the assistant messages that start at i, and says where they end.
func (q *request) assistantAt(i int) (joined step.Message, end int) {
	for end = i; end < len(q.raw) && q.message(end).Role == step.RoleAssistant; end++ {
		m := q.message(end)
		if end == i {
			joined = *m
			continue
		}
		joined.Text += m.Text
		joined.ToolCalls = append(slices.Clip(joined.ToolCalls), m.ToolCalls...)
	}
	return joined, end
}

func (q *request) history() key { return q.chain[len(q.raw)] }

// whole identifies the request among its retries.
func (q *request) whole() key {
	return byFailure.with(uint64(q.history())).with(q.prompt.hash).with(q.tools.hash).withText(q.previous).withText(q.conversation)
}

func (q *request) key(kind key, text string) key {
	return kind.with(q.scope).withText(text)
}

// mark is all that is remembered of a message.
type mark struct {
	raw uint64
	// meaning survives re-serialising, and cache markers that come and go.
	meaning key
}

func (q *request) mark(i int) mark {
	m := q.message(i)
	meaning := key(0).withText(string(m.Role)).withText(strings.TrimSpace(m.Text))
	for _, call := range m.ToolCalls {
		meaning = meaning.withText(call.ID).withText(call.Name)
	}
	for _, result := range m.ToolResults {
		meaning = meaning.withText(result.CallID).withText(result.Content)
	}
	return mark{raw: q.raw[i], meaning: meaning}
}

// knownIn reports whether message i is among the marks, decoding it only if its bytes are not.
func (q *request) knownIn(marks []mark, i int) bool {
	for _, m := range marks {
		if m.raw == q.raw[i] {
			return true
		}
	}
	meaning := q.mark(i).meaning
	for _, m := range marks {
		if m.meaning == meaning {
			return true
		}
	}
	return false
}

// lastText is the text of the last message, if the user sent it.
func (q *request) lastText() string {
	if n := len(q.raw); n > 0 && q.message(n-1).Role == step.RoleUser {
		return q.message(n - 1).Text
	}
	return ""
}
