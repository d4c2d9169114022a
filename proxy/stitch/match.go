package stitch

import (
	"strings"

	"github.com/wirescore/wirescore/step"
)

// relation says what a request is to the thread that it was matched with.
type relation int

const (
	unrelated  relation = iota
	retries             // repeats the thread's failed request
	extends             // holds the last request, byte for byte, and more
	rewrites            // echoes the last reply after a history that has changed
	grows               // has more text in its last message
	follows             // holds only new items, as the provider keeps the rest
	summarises          // starts again from the summary that the last reply gave
	revisits            // goes back to an earlier reply
	branches            // starts another thread of the same run
)

type match struct {
	relation relation
	thread   *thread
	// from is the request's first new message.
	from int
}

// find tries the surest signs first.
func (t *Tracer) find(q *request) match {
	for _, try := range [...]func(*Tracer, *request) match{
		(*Tracer).matchRetry, (*Tracer).matchStored, (*Tracer).matchPrefix, (*Tracer).matchEcho, (*Tracer).matchGrowth,
		(*Tracer).matchEarlierTurn, (*Tracer).matchLoosePrefix, (*Tracer).matchOpening,
	} {
		if m := try(t, q); m.relation != unrelated {
			return m
		}
	}
	return match{}
}

func (t *Tracer) matchRetry(q *request) match {
	th := t.index.newest(q.whole())
	if th == nil && q.resent {
		// The client gave up on an attempt that has not ended here, or that looked fine.
		if last := t.index.newest(q.history()); last != nil && last.request == q.whole() {
			th = last
		}
	}
	if th == nil {
		return match{}
	}
	return match{retries, th, len(q.raw)}
}

func (t *Tracer) matchStored(q *request) match {
	var th *thread
	switch {
	case q.previous != "":
		th = t.index.newest(q.key(byResponse, q.previous))
	case q.conversation != "":
		th = t.index.newest(q.key(byConversation, q.conversation))
	}
	switch {
	case th == nil:
		return match{}
	case th.call != nil && q.previous != "":
		return match{relation: branches, thread: th}
	}
	return match{relation: follows, thread: th}
}

// matchPrefix is the usual case: the last request, its reply, and what came of it.
func (t *Tracer) matchPrefix(q *request) match {
	return t.longestPrefix(q, q.echoStart, same)
}

// matchLoosePrefix takes a history that fits although the reply does not.
func (t *Tracer) matchLoosePrefix(q *request) match {
	if m := t.longestPrefix(q, q.echoStart, unlike); m.thread != nil {
		return m
	}
	return t.longestPrefix(q, 1, unseen)
}

func (t *Tracer) longestPrefix(q *request, shortest int, least likeness) match {
	for i := len(q.raw) - 1; i >= max(shortest, 1); i-- {
		if t.index[q.chain[i]] == nil {
			continue
		}
		echo, end := q.assistantAt(i)
		echoed := gistOf(echo.Text, echo.ToolCalls)
		var best *thread
		bestLikeness := least - 1
		for th := range t.index.threads(q.chain[i]) {
			l := th.reply.likeness(echoed)
			if end == i {
				l = th.likenessWithoutEcho(i > q.echoEnd && q.echoEnd > 0)
			}
			if l > bestLikeness {
				best, bestLikeness = th, l
			}
			if l == same {
				break
			}
		}
		if best != nil {
			return match{extends, best, i}
		}
	}
	return match{}
}

// likenessWithoutEcho judges a request that leaves the thread's last reply out.
func (th *thread) likenessWithoutEcho(midConversation bool) likeness {
	switch {
	case th.call != nil:
		return conflicting
	case midConversation:
		return same
	}
	return unlike
}

// matchEcho finds the thread by its last reply, where history was trimmed,
// summarised or serialised anew.
func (t *Tracer) matchEcho(q *request) match {
	if q.echoEnd == 0 {
		return match{}
	}
	// The reply may be the whole last stretch of assistant messages, or only its end.
	for from := q.echoStart; from < q.echoEnd; from = max(from+1, q.echoEnd-1) {
		echo, _ := q.assistantAt(from)
		if th := t.bestEchoed(q, from, gistOf(echo.Text, echo.ToolCalls)); th != nil {
			return match{rewrites, th, from}
		}
	}
	return match{}
}

