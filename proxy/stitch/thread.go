package stitch

import (
	"slices"
	"strings"

	"github.com/wirescore/wirescore/step"
)

// thread is one conversation with a model. A run has several if it has sub-agents.
type thread struct {
	run    *run
	number int
	scope  uint64

	// What the last request held.
	marks            []mark
	history, request key
	prompt           *prompt
	tools            *toolset
	lesson           lesson
	// scratchpad is the text of its last message, kept while that may grow.
	scratchpad string

	// call is the model call in flight.
	call    *flight
	reply   gist
	pending []*awaited
	// forced means that the last request named the tool to call.
	forced bool
	// aside hashes the last user message that came along with tool results.
	aside key
	// answered means that a call has had its result since the last reply.
	answered bool

	// The thread's entries in the index: until its next request, while it
	// awaits tools, and for as long as the run is open.
	current, awaiting []entry
	lasting           [][]entry
}

func (t *Tracer) newThread(r *run, scope uint64) *thread {
	th := &thread{run: r, number: len(r.threads), scope: scope}
	r.threads = append(r.threads, th)
	t.weigh(r, threadWeight)
	return th
}

// fileForGood adds keys that last as long as the run.
func (t *Tracer) fileForGood(th *thread, keys ...key) {
	th.lasting = append(th.lasting, t.index.file(th, keys...))
	t.weigh(th.run, turnWeight)
}

// unfile takes a closed thread out of the index, and remembers its
// conversation under the keys of its last turn.
func (t *Tracer) unfile(th *thread) {
	t.index.remove(th.current)
	var last []entry
	for _, last = range th.lasting {
		t.index.remove(last)
	}
	for i := range last {
		t.closedTurns.Add(last[i].key, th.run.doc.ConversationID)
	}
}

// remember takes the request's history as the thread's own, and reports how it changed before from.
func (th *thread) remember(q *request, m match) (change step.ContextChange) {
	switch m.relation {
	case retries:
		return ""
	case extends:
	case grows:
		th.marks, m.from = th.marks[:len(th.marks)-1], len(q.raw)-1
	case follows:
		th.marks = th.marks[:0]
	default:
		change = th.rewrite(q, m.from)
	}
	for i := m.from; i < len(q.raw); i++ {
		th.marks = append(th.marks, q.mark(i))
	}
	switch m.relation {
	case summarises:
		return step.ChangeCompacted
	case rewrites:
		return change
	default:
		return ""
	}
}

// rewrite replaces the marks with those of the request's first n messages.
func (th *thread) rewrite(q *request, n int) step.ContextChange {
	// Usually little but a cache marker near the end has moved.
	kept := 0
	for kept < min(n, len(th.marks)) && th.marks[kept].raw == q.raw[kept] {
		kept++
	}
	old := th.marks[kept:]
	meanings, gone := make(map[uint64]key, len(old)), make(map[key]bool, len(old))
	for _, m := range old {
		meanings[m.raw], gone[m.meaning] = m.meaning, true
	}
	th.marks = th.marks[:kept]
	added, summary := false, false
	for i := kept; i < n; i++ {
		meaning, seen := meanings[q.raw[i]]
		if !seen {
			meaning = q.mark(i).meaning
			if _, seen = gone[meaning]; !seen {
				added, summary = true, summary || mentionsSummary(q.message(i).Text)
			}
		}
		gone[meaning] = false
		th.marks = append(th.marks, mark{q.raw[i], meaning})
	}
	dropped := false
	for _, isGone := range gone {
		dropped = dropped || isGone
	}
	switch {
	case dropped && added && (summary || n-kept < len(old)):
		return step.ChangeCompacted
	case added:
		return step.ChangeMemory
	case dropped:
		return step.ChangeTrimmed
	}
	return ""
}

// adopt takes over the request's system prompt and tools, and notes what is new on the step.
func (t *Tracer) adopt(th *thread, q *request, f *flight) {
	first := th.prompt == nil
	// Where the provider keeps the history, a request need not repeat them.
	keeps := !first && (q.previous != "" || q.conversation != "")
	if first || th.prompt.hash != q.prompt.hash && (!keeps || q.prompt.hash != 0) {
		th.prompt, f.system = q.prompt, q.prompt.text
		if th.lesson = q.prompt.lesson; !th.lesson.taught() && len(q.tools.definitions) == 0 && q.echoEnd == 0 {
			th.lesson = lessonIn(q.lastText())
		}
		if !first {
			f.step.ContextChanges = append(f.step.ContextChanges, step.ChangeSystemPrompt)
		}
	}
	if first || th.tools.hash != q.tools.hash && (!keeps || q.tools.hash != 0) {
		th.tools = q.tools
		if r := th.run; q.tools.hash != 0 && !slices.ContainsFunc(r.toolsets, func(s *toolset) bool { return s.hash == q.tools.hash }) {
			r.toolsets = append(r.toolsets, q.tools)
			t.weigh(r, q.tools.claimWeight())
		}
		if !first {
			f.step.ContextChanges = append(f.step.ContextChanges, step.ChangeTools)
		}
	}
}

// fileReply makes the thread findable by whatever the next request may say of its reply.
func (t *Tracer) fileReply(th *thread, q *request, reply *step.Step) {
	keys := make([]key, 0, 8)
	keys = th.reply.keys(append(keys, th.history), th.scope)
	if text := q.lastText(); len(th.pending) > 0 && text != "" && th.lesson.taught() {
		th.scratchpad = text
		t.weigh(th.run, len(text))
		keys = append(keys, byGrowth.with(uint64(q.chain[len(q.raw)-1])))
	}
	if len(th.pending) == 0 && (mentionsSummary(q.lastText()) || th.prompt.summarises) {
		for _, line := range summaryLines(reply.Text) {
			keys = append(keys, lineKey(th.scope, line))
		}
	}
	t.refile(th, keys...)

	keys = append(keys[:0], th.reply.turnKey(th.scope, th.history))
	if q.stores && reply.ResponseID != "" {
		keys = append(keys, q.key(byResponse, reply.ResponseID))
	}
	if q.conversation != "" {
		keys = append(keys, q.key(byConversation, q.conversation))
	}
	if q.explicit && len(q.raw) > 0 && th.lasting == nil {
		keys = append(keys, byOpening.with(th.scope).with(uint64(th.marks[0].meaning)))
	}
	t.fileForGood(th, keys...)
}

func (t *Tracer) refile(th *thread, keys ...key) {
	t.index.remove(th.current)
	th.current = t.index.file(th, keys...)
}

// dropScratchpad returns what the request's last message adds to it.
func (t *Tracer) dropScratchpad(th *thread, q *request) (added string) {
	added = strings.TrimPrefix(q.lastText(), th.scratchpad)
	t.weigh(th.run, -len(th.scratchpad))
	th.scratchpad = ""
	return added
}