func (t *Tracer) bestEchoed(q *request, from int, echo gist) *thread {
	var best *thread
	bestScore := -1
	for _, k := range echo.keys(make([]key, 0, 3), q.scope) {
		for th := range t.index.threads(k) {
			l := th.reply.likeness(echo)
			if l < similar {
				continue
			}
			shared, compared := th.overlap(q, from)
			telling := l == same && (q.explicit || echo.callID == th.reply.callID && len(echo.callID) >= distinctiveID ||
				len(echo.opening) >= distinctiveText && (shared > 0 || compared == 0 || mentionsSummary(q.message(0).Text)))
			if score := 2*shared + int(l-similar); score > bestScore && (telling || shared > 0 && 2*shared >= compared) {
				best, bestScore = th, score
			}
			if best == th && l == same && shared == compared {
				return th
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

// overlap counts how many of the messages just before end the thread has seen lately.
func (th *thread) overlap(q *request, end int) (shared, compared int) {
	const window = 16
	lately := th.marks[max(len(th.marks)-2*window, 0):]
	for i := max(end-window, 0); i < end; i++ {
		compared++
		if q.knownIn(lately, i) {
			shared++
		}
	}
	return shared, compared
}

// matchGrowth follows agents that keep their scratchpad in one message.
func (t *Tracer) matchGrowth(q *request) match {
	text := q.lastText()
	if text == "" {
		return match{}
	}
	var best *thread
	for th := range t.index.threads(byGrowth.with(uint64(q.chain[len(q.raw)-1]))) {
		added, ok := strings.CutPrefix(text, th.scratchpad)
		if !ok || observationIn(added) == "" {
			continue
		}
		if best = th; strings.Contains(added, th.reply.opening) {
			break
		}
	}
	if best == nil {
		return match{}
	}
	return match{grows, best, len(q.raw)}
}

// matchEarlierTurn keeps a regenerated answer, an edited message or a side question in its run.
func (t *Tracer) matchEarlierTurn(q *request) match {
	th := t.index.newest(q.turnKey())
	if th == nil {
		return match{}
	}
	if th.call != nil || len(th.pending) > 0 && th.history != q.history() {
		return match{relation: branches, thread: th}
	}
	from := q.echoEnd
	for from < len(q.raw) && q.knownIn(th.marks, from) && th.history == q.history() {
		from++
	}
	return match{revisits, th, from}
}

// turnKey names the reply that the request carries on from.
func (q *request) turnKey() key {
	switch {
	case q.previous != "":
		return q.key(byResponse, q.previous)
	case q.echoEnd == 0:
		return 0
	}
	echo, _ := q.assistantAt(q.echoStart)
	return gistOf(echo.Text, echo.ToolCalls).turnKey(q.scope, q.chain[q.echoStart])
}

// matchOpening goes by the first messages alone: a summary that the model
// wrote, a brief that it gave a sub-agent, or the same start within an explicit run.
func (t *Tracer) matchOpening(q *request) match {
	if len(q.raw) == 0 {
		return match{}
	}
	if first := q.message(0); first.Role != step.RoleTool && mentionsSummary(first.Text) {
		for line := range strings.Lines(first.Text) {
			if th := t.index.newest(lineKey(q.scope, strings.TrimSpace(line))); th != nil {
				return match{summarises, th, max(q.echoEnd, 1)}
			}
		}
	}
	if q.echoEnd == 0 {
		for th := range t.index.threads(q.key(byBrief, q.lastText())) {
			if th.prompt.hash != q.prompt.hash || th.tools.hash != q.tools.hash {
				return match{relation: branches, thread: th}
			}
		}
	} else if q.explicit {
		if th := t.index.newest(byOpening.with(q.scope).with(uint64(q.mark(0).meaning))); th != nil {
			return match{rewrites, th, q.echoStart}
		}
	}
	return match{}
}
